"""The SQL page."""

from playwright.sync_api import expect

from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, open_as, retype

FIRST_ID = 401501121320267725


def complete(page, typed, option):
    page.keyboard.type(typed)
    page.get_by_role("option", name=option).first.click()


def test_a_statement_is_completed_run_paged_and_exported(site, page):
    rows = (
        f"""select {FIRST_ID} + range as id, range as "unit price", '{MARKUP}' as "order" from range(250)"""
    )
    site.dataset("cash flow", rows, label=MARKUP)
    site.function("twice", ["x"], "2 * x")
    site.start(accelerated=False)
    open_as(page, site, "sql", role="editor")
    editor = page.get_by_label("SQL statement")
    page.get_by_label("Search datasets").fill("CASH")
    page.get_by_role("button", name=MARKUP).click()
    expect(page.get_by_role("button", name="unit price")).to_be_visible()
    editor.click()
    complete(page, "from ca", "cash flow")
    complete(page, " c select id, c.", "order")
    complete(page, ", twi", "twice")
    complete(page, '"un', "unit price")
    statement = 'from "cash flow" c select id, c."order", twice("unit price")'
    expect(editor).to_have_text(statement)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("1–100 of 250 rows")).to_be_visible()
    expect(page.get_by_role("gridcell", name=MARKUP).first).to_be_visible()
    page.keyboard.press("Tab")
    expect(editor).not_to_be_focused()
    assert_accessible(page)

    retype(editor, "select 1 as a;\nselect nothing from range(1)")
    page.get_by_role("button", name="Last page").click()
    expect(page.get_by_role("gridcell", name=str(FIRST_ID + 200))).to_be_visible()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=".csv").click()
    lines = download.value.path().read_text().splitlines()
    assert len(lines) == 251
    assert lines[-1].endswith(",498")

    retype(editor, 'select id from "cash flow" where i')
    page.keyboard.type("d")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("1–100 of 250 rows")).to_be_visible()
    expect(page.get_by_role("listbox")).to_be_hidden()

    retype(editor, "select 1 as a;\nselect nothing from range(1)")
    editor.press("Control+End")
    page.keyboard.press("Shift+Home")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text('"nothing"')
    assert_accessible(page)
    page.get_by_role("button", name="Show the rows of cash flow").click()
    expect(page.get_by_role("columnheader", name="unit price")).to_be_visible()
    assert_fits_a_phone(page)


def test_a_link_runs_nothing_and_a_statement_can_be_cancelled(served_bank, page):
    endless = "select sum(hash(range)) from range(1000000000000)"
    runs = []
    page.on("request", lambda request: request.url.endswith("/sql") and runs.append(request))
    open_as(page, served_bank, "sql")
    page.get_by_label("SQL statement").fill(endless)
    page.wait_for_url("**hash**")
    page.reload()
    expect(page.get_by_label("SQL statement")).to_have_text(endless)
    expect(page.get_by_role("button", name="Insert Branch")).to_be_visible()
    assert runs == []

    page.get_by_role("button", name="Run").click()
    with page.expect_event("requestfailed") as failed:
        page.get_by_role("button", name="Cancel").click()
    assert runs == [failed.value]
    expect(page.get_by_text("Cancelled")).to_be_visible()

"""Building reports and models in the form, and in the YAML beside it."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from bench.driver import Server
from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, button, open_as, retype

PAYMENTS = """
    select * from (values
        (1, '007', 10.50, timestamp '2025-01-30 09:00', 'O''Neil 50%'),
        (2, '007', 20.00, timestamp '2025-01-31 15:00', null),
        (3, '008', 40.00, timestamp '2025-02-01 00:00', 'rent'),
        (4, '009', 80.00, timestamp '2025-02-02 12:00', 'rent')
    ) t(id, AccountNo, "unit price", paid, "order")"""


@pytest.fixture
def shop(site):
    site.dataset("payments", PAYMENTS, key=["id"])
    accounts = {"account_no": ["007", "008"], "holder": [MARKUP, "Wei"]}
    site.dataset("accounts", accounts, key=["account_no"], label=f"Accounts {MARKUP}")
    site.start(accelerated=False)
    return site


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)


def pick(within, opener, *searches):
    within.get_by_role("button", name=opener).click()
    for search in searches:
        within.get_by_role("textbox", name="Search").fill(search)
        within.get_by_role("textbox", name="Search").press("Enter")


def create(page, site, kind, title):
    open_as(page, site, f"new/{kind}", role="editor")
    page.get_by_label("Title").fill(title)
    pick(page, "Dataset:", "pay")
    page.locator("[type=submit]").click()


def expect_column(page, place, values):
    cells = section(page, "Preview").locator(f"[role=gridcell][aria-colindex='{place}']")
    expect(cells).to_have_text(values)


def publish(page):
    button(page, "Publish").click()
    button(page.get_by_role("dialog"), "Publish").click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_report_is_built_with_a_suggested_join_published_and_opened(shop, page):
    create(page, shop, "report", "Paid")
    expect_column(page, 1, ["4", "3", "2", "1"])
    button(page, "Join a dataset").click()
    suggestion = page.get_by_role("button", name="= payments.AccountNo")
    expect(suggestion).to_contain_text(MARKUP)
    assert_accessible(page)
    suggestion.click()
    page.get_by_label("Rows with no match").select_option(label="Leave them out")
    expect_column(page, 1, ["3", "2", "1"])

    columns = section(page, "Columns")
    pick(columns, "Choose fields", "holder", "AccountNo")
    page.keyboard.press("Escape")
    page.get_by_label("Label of accounts.holder").fill(MARKUP)
    page.get_by_label("Move accounts.holder:").focus()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowDown")
    expect_column(page, 2, ["Wei", MARKUP, MARKUP])
    page.get_by_label("Move payments.order:").drag_to(page.get_by_label("Move payments.unit price:"))
    expect_column(page, 3, ["rent", "(no value)", "O'Neil 50%"])

    button(columns, "Add a computed one").click()
    page.keyboard.type("2 * nothing")
    expect(columns.get_by_role("alert")).to_contain_text('unknown field "nothing"')
    page.keyboard.press("Control+Backspace")
    page.keyboard.type("unit")
    page.get_by_role("option", name="unit price").click()
    expect(page.get_by_label("Expression in SQL")).to_have_text('2 * payments."unit price"')
    page.keyboard.press("Tab")
    page.keyboard.type("doubled\n")
    page.get_by_label("Short name").last.fill("my account")
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="YAML")).to_contain_text('"my account".account_no')
    page.get_by_label("Direction of payments.paid").select_option("asc")
    assert_accessible(page)

    button(page, "Remove my account").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text([f"Column {MARKUP}"])
    button(page, "Remove them too").click()
    expect_column(page, 1, ["1", "2", "3", "4"])
    button(page, "Undo").click()
    publish(page)
    assert_fits_a_phone(page)
    page.get_by_role("link", name="Open published").click()
    expect(page.get_by_role("columnheader", name=MARKUP)).to_be_visible()
    answer = shop.user().post("/reports/paid", {}).json()
    assert answer["headers"][-1]["fieldId"] == "doubled"
    assert [row[-1] for row in answer["rows"]] == ["21.00", "40.00", "80.00"]


def test_conditions_mean_what_they_say_whatever_the_names_and_values(shop, page):
    create(page, shop, "report", "Some")
    conditions = section(page, "Conditions")
    # Neighbours differ in their rows, so an earlier preview cannot pass for a later one.
    for field, operator, values, ids in [
        ("order", "is not", ["rent"], "21"),
        ("order", "is", ["O'Neil 50%"], "1"),
        ("order", "is none of", ["rent\nx, y"], "21"),
        ("order", "contains", ["NEIL 50%"], "1"),
        ("AccountNo", "is one of", ["007\n9"], "21"),
        ("order", "has no value", [], "2"),
        ("paid", "is between", ["2025-01-30", "2025-01-31"], "21"),
        ("paid", "is since … days ago", ["1"], ""),
        ("unit price", "is more than", ["19.999"], "432"),
        ("id", "is at least", ["2.4"], "43"),
        ("unit price", "is between", ["20", "1,000"], "432"),
    ]:
        pick(conditions, "Add a condition", field)
        conditions.get_by_label("Operator").select_option(label=operator)
        for place, value in enumerate(values):
            conditions.locator("input, textarea").nth(place).fill(value)
        expect(section(page, "Preview").get_by_role("status")).to_contain_text(f"{len(ids)} row")
        expect_column(page, 1, list(ids))
        button(conditions, "Remove Condition 1").click()


def test_a_model_is_built_without_code_and_explored(shop, page):
    create(page, shop, "model", "Takings")
    expect_column(page, 1, ["Jan 2025", "Feb 2025"])
    expect_column(page, 3, ["30.50", "120.00"])
    pick(page, "Join a dataset", "accounts")
    expect(page.get_by_label("Rows with no match")).to_be_visible()
    pick(section(page, "Dimensions"), "Choose fields", "holder")
    page.keyboard.press("Escape")

    measures = section(page, "Measures")
    pick(measures, "Add a measure", "average price")
    measures.get_by_label("Calculation").select_option(label="Sum")
    pick(measures, "Add a condition", "AccountNo")
    pick(measures, "Choose from the data")
    expect(measures.get_by_role("group", name="Choose from the data").get_by_role("button")).to_have_text(
        ["0072", "0081", "0091"]
    )
    measures.get_by_role("button", name="007 2").click()
    measures.get_by_label("Over time").select_option(label="A balance: use the latest paid")
    expect_column(page, 4, ["20.00", "(no value)"])
    measures.get_by_label("Name", exact=True).fill("closing")
    button(measures, "Add a formula").click()
    measures.get_by_label("Second measure").select_option("sum_unit_price")
    measures.get_by_label("Number style").select_option("percent")
    measures.get_by_label("Decimals").select_option("2")
    page.get_by_label("Label of formula").fill(MARKUP)
    expect_column(page, 5, ["65.57%", "(no value)"])
    assert_accessible(page)
    measures.get_by_label("Calculation").select_option("sql")
    expect(page.get_by_label("Measure in SQL")).to_have_text("closing / sum_unit_price")
    page.get_by_label("Group by").select_option("holder")
    expect_column(page, 1, [MARKUP, "Wei", "(no value)"])
    button(page, "No rows").click()

    publish(page)
    assert shop.user("admin").get("/resources/model/takings").json()["document"]["detail"] == "false"
    assert_fits_a_phone(page)
    page.get_by_role("link", name="Open published").click()
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()


def test_dates_kept_as_text_become_the_time_and_a_problem_shows_at_its_condition(site, page):
    days = ["20250111", "2025/2/3", "2025-02-04 ", ""]
    site.dataset("payments", {"day": days, "amount": [1, 2, 4, 8], "short": ["250131"] * 4})
    site.start(accelerated=False)
    create(page, site, "model", "Days")
    pick(section(page, "Dimensions"), "Read text as dates", "day")
    expect(page.get_by_label("Time dimension")).to_have_value("day_date")
    expect_column(page, 1, ["Jan 2025", "Feb 2025", "(no value)"])
    expect_column(page, 3, ["1", "6", "8"])
    pick(section(page, "Dimensions"), "Read text as dates", "short")
    page.get_by_label("Group by").select_option("short_date")
    expect(section(page, "Preview")).to_contain_text('"250131"')
    button(page, "Remove short_date").click()
    publish(page)

    for sql in ("amont < 8 ", "amount not between 2 and 3 "):
        button(page, "Write one in SQL").click()
        page.keyboard.type(sql)
    expect(page.get_by_role("group", name="Condition 1").get_by_role("alert")).to_contain_text('"amont"')
    button(section(page, "Preview"), "Condition").click()
    expect(section(page, "Conditions")).to_be_focused()
    retype(page.get_by_label("Condition in SQL").first, "amount < 8")
    expect_column(page, 3, ["1", "4"])
    publish(page)

    button(page, "History and more").click()
    page.get_by_role("button", name="History", exact=True).click()
    history = page.get_by_role("dialog")
    history.get_by_role("button", name="Version 1").click()
    button(history, "View").click()
    expect(history.locator("[role=gridcell][aria-colindex='3']")).to_have_text(["1", "6", "8"])


def test_the_form_follows_the_yaml_and_neither_loses_anything(site, page):
    site.dataset("payments", PAYMENTS, key=["id"])
    written = {
        "kind": "report",
        "name": "007",
        "from": {"dataset": "payments", "as": "p"},
        "where": "id > 1\n  AND (id < 4 or false) -- why\n",
        "orderBy": "id DESC",
        "accelerate": "no",
        "access": {"rows": "p.AccountNo in user.accounts"},
    }
    site.define(written)
    admin = site.start(accelerated=False)
    open_as(page, site, "edit/report/007")
    expect_column(page, 1, ["3", "2"])
    expect(page.get_by_label("Value", exact=True)).to_have_value("1")
    expect(page.get_by_label("Condition in SQL")).to_have_text("(id < 4 or false) -- why")

    yaml = page.get_by_role("textbox", name="YAML")
    yaml.press("Control+End")
    page.keyboard.insert_text("label: 1.10\ncolumns: [id, {field: order, label: no}")
    expect(page.get_by_role("alert")).to_contain_text("Line")
    assert_accessible(page)
    page.wait_for_url("**yaml=**")
    page.reload()
    yaml.press("Control+End")
    page.keyboard.type("]")
    expect(page.get_by_label("Title")).to_have_value("1.10")
    expect(page.get_by_label("Label of order")).to_have_value("no")
    page.get_by_label("Label of id").fill("007")
    expect(yaml).to_contain_text("{field: id, label: 007}")
    retype(yaml, "[")
    button(page, "Undo this typing").click()

    publish(page)
    columns = [{"field": "id", "label": "007"}, {"field": "order", "label": "no"}]
    published = admin.get("/resources/report/007").json()["document"]
    assert published == {**written, "label": "1.10", "columns": columns}

    retype(yaml, "from: payments\ncolumns:\n  - id\n  - nothing\n")
    marked = yaml.locator("[data-fault]")
    expect(marked).to_have_text(["  - nothing"])
    assert "nothing" in marked.get_attribute("data-fault")

    retype(yaml, "{from: payments, joins: [7, {as: [x]}], columns: {sql: {}}, orderBy: [[]], colour: red}")
    expect(page.get_by_role("alert").filter(has_text='unknown key "colour"').first).to_be_visible()
    expect(section(page, "Data").get_by_role("alert").first).to_contain_text("a join must be")


def test_the_examples_open_in_the_form_and_stay_as_they_are(site, page):
    page.goto(site.enter_context(Server("demo", "--rows", 10_000, "--dir", site.folder)).url)
    writes = []
    page.on("request", lambda request: request.method == "PUT" and writes.append(request.url))
    for place in [*(f"report/{number}" for number in range(1, 6)), "model/postings", "model/balances"]:
        page.goto(urljoin(page.url, f"#/edit/{place}"))
        expect(page.get_by_role("textbox", name="YAML")).to_contain_text(f"name: {place.split('/')[1]}")
        expect(section(page, "Preview").get_by_role("gridcell").first).to_be_visible()
        expect(button(page, "Publish")).to_be_disabled()
    button(page, "Definition of Loans").click()
    expect(page.get_by_label("Value", exact=True)).to_have_value("loan")
    expect(page.get_by_label("Over time")).to_have_value("Date")
    assert writes == []

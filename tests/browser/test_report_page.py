"""Reading a report: its grid, filters and exports."""

import csv
import json
import socket
import urllib.parse
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

from bench.driver import PATIENCE_SECONDS, wait_for
from tests.support.people import PASSWORD, add_user
from tests.support.site import Site
from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, button, open_as

BIG = 401501121320267725
#: Row n has the id BIG + n - 1, and the amount 100 n + 0.25.
LEDGER = f"""
    select {BIG} + n - 1 as id, ['East', 'West', 'North-East'][(n - 1) % 3 + 1] as region,
        'Branch ' || ((n - 1) % 6 + 1) as branch, (n * 100 + 0.25)::decimal(12, 2) as amount,
        timestamp '2025-01-01 15:00' + to_days((n - 1)::int) as posted, n % 2 = 0 as cleared,
        case n when 1 then '{MARKUP}' when 2 then '' when 3 then null when 4 then '=1+1'
            when 5 then repeat('很长的备注 ', 200) || 'the end' else '备注 ' || n end as note,
        '1380000' || (1000 + n) as phone
    from range(1, 301) t(n)"""
FIELDS = ["id", "region", "branch", "amount", "posted", "cleared", "note", "phone"]


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("ledger")) as site:
        site.dataset("t", LEDGER, key=["id"])
        access = {
            "rows": "t.region in user.regions",
            "columns": [{"field": "t.phone", "mask": "last4"}],
            "export": [{"groups": ["audit"], "maxRows": 50}],
        }
        site.report("r", "t", [f"t.{name}" for name in FIELDS], label=MARKUP, access=access)
        columns = [f"c{number}" for number in range(300)]
        cells = ", ".join(f"n * 1000 + {number} as {name}" for number, name in enumerate(columns))
        site.dataset("wide", f"select {cells} from range(1000) t(n)", key=["c0"])
        site.report("wide", "wide", [f"wide.{name}" for name in columns])
        site.start(accelerated=False)
        yield site


def heading(page, name):
    return page.get_by_role("columnheader", name=name)


def cell(page, row, field):
    return page.locator(f'[aria-rowindex="{row + 1}"] > [aria-colindex="{FIELDS.index(field) + 2}"]')


def expect_total(page, text):
    expect(page.get_by_role("status")).to_have_text(text)


def add_filter(page, field):
    button(page, "Add filter").click()
    button(page, field).click()
    return page.get_by_role("group", name=field, exact=True)


def start_export(page, kind):
    button(page, "Export").click()
    page.get_by_role("group", name="Export").get_by_role("button", name=kind).click()


def export(page, kind):
    with page.expect_download() as download:
        start_export(page, kind)
    return download.value.path()


def exported_csv(page):
    with export(page, "CSV").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_restricted_user_signs_in_filters_pages_sorts_and_exports(ledger, page):
    add_user(ledger.user("admin"), "ann", attributes={"regions": "East"}, groups=["audit"])
    page.goto(f"{ledger.server.url}/ui/#/reports/r")
    page.get_by_label("Name", exact=True).fill("ann")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    button(page, "Sign in").click()
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect_total(page, "100 rows")
    expect(page.get_by_role("link", name="Edit")).to_be_hidden()
    expect(cell(page, 1, "phone")).to_have_text("****1001")
    expect(heading(page, "phone").get_by_role("img", name="Masked")).to_be_visible()
    heading(page, "phone").click()
    assert "orderBy" not in page.url

    start_export(page, "CSV")
    expect(page.get_by_role("alert")).to_contain_text("You may not do this")
    button(page, "Close").click()

    branch = add_filter(page, "branch")
    expect(branch.locator("label")).to_have_text(["Branch 1", "Branch 4", "(no value)", "Exclude these"])
    expect(branch.get_by_label("Find a value")).to_be_focused()
    branch.get_by_label("Branch 4").check()
    expect_total(page, "50 rows")
    assert_accessible(page)
    page.keyboard.press("Escape")
    amount = add_filter(page, "amount")
    amount.get_by_label("From").fill("4,00")
    page.keyboard.press("Enter")
    expect(amount.get_by_role("alert")).to_contain_text("“4,00” is not a number")
    amount.get_by_label("From").fill("\uff14\uff10\uff10.251")
    amount.get_by_label("To", exact=True).fill("26,200.25")
    page.keyboard.press("Enter")
    expect(button(page, "amount: 400.251 to 26,200.25")).to_be_visible()

    heading(page, "amount").click()
    heading(page, "amount").click()
    page.get_by_label("Rows to a page").select_option("20")
    expect_total(page, "1\u201320 of 43 rows")
    expect(cell(page, 1, "amount")).to_have_text("26,200.25")
    button(page, "Last page").click()
    expect_total(page, "41\u201343 of 43 rows")
    page.get_by_label("Page", exact=True).fill("2")
    page.keyboard.press("Enter")
    button(page, "Columns").click()
    page.get_by_role("checkbox", name="note").uncheck()
    page.reload()
    expect(cell(page, 1, "amount")).to_have_text("14,200.25")
    expect(heading(page, "note")).to_be_hidden()

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.get_by_role("table").get_by_role("cell")).to_have_count(20 * 7)
    page.emulate_media(media="screen")

    rows = exported_csv(page)
    assert list(rows[0]) == FIELDS
    assert [row["amount"] for row in rows] == [f"{n}00.25" for n in range(262, 4, -6)]
    assert rows[0]["phone"] == "****1262"
    page.go_back()
    expect_total(page, "41\u201343 of 43 rows")
    assert_fits_a_phone(page)

    open_as(page, ledger, "reports/r", "viewer", ["regions=West"])
    expect(cell(page, 1, "region")).to_have_text("West")
    expect(button(page, "Add filter")).to_be_visible()
    expect(button(page, "Export")).to_be_hidden()


def test_values_stay_exact_and_text_on_screen_in_criteria_and_in_files(ledger, new_page):
    page = new_page(permissions=["clipboard-read"], timezone_id="America/Los_Angeles")
    open_as(page, ledger, "reports/r")
    expect(cell(page, 1, "id")).to_have_text(str(BIG))
    expect(cell(page, 1, "posted")).to_have_text("2025-01-01 15:00:00")
    for row, text in enumerate([MARKUP, "", "(no value)"], 1):
        expect(cell(page, row, "note")).to_have_text(text)
    cell(page, 5, "note").dblclick()
    expect(page.get_by_role("dialog", name="note, row 5")).to_contain_text("备注 the end")
    page.keyboard.press("Escape")
    for key in ["Control+Home", "ArrowDown", "Control+c"]:
        page.keyboard.press(key)
    assert page.evaluate("navigator.clipboard.readText()") == str(BIG + 1)

    ids = add_filter(page, "id")
    ids.get_by_role("combobox").select_option("Equals")
    ids.get_by_label("Value").fill(f"{BIG:,}")
    page.keyboard.press("Enter")
    page.reload()
    expect_total(page, "1 row")
    button(page, f"id: {BIG}").click()
    button(ids, "List").click()
    button(ids, "Paste a list").click()
    ids.get_by_label("Paste a list").fill(f"{BIG + 3}\r\n\r\nseven")
    expect(ids).to_contain_text("“seven” is not a number")
    ids.get_by_label("Paste a list").fill(f"{BIG + 3}\r\n\r\n7")
    button(ids, "Add 2 values").click()
    expect_total(page, "2 rows")
    page.keyboard.press("Escape")

    expected = [BIG, BIG + 3]
    in_csv = [(int(row["id"]), row["note"]) for row in exported_csv(page)]
    assert in_csv == [(BIG, MARKUP), (BIG + 3, "'=1+1")]
    assert pq.read_table(export(page, "Parquet"))["t.id"].to_pylist() == expected
    assert pa.ipc.open_stream(export(page, "Arrow").read_bytes()).read_all()["t.id"].to_pylist() == expected
    lines = export(page, "JSON Lines").read_text().splitlines()
    assert [int(json.loads(line)["t.id"]) for line in lines] == expected
    with zipfile.ZipFile(export(page, "Excel")) as workbook:
        assert f">{BIG}</t>" in workbook.read("xl/worksheets/sheet1.xml").decode()


def test_each_type_has_a_control_and_any_criterion_has_a_chip(ledger, page):
    open_as(page, ledger, "reports/r")
    posted = page.get_by_role("group", name="posted", exact=True)
    button(page, "posted: All").click()
    posted.get_by_label("Count from the latest data").check()
    assert_accessible(page)
    button(posted, "Last 7 days").click()
    expect_total(page, "7 rows")
    button(page, "posted: Last 7 days, by the latest data").click()
    button(posted, "Dates").click()
    posted.get_by_label("To", exact=True).fill("2025-01-31")
    button(posted, "Apply").click()
    expect_total(page, "31 rows")

    note = add_filter(page, "note")
    expect(note.get_by_role("checkbox")).to_have_count(30 + 2)
    note.get_by_label("(no value)").check()
    note.get_by_label(MARKUP).check()
    expect_total(page, "2 rows")
    note.get_by_label("Exclude these").check()
    expect_total(page, "29 rows")
    note.get_by_label("Find a value").fill("1+")
    expect(note.locator("label")).to_have_text(["=1+1", "Exclude these"])
    button(note, "Condition").click()
    note.get_by_label("Value").fill("注 2")
    page.keyboard.press("Enter")
    expect_total(page, "10 rows")
    add_filter(page, "cleared").get_by_label("Yes").check()
    expect_total(page, "5 rows")
    page.keyboard.press("Escape")
    button(page, "Clear all").click()
    expect_total(page, "1\u2013100 of 300 rows")

    either = [
        {"fieldId": "t.amount", "operator": "LT", "values": [0]},
        {"fieldId": "t.id", "operator": "isNull"},
    ]
    state = urllib.parse.urlencode({"criteria": json.dumps([{"anyOf": either}])})
    page.goto(f"{ledger.server.url}/ui/#/reports/r?{state}")
    expect(page.get_by_text("No rows match")).to_be_visible()
    button(page, "Clear amount: < 0 or id: (no value)").click()
    expect_total(page, "1\u2013100 of 300 rows")


def test_a_large_grid_draws_what_is_in_view_and_works_by_keyboard(ledger, page):
    open_as(page, ledger, "reports/wide?size=1000")
    expect_total(page, "1,000 rows")
    expect(button(page, "c2: All")).to_be_visible()
    page.get_by_role("grid").press("Control+End")
    expect(page.get_by_role("gridcell", name="999299")).to_be_in_viewport(ratio=0.9)
    expect(heading(page, "c299")).to_be_in_viewport()
    assert page.get_by_role("gridcell").count() < 1000

    before = heading(page, "c299").bounding_box()["width"]
    for key in ["Control+ArrowUp", "ArrowUp", "Enter", "Enter", "Shift+ArrowRight", "Home", "Shift+Enter"]:
        page.keyboard.press(key)
    expect(heading(page, "c0")).to_have_attribute("aria-sort", "ascending")
    expect(cell(page, 1, "id")).to_have_text("999000")
    box = heading(page, "c0").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 3, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 47, box["y"] + 90, steps=3)
    page.mouse.up()
    page.reload()
    expect(heading(page, "c0")).to_have_css("width", f"{box['width'] + 50:.0f}px")
    expect(heading(page, "c0")).to_have_attribute("aria-sort", "ascending")
    page.get_by_role("grid").press("End")
    expect(heading(page, "c299")).to_have_css("width", f"{before + 20:.0f}px")


def test_pages_of_different_data_are_never_mixed(site, page):
    site.listing("select n from range(50) t(n)")
    admin = site.start(accelerated=False)
    open_as(page, site, "reports/r?size=20")
    expect_total(page, "1\u201320 of 50 rows")
    site.parquet("t/0.parquet", "select n from range(-5, 50) t(n)")
    wait_for(lambda: admin.post("/reports/r", {}).json().get("totalRows") == 55 or None, "the new data")
    button(page, "Next page").click()
    expect(page.get_by_role("alert")).to_contain_text("The data has changed")
    expect(page.get_by_role("grid")).to_be_hidden()
    button(page, "Show the new data").click()
    expect_total(page, "1\u201320 of 55 rows")


def test_an_export_that_is_cancelled_or_breaks_off_saves_nothing(ledger, page):
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    open_as(page, ledger, "reports/r")
    with socket.create_server(("127.0.0.1", 0)) as stand_in:
        stand_in.settimeout(PATIENCE_SECONDS)
        url = f"http://127.0.0.1:{stand_in.getsockname()[1]}/"
        page.route("**/export?*", lambda route: route.continue_(url=url))

        def begin():
            start_export(page, "CSV")
            expect(button(page, "Preparing", exact=False)).to_be_visible()
            connection, _ = stand_in.accept()
            head = b"HTTP/1.1 200 OK\r\nContent-Type: text/csv\r\nTransfer-Encoding: chunked\r\n\r\n"
            connection.sendall(head + b"%x\r\n%s\r\n" % (200_000, b"1,2\r\n" * 40_000))
            expect(button(page, "0.2 MB", exact=False)).to_be_visible()
            return connection

        with begin():
            button(page, "Cancel the export", exact=False).click()
            expect(page.get_by_text("The export was cancelled")).to_be_visible()
        begin().close()
        expect(page.get_by_role("alert")).to_contain_text("The export broke off")
    assert downloads == []

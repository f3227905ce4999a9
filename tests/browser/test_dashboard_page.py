"""Reading a published dashboard. In the small bank each amount is twice the last, so a sum names its rows."""

import csv
import json
import re
from urllib.parse import quote, urlsplit

import pytest
from playwright.sync_api import expect

from bench.driver import by, criterion, wait_for
from tests.support import small_bank
from tests.support.charts import drag, point_over, tile, wait_for_tiles
from tests.support.site import Site
from tests.support.ui import assert_accessible, assert_fits_a_phone, button, open_as

THIS_YEAR = {"operator": "within", "values": ["year to date"], "anchor": "data"}
FILTERS = [{"name": "txn_time", "default": THIS_YEAR}, "region"]
BALANCE = {"model": "deposits", "name": "closing_balance"}
TILES = [
    {"chart": "number", "label": "Total", "measures": ["turnover", {"name": "turnover", "shift": "1 year"}]},
    {"chart": "number", "label": "Balance", "measures": [BALANCE]},
    {"chart": "bar", "label": "Months", "dimensions": [by("month")], "measures": ["turnover"]},
    {"chart": "pie", "label": "Channels", "dimensions": ["channel"], "measures": ["turnover"]},
    {"chart": "table", "label": "Regions", "dimensions": ["region"], "measures": ["turnover"]},
]


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("dashboards")) as site:
        small_bank.define(site)
        site.dashboard("d", "activity", TILES, label="Overview", filters=FILTERS)
        site.dashboard("unfiltered", "activity", TILES)
        site.start(accelerated=False)
        yield site


def total(page, title="Total"):
    return tile(page, title).locator("[data-chart] p").first


def picks(page):
    return page.get_by_role("group", name="Picked on charts")


def exported(page, title):
    tile(page, title).hover()
    button(tile(page, title), "Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    return list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))[1:]


def close_rows(page, count):
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("grid")).to_have_attribute("aria-rowcount", str(count + 1))
    button(dialog, "Close").click()
    expect(dialog).to_be_hidden()


def test_filters_picks_and_zooming_narrow_the_tiles_and_stay_in_the_url(bank, page):
    open_as(page, bank, "dashboards/d")
    expect(total(page)).to_have_text("504")
    expect(page.get_by_role("link", name="Edit")).to_have_attribute("href", "#/edit/dashboard/d")
    button(page, "Clear txn_time").click()
    expect(total(page)).to_have_text("511")
    page.reload()
    expect(total(page)).to_have_text("511")
    button(page, "Reset").click()
    expect(total(page)).to_have_text("504")

    channels = tile(page, "Channels")
    channels.get_by_role("button", name="atm").click()
    expect(total(page)).to_have_text("144")
    channels.get_by_role("button", name="(no value)").click()
    expect(total(page)).to_have_text("208")
    expect(channels.get_by_role("button", name="web")).to_have_text("web296")
    expect(tile(page, "Balance")).to_contain_text("Not filtered by channel")
    page.mouse.click(*point_over(tile(page, "Months"), "Feb 2025"))
    expect(total(page)).to_have_text("64")
    page.reload()
    expect(picks(page)).to_have_text("channel: atm, (no value)txn_time: Feb 2025")
    assert exported(page, "Regions") == [["West", "64"]]
    assert_accessible(page)
    page.go_back()
    expect(total(page)).to_have_text("208")
    button(page, "Reset").click()
    expect(total(page)).to_have_text("504")

    drag(page, tile(page, "Months"), "Feb 2025", "Jan 2025")
    expect(button(page, "txn_time: 2025-01-01 to 2025-02-28")).to_be_visible()
    expect(total(page)).to_have_text("120")
    button(page, "region: All").click()
    page.get_by_role("checkbox", name="East", exact=True).check()
    expect(total(page)).to_have_text("56")
    page.keyboard.press("Escape")
    assert_fits_a_phone(page)


def test_the_keyboard_picks_zooms_and_opens_rows(bank, page):
    open_as(page, bank, "dashboards/unfiltered")
    months = tile(page, "Months").get_by_role("application")
    for key in ("End", "Enter"):
        months.press(key)
    expect(total(page)).to_have_text("384")
    months.press("Shift+Enter")
    close_rows(page, 2)
    for key in ("Home", "Shift+ArrowRight", "Enter"):
        months.press(key)
    expect(picks(page)).to_have_text("txn_time: Jan 2024 – Feb 2024")
    expect(total(page)).to_have_text("3")
    expect(months.get_by_text(re.compile(r"^\w+ 202\d$"))).to_have_text(["Jan 2024", "Feb 2024"])


def test_a_number_opens_the_rows_that_it_read(bank, page):
    open_as(page, bank, "dashboards/d")
    button(tile(page, "Total"), "3").click()
    page.reload()
    close_rows(page, 2)
    button(tile(page, "Balance"), "384").click()
    close_rows(page, 2)
    page.mouse.click(*point_over(tile(page, "Months"), "Jan 2025"), button="right")
    close_rows(page, 2)


def test_a_change_opens_the_present_rows_and_no_number_opens_other_rows_than_its_own(site, page):
    small_bank.define(site)
    earlier = {"name": "turnover", "shift": "1 year"}
    growth = {"chart": "number", "label": "Growth", "measures": [earlier | {"change": "difference"}]}
    months = {"dimensions": [by("month")], "measures": [earlier], "totals": True}
    pivot = months | {"chart": "pivot", "label": "Pivot", "dimensions": [by("month"), "size"]}
    site.dashboard("d", "activity", [growth, months | {"label": "Table"}, pivot], filters=FILTERS)
    site.start(accelerated=False)
    open_as(page, site, "dashboards/d")
    button(tile(page, "Growth"), "+501").click()
    close_rows(page, 6)
    for title in ("Table", "Pivot"):
        button(tile(page, title), "2").first.click()
        close_rows(page, 1)
        expect(tile(page, title).get_by_text("3", exact=True).first).to_be_visible()
        expect(button(tile(page, title), "3")).to_have_count(0)


@pytest.mark.parametrize(("ours", "theirs"), [("timestamptz", "timestamp"), ("timestamp", "timestamptz")])
def test_a_tile_of_another_model_exports_the_dashboards_period(site, page, ours, theirs):
    """The page works the period out anew, so it is held to the server's, as the clocks change."""
    site.settings(timeZone="America/New_York", weekStart="sunday", fiscalYearStart="april")
    ends = f"({ours} '2025-03-09 10:30:00'), ('infinity'), (null)"
    site.dataset("events", f"from (values {ends}) t(happened)", time="happened")
    hours = f"select {theirs} '2022-01-01' + to_hours(n) as moment, n from range(32000) t(n)"
    site.dataset("hours", hours, time="moment")
    site.model("events", "events", ["events.happened"], {"n": "count(*)"})
    site.model("hours", "hours", ["hours.moment"], {"first": "min(hours.n)", "last": "max(hours.n)"})
    ends_tile = {"label": "Ends", "model": "hours", "measures": ["first", "last"]}
    site.dashboard("d", "events", [ends_tile], filters=["happened"])
    admin = site.start(accelerated=False)
    open_as(page, site)
    for period in (
        *("today", "last 3 days", "this week", "Previous 2 Weeks", "last month", "last 14 months"),
        *("quarter to date", "previous year", "this hour", "last 12 hours", "previous 12 hours"),
    ):
        criteria = [{"fieldId": "happened", "operator": "within", "values": [period], "anchor": "Data"}]
        (expected,) = admin.post("/dashboards/d", {"criteria": criteria}).json()["tiles"][0]["rows"]
        page.goto(f"{site.server.url}/ui/#/dashboards/d?criteria={quote(json.dumps(criteria))}")
        expect(tile(page, "Ends").get_by_role("cell")).to_have_text([f"{end:,}" for end in expected])
        assert exported(page, "Ends") == [[str(end) for end in expected]], period


def test_keywords_in_any_letter_case_mean_what_they_do_to_the_server(site, page):
    small_bank.define(site)
    change = {"name": "turnover", "shift": "1 Year", "change": "Relative", "model": None}
    months = {"label": "Months", "dimensions": [by("Month")], "measures": ["turnover", change]}
    site.dashboard("d", "activity", [TILES[0], months])
    site.start(accelerated=False)
    open_as(page, site, "dashboards/d")
    button(tile(page, "Months"), "Feb 2025").click()
    expect(total(page)).to_have_text("96")


def test_a_viewer_gets_their_own_rows_and_nothing_of_the_builder(bank, page):
    responses = []
    page.on("response", lambda response: responses.append(response))
    open_as(page, bank, "dashboards/d", role="viewer", attributes=["regions=East"])
    expect(total(page)).to_have_text("56")
    expect(page.get_by_role("link", name="Edit")).to_have_count(0)
    wait_for_tiles(page)
    page.wait_for_load_state("networkidle")
    paths = {urlsplit(response.url).path for response in responses}
    routes = {path for path in paths if not path.startswith("/ui/")}
    assert routes == {"/signin", "/me", "/me/bookmarks", "/me/recent/dashboard/d", "/dashboards/d"}

    def editors_words():
        code = "".join(response.text() for response in responses if response.url.endswith(".js"))
        return [word for word in ("react-grid-item", "DndDescribedBy", "/resources/{kind}") if word in code]

    assert editors_words() == []
    responses.clear()
    open_as(page, bank, "edit/dashboard/d")
    expect(button(page, "Preview")).to_be_visible()
    assert len(editors_words()) == 3, "the words would not show the builder's code"


def test_a_link_that_no_longer_fits_says_so_and_can_be_reset(site, page):
    small_bank.define(site)
    site.dashboard("d", "activity", TILES)
    admin = site.start(accelerated=False)
    open_as(page, site, "dashboards/d")
    button(tile(page, "Regions"), "West").click()
    expect(total(page)).to_have_text("66")
    east = TILES[0] | {"label": "East", "criteria": [criterion("region", "eq", "East")]}
    site.dashboard("d", "activity", [east])
    wait_for(lambda: len(admin.get("/dashboards/d").json()["tiles"]) == 1, "the new dashboard")
    button(page, "Refresh").click()
    expect(page.get_by_role("alert")).to_contain_text("selection")
    expect(page.locator("[data-chart]")).to_have_count(0)
    button(page, "Reset").click()
    expect(total(page, "East")).to_have_text("57")


def test_paper_gets_every_row_and_column_and_no_controls(site, page):
    site.dataset("t", "select n from range(60) t(n)")
    measures = {f"measure_{n}": "count(*) * 1000000" for n in range(12)}
    site.model("m", "t", ["t.n"], measures)
    short = {"dimensions": ["n"], "measures": list(measures), "layout": {"x": 0, "y": 0, "w": 6, "h": 4}}
    below = {"chart": "text", "label": "Below", "text": "The end", "layout": {"x": 0, "y": 4, "w": 6, "h": 2}}
    site.dashboard("d", "m", [short, below])
    site.start(accelerated=False)
    open_as(page, site, "dashboards/d")
    wait_for_tiles(page)
    page.emulate_media(media="print")
    expect(button(page, "Refresh")).to_be_hidden()
    assert page.get_by_role("row").last.bounding_box()["y"] < tile(page, "Below").bounding_box()["y"]
    page.wait_for_function(
        """() => {
            const [table, tile] = ["table", "section"].map((tag) => document.querySelector(tag));
            return table.getBoundingClientRect().right < tile.getBoundingClientRect().right;
        }"""
    )


def test_a_pivot_in_a_tile_is_printed_whole(site, page):
    site.dataset("t", "select n // 4 as line, n % 4 as side from range(800) t(n)")
    site.model("m", "t", ["t.line", "t.side"], {"n": "count(*)"})
    pivot = {"chart": "pivot", "dimensions": ["line", "side"], "measures": ["n"]}
    site.dashboard("d", "m", [pivot | {"label": "Lines"}])
    site.start(accelerated=False)
    open_as(page, site, "dashboards/d")
    wait_for_tiles(page)
    expect(page.locator("caption")).to_have_text("n")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("tbody").get_by_role("rowheader")).to_have_count(200)
    expect(page.locator("time")).to_have_text(re.compile(r"^Data as of [\d-]{10} [\d:]{8} \(UTC\)$"))
    last, card = page.get_by_role("row").last.bounding_box(), tile(page, "Lines").bounding_box()
    assert last["y"] + last["height"] <= card["y"] + card["height"]


def test_a_link_to_what_is_gone_leads_home(served_bank, page):
    for kind in ("dashboard", "report"):
        open_as(page, served_bank, f"{kind}s/gone", role="viewer")
        expect(page.get_by_text(f"There is no such {kind}")).to_be_visible()
        page.get_by_role("link", name="Go to the home page").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Home")

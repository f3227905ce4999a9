"""Exploring a model: totals, leaderboards, comparisons and the pivot view."""

import csv
import re

import pytest
from playwright.sync_api import expect

from bench.driver import criterion
from tests.support import explored
from tests.support.charts import tile
from tests.support.explored import figure, place, rows_of
from tests.support.site import Site
from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, button, open_as

NO_VALUE = "(no value)"


@pytest.fixture(scope="module")
def payments(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("payments")) as site:
        explored.define(site)
        explored.define_balances(site)
        site.dataset(
            "wide",
            "select " + ", ".join(f"i % {n + 2} as d{n}" for n in range(100)) + " from range(200) t(i)",
        )
        site.model("wide", "wide", [f"wide.d{n}" for n in range(100)], {"n": "count(*)"}, detail=False)
        site.model("bare", "payments", ["payments.paid_at", "payments.channel"], {}, access={"rows": "true"})
        site.dataset("many", "select 'V' || i as v, i % 400 as k, i from range(150000) t(i)")
        site.model("many", "many", ["many.v", "many.k"], {"n": "sum(many.i)"})
        site.start()
        yield site


def total(page):
    return tile(page, "Paid").get_by_title("Paid: show the rows")


def line(within, name):
    return within.get_by_role("row").filter(has=within.page.get_by_role("rowheader", name=name, exact=True))


def expect_leaders(page, dimension, where="true"):
    leaders = rows_of(f"{dimension}, sum(amount)", f"where {where} group by 1 order by 2 desc, 1 limit 7")
    board = tile(page, dimension)
    expect(board.get_by_role("rowheader")).to_have_text([name or NO_VALUE for name, _ in leaders])
    expect(board.locator("tbody td:nth-child(2)")).to_have_text([f"{paid:,}" for _, paid in leaders])


def expect_rows(page, number, where):
    number.click()
    expect(page.get_by_role("dialog")).to_contain_text(
        re.compile(rf"(?<![\d,]){figure(where, 'count(*)')} rows")
    )
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


def exported(within):
    page = within.page
    within.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_a_click_on_a_value_filters_all_but_its_own_leaderboard(payments, page):
    open_as(page, payments, place())
    expect(total(page)).to_have_text(figure())
    expect_leaders(page, "region")
    regions = tile(page, "region")
    share = rows_of("sum(amount) filter (region = 'East') / sum(amount)")[0][0]
    expect(line(regions, "East")).to_contain_text(f"{share:.1%}")

    button(regions, MARKUP).click()
    button(regions, NO_VALUE).click()
    chosen = f"(region is null or region = '{MARKUP}')"
    expect(total(page)).to_have_text(figure(chosen))
    expect_leaders(page, "channel", chosen)
    expect_leaders(page, "region")
    expect_rows(
        page, line(regions, "West").get_by_role("gridcell").first.get_by_role("button"), "region = 'West'"
    )
    total(page).click()
    page.reload()
    expect(page.get_by_role("dialog")).to_contain_text(f"{figure(chosen, 'count(*)')} rows")
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    button(regions, "Exclude").click()
    expect_leaders(page, "channel", f"not {chosen}")
    assert_accessible(page)

    page.go_back()
    page.reload()
    expect(total(page)).to_have_text(figure(chosen))
    button(page, "Clear the chosen values of region").click()
    tile(page, "channel").get_by_role("grid").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_leaders(page, "region", "channel = 'web'")

    page.get_by_label("Rank by").select_option("customers")
    button(page, "Smallest first").click()
    fewest = rows_of("count(distinct customer)", "where channel = 'web' group by region order by 1")
    expect(regions.locator("tbody td:nth-child(2)")).to_have_text([f"{count:,}" for (count,) in fewest])
    assert_fits_a_phone(page)


def test_the_full_table_is_searched_and_exported_and_a_low_value_stays_in_view(payments, page):
    open_as(page, payments, place())
    button(page, "Show the full table of customer").click()
    table = tile(page, "customer")
    expect(table.get_by_role("status")).to_contain_text("the first 1,000 values")
    assert len(exported(table)) == 1 + 1500

    ((lowest,),) = rows_of("customer", "group by 1 order by sum(amount) limit 1")
    page.get_by_label("Search the values").fill(lowest.lower())
    expect(table.get_by_role("status")).to_have_text("1 value")
    paid = figure(f"customer = '{lowest}'")
    expect(table.get_by_role("gridcell")).to_contain_text([lowest, paid, "1"])
    assert_accessible(page)
    table.get_by_role("gridcell", name=lowest).click()
    expect(total(page)).to_have_text(paid)
    button(page, "Back to all dimensions").click()
    expect(line(table, lowest).get_by_role("gridcell")).to_have_text([paid, "–"])
    expect(table.get_by_role("rowheader")).to_have_count(8)


def within(words):
    return criterion("paid_at", "within", words) | {"anchor": "data"}


def days(first, last):
    return f"paid_at::date between '{first}' and '{last}'"


EARLIER_DAYS = [
    (within("month to date"), "previous period", days("2025-04-01", "2025-04-07")),
    (within("year to date"), "previous period", days("2024-01-01", "2024-05-07")),
    (within("previous quarter"), "previous period", days("2024-10-01", "2024-12-31")),
    (within("last 3 months"), "previous period", days("2024-12-01", "2025-02-07")),
    (within("yesterday"), "previous period", days("2025-05-05", "2025-05-05")),
    (
        criterion("paid_at", "between", "2025-02-01", "2025-02-28"),
        "previous period",
        days("2025-01-01", "2025-01-31"),
    ),
    (
        criterion("paid_at", "between", "2025-03-05", "2025-03-14"),
        "previous period",
        days("2025-02-23", "2025-03-04"),
    ),
    (criterion("paid_at", "between", "2025-02-01", "2025-02-28"), "1 year", days("2024-02-01", "2024-02-29")),
    (within("month to date"), "end of previous quarter", days("2025-03-31", "2025-03-31")),
]


def test_each_kind_of_range_is_compared_with_the_right_days(payments, page):
    open_as(page, payments, place())
    button(page, "Compare").click()
    now, then = days("2025-04-08", "2025-05-07"), days("2025-03-09", "2025-04-07")
    earlier = tile(page, "Paid").get_by_title(re.compile(r"^Paid, (\d|end)"))
    expect(total(page)).to_have_text(figure(now))
    expect(earlier).to_have_text(figure(then))
    change = f"sum(amount) filter ({now}) - sum(amount) filter ({then})"
    ((in_west,),) = rows_of(change, "where region = 'West'")
    expect(line(tile(page, "region"), "West")).to_contain_text(f"{in_west:+,}")
    expect_rows(page, earlier, then)
    assert_accessible(page)
    for period, compare, where in EARLIER_DAYS:
        page.evaluate("place => location.hash = '/' + place", place(criteria=[period], compare=compare))
        expect(earlier).to_have_text(figure(where))
    assert_fits_a_phone(page)


def test_a_drag_zooms_and_there_is_a_way_back(payments, page):
    open_as(page, payments, place())
    grain = page.get_by_label("Time grain").locator("option:checked")
    expect(grain).to_have_text("Month (auto)")
    box = tile(page, "Paid").get_by_role("application").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 0.6, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.65, middle, steps=4)
    page.mouse.up()
    expect(grain).to_have_text("Day (auto)")
    first, last = re.findall(r"\d{4}-\d\d-\d\d", page.get_by_text("Data from").inner_text())
    assert first.endswith("-01")
    expect(total(page)).to_have_text(figure(days(first, last)))
    expect_leaders(page, "channel", days(first, last))
    _, *periods, whole = exported(page.get_by_role("main"))
    assert [row[1] for row in [periods[0], whole]] == [
        figure(days(first, end)).replace(",", "") for end in (first, last)
    ]
    expect(tile(page, "Paid").locator("[aria-busy=true]")).to_have_count(0)
    tile(page, "Paid").get_by_role("application").click()
    expect(page.get_by_role("dialog").get_by_text(re.compile(r"\b12 rows"))).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Zoom out").click()
    expect(total(page)).to_have_text(figure())
    expect(button(page, "Zoom out")).to_be_hidden()

    button(page, "paid_at: All").click()
    button(page, "Last 7 days").click()
    expect(tile(page, "Paid")).to_contain_text("No data in this time range")
    button(page, "Count from the latest data").click()
    expect(total(page)).to_have_text(figure(days("2025-05-01", "2025-05-07")))


def test_a_balance_is_that_of_the_last_day_and_is_compared_with_the_months_end(payments, page):
    period = criterion("day", "between", "2025-05-01", "2025-05-04")
    open_as(page, payments, place("ledger", criteria=[period], compare="end of previous month"))
    held, accounts = tile(page, "held"), tile(page, "account")
    expect(held.get_by_title("show the rows")).to_have_text(["109", "-90.6%", "-1,046", "1,155"])
    expect(line(accounts, "open").get_by_role("gridcell")).to_have_text(["109", "+4", "+3.8%"])
    expect(line(accounts, "closed").get_by_role("gridcell").first).to_have_text("–")
    button(held, "1,155").click()
    expect(page.get_by_role("dialog").get_by_role("gridcell", name="2025-04-30")).to_have_count(2)
    expect(page.get_by_role("dialog")).to_contain_text("2 rows")

    shelves = {"rows": [{"name": "day", "grain": grain} for grain in ("year", "month")], "columns": []}
    open_as(page, payments, place("ledger", view="pivot", shelves=shelves))
    pivot = page.get_by_role("grid", name="Pivot table")
    expect(pivot.locator("tbody tr")).to_have_text(["2025109", "Apr 20251,155", "May 2025109", "Total109"])
    button(pivot, "1,155").click()
    expect(page.get_by_role("dialog").get_by_role("gridcell", name="2025-04-30")).to_have_count(2)


def test_an_editor_makes_a_dashboard_of_the_view(site, page):
    explored.define(site)
    site.start()
    open_as(page, site, place(criteria=[within("month to date")], compare="1 year"))
    button(tile(page, "channel"), "web").click()
    button(tile(page, "channel"), NO_VALUE).click()
    paid = figure(days("2025-05-01", "2025-05-07") + " and (channel is null or channel = 'web')")
    expect(total(page)).to_have_text(paid)
    page.get_by_role("link", name="Make a dashboard of this view").click()
    page.get_by_role("textbox").first.fill("May")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("edit/dashboard"))
    expect(page.get_by_text(paid).first).to_be_attached()
    expect(page.get_by_role("alert")).to_have_count(0)


def add_to(page, side, name):
    button(page, f"Add to the {side}").press("Enter")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type(name)
    page.keyboard.press("Enter")


def test_a_pivot_shows_the_servers_subtotals_and_opens_their_rows(payments, page):
    open_as(page, payments, place(measures=["customers"]))
    button(page, "Pivot").click()
    add_to(page, "rows", "channel")
    add_to(page, "columns", "paid_at")
    pivot = page.get_by_role("grid", name="Pivot table")

    def counts(where):
        years = [*(f"year(paid_at) = {year}" for year in (2023, 2024, 2025)), "true"]
        return [figure(f"{where} and {year}", "count(distinct customer)") for year in years]

    def cells(row):
        return row.locator("td button")

    expect(cells(pivot.get_by_role("row").last)).to_have_text(counts("true"))
    button(pivot, "Collapse all").click()
    expect(pivot.locator("tbody th")).to_have_text([MARKUP, "East", "Total", "West", NO_VALUE, "Total"])
    button(pivot, f"Expand {NO_VALUE}").click()
    lines = pivot.locator("tbody tr")
    expect(cells(lines.nth(2))).to_have_text(counts("region = 'Total'"))
    expect(cells(lines.nth(4))).to_have_text(counts("region is null"))
    expect(cells(lines.nth(8))).to_have_text(counts("region is null and channel is null"))
    expect_rows(
        page, cells(lines.nth(8)).nth(1), "region is null and channel is null and year(paid_at) = 2024"
    )
    expect_rows(page, cells(lines.nth(4)).last, "region is null")

    pivot.get_by_title("Sort by 2024").click()
    page.reload()
    expect(lines.first.get_by_role("rowheader")).to_have_text("East")
    expect(lines).to_have_count(10)
    assert [figure("true", "count(distinct customer)").replace(",", ""), "total"] in [
        row[-2:] for row in exported(page.get_by_role("main"))
    ]
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_a_restricted_user_explores_only_their_own_rows(payments, page):
    open_as(page, payments, place(), role="viewer", attributes=["regions=West"])
    expect(total(page)).to_have_text(figure("region = 'West'"))
    for dimension in ("region", "customer"):
        expect_leaders(page, dimension, "region = 'West'")
    expect_rows(page, total(page), "region = 'West'")
    expect(page.get_by_role("link", name=re.compile("Edit|Make a dashboard"))).to_have_count(0)
    button(page, "Pivot").click()
    expect(page.locator("tbody th")).to_have_text(["West", "Total"])
    expect(page.locator("tbody tr").last).to_contain_text(figure("region = 'West'"))

    button(page, "Favourite").click()
    page.get_by_role("link", name="Home", exact=True).click()
    expect(tile(page, "Favourites").get_by_role("link")).to_have_text(["payments"])
    expect(tile(page, "Recently opened").get_by_role("link").first).to_have_text("payments")


def test_models_with_no_time_no_measures_many_dimensions_or_many_values(payments, page):
    asked = []
    page.on("request", lambda request: request.url.endswith("/query") and asked.append(request.post_data))
    open_as(page, payments, place("wide"))
    expect(tile(page, "d0").locator("tbody tr")).to_have_text(["010050.0%", "110050.0%"])
    expect(button(page, "Compare")).to_be_hidden()
    expect(page.get_by_title("show the rows")).to_have_count(0)
    assert len(asked) < 25
    tile(page, "d98").scroll_into_view_if_needed()
    button(tile(page, "d98"), "3").click()
    expect(tile(page, "n").locator("p")).to_have_text("2")
    button(page, "Dimensions 100 of 100").click()
    button(page, "Hide all").click()
    page.get_by_role("checkbox", name="d7", exact=True).check()
    expect(page.get_by_role("heading", level=2)).to_have_text(["n", "d7"])

    open_as(page, payments, place("bare"))
    expect(tile(page, "channel").get_by_role("rowheader")).to_have_text(["atm", "counter", "web", NO_VALUE])

    open_as(page, payments, place("many"))
    expect(tile(page, "v").get_by_role("rowheader").first).to_have_text("V149999")
    button(page, "Pivot").click()
    expect(page.get_by_role("alert")).to_contain_text("too large to show")
    shelves = {"rows": [{"name": "v"}], "columns": [{"name": "k"}]}
    open_as(
        page,
        payments,
        place("many", view="pivot", shelves=shelves, criteria=[criterion("v", "startsWith", "V2")]),
    )
    pivot = page.get_by_role("grid", name="Pivot table")
    expect(pivot).to_have_attribute("aria-rowcount", str(2 + 11111 + 1))
    pivot.evaluate("table => table.parentElement.scrollTo(1e7, 1e7)")
    whole = sum(i for i in range(150000) if str(i).startswith("2"))
    expect(pivot.locator("td button").last).to_have_text(f"{whole:,}")
    assert pivot.locator("td").count() < 2000
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(pivot).to_be_hidden()
    expect(page.get_by_text("1000 lines can be printed")).to_be_visible()
    open_as(page, payments, place("many", view="pivot", shelves={"rows": [{"name": "k"}], "columns": []}))
    expect(pivot).to_have_attribute("aria-rowcount", str(1 + 400 + 1))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(pivot.locator("tbody th")).to_have_text([*map(str, range(400)), "Total"])

    open_as(page, payments, place("gone"))
    expect(page.get_by_text("There is no such model")).to_be_visible()

"""Every type of chart, on awkward data."""

import pytest
from playwright.sync_api import expect

from tests.support.charts import point_over, tile, wait_for_tiles
from tests.support.site import Site
from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, button, open_as

LONG = "A name that is far too long for any axis, 而且还有很多很多的汉字"
#: One amount has more digits than a double holds. March has no rows.
ENTRIES = f"""
    select n, ['{MARKUP}', '{LONG}', 'Losses', null][n % 4 + 1] as kind, ['a', 'b', 'c'][n % 3 + 1] as side,
        'Shop ' || lpad(n::text, 3, '0') as shop,
        make_date(2025, [1, 2, 4, 5, 6][n % 5 + 1], 1 + n % 28) as day,
        (case when n % 4 = 2 then -n else 3 * n end)::decimal(20, 2) as amount,
        (case when n = 0 then 123456789012345678.91 else 0 end)::decimal(20, 2) as huge
    from range(120) t(n)"""
MONTH = {"name": "day", "grain": "month"}
EARLIER = {"name": "amount", "shift": "1 month"}
CHANGE = EARLIER | {"change": "relative"}
IN_MAY = {"fieldId": "day", "operator": "between", "values": ["2025-05-01", "2025-05-31"]}
CUT_OFF = """(tile) => [...tile.querySelectorAll("div, span")]
    .filter((each) => getComputedStyle(each).overflow !== "visible")
    .filter((each) => each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth)
    .map((each) => each.textContent)"""
TILES = {
    "number": {"measures": ["huge", "amount", CHANGE], "criteria": [IN_MAY]},
    "number remarks": {
        "measures": ["amount", EARLIER, EARLIER | {"change": "difference"}, CHANGE],
        "criteria": [IN_MAY],
        "layout": {"x": 0, "y": 0, "w": 2, "h": 3},
    },
    "pie narrow": {
        "dimensions": ["side"],
        "measures": ["amount"],
        "layout": {"x": 2, "y": 0, "w": 2, "h": 6},
    },
    "line": {"dimensions": [MONTH, "kind"], "measures": ["amount"]},
    "area": {"dimensions": [MONTH], "measures": ["amount", EARLIER]},
    "bar": {"dimensions": ["kind"], "measures": ["amount"]},
    "bar exact": {"dimensions": ["side"], "measures": ["huge"]},
    "bar many": {"dimensions": ["shop"], "measures": ["amount"]},
    "stacked": {"dimensions": ["side", "kind"], "measures": ["amount"]},
    "combined": {"dimensions": [MONTH], "measures": ["amount", "mean"]},
    "pie": {"dimensions": ["kind"], "measures": ["entries"], "top": {"dimension": "kind", "count": 2}},
    "pie negative": {"dimensions": ["kind"], "measures": ["amount"]},
    "scatter": {"dimensions": ["shop", "side"], "measures": ["amount", "latest"]},
    "heatmap": {"dimensions": [MONTH, "kind"], "measures": ["amount"]},
    "funnel": {"dimensions": ["side"], "measures": ["amount"]},
    "table": {"dimensions": ["shop"], "measures": ["amount"], "totals": True},
    "pivot": {"dimensions": ["kind", "side"], "measures": ["amount"], "totals": True},
    "line crowded": {"dimensions": [MONTH, "shop"], "measures": ["amount"]},
    "area empty": {
        "dimensions": [MONTH],
        "measures": ["amount"],
        "criteria": [IN_MAY | {"values": [None, "2000-01-01"]}],
    },
    "text": {"text": f"# Notes\n{MARKUP}\n\n- one\n- two"},
}


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("gallery")) as site:
        site.dataset("t", ENTRIES)
        measures = {
            "amount": "sum(t.amount)",
            "huge": {"sql": "sum(t.huge)", "format": {"style": "compact"}},
            "entries": {"sql": "count(*)", "label": MARKUP},
            "mean": "avg(t.amount)",
            "latest": "max(t.n)",
        }
        site.model("m", "t", ["t.day", "t.kind", "t.side", "t.shop"], measures, time="day")
        tiles = [{"chart": label.split()[0], "label": label, **keys} for label, keys in TILES.items()]
        site.dashboard("all", "m", tiles, label=MARKUP)
        site.start(accelerated=False)
        yield site


def labels(page, title):
    return tile(page, title).locator("[data-plot] text")


def test_every_type_is_drawn_and_markup_stays_text(gallery, page):
    open_as(page, gallery, "dashboards/all")
    wait_for_tiles(page)
    for title in ("line", "area", "bar", "stacked", "combined", "pie", "scatter", "heatmap", "funnel"):
        expect(
            tile(page, title).locator("[data-plot] path[fill^=var], [data-plot] path[stroke^='var(--series']")
        ).not_to_have_count(0)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(tile(page, "number")).to_contain_text("-10.3% vs 1 month before")
    for title in ("number remarks", "pie narrow"):
        assert tile(page, title).evaluate(CUT_OFF) == []
    expect(button(tile(page, "line"), MARKUP)).to_be_visible()
    expect(labels(page, "area").filter(has_text="Mar 2025")).to_have_count(1)
    expect(labels(page, "bar").filter(has_text="<img")).to_have_count(1)
    expect(labels(page, "bar").filter(has_text="(no value)")).to_have_count(1)
    expect(labels(page, "bar many").filter(has_text="Shop")).to_have_count(120)
    expect(tile(page, "pie")).to_contain_text("Other60")
    expect(labels(page, "pie negative").filter(has_text="-1,800.00")).to_have_count(1)
    expect(tile(page, "line crowded")).to_contain_text("too many series")
    expect(tile(page, "area empty")).to_contain_text("No data matches")
    expect(tile(page, "text").get_by_role("listitem")).to_have_text(["one", "two"])
    expect(tile(page, "text")).to_contain_text(MARKUP)

    table = tile(page, "table")
    expect(table).to_contain_text("The first 100 of 120 rows")
    button(table, "Show more").click()
    expect(table.locator("tbody tr")).to_have_count(120)
    expect(table.locator("tfoot td")).to_have_text(["Total", "14,220.00"])
    assert_accessible(page)
    assert_fits_a_phone(page)
    assert tile(page, "number remarks").evaluate(CUT_OFF) == []


def test_exact_values_are_read_by_mouse_keys_and_finger(gallery, new_page):
    page = new_page(has_touch=True)
    open_as(page, gallery, "dashboards/all")
    chart, tooltip = tile(page, "bar exact"), page.get_by_role("tooltip")
    page.mouse.move(*point_over(chart, "a"))
    expect(tooltip).to_contain_text("123,456,789,012,345,678.91")
    page.mouse.move(0, 0)
    expect(tooltip).to_be_hidden()

    area = tile(page, "area")
    area.get_by_role("application", name="Area chart: amount by day").press("End")
    for key in ["ArrowLeft"] * 3:
        page.keyboard.press(key)
    expect(area.locator("[aria-live]")).to_contain_text("Feb 2025; amount 2,")
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()

    button(chart, "Show as a table").press("Enter")
    expect(chart.get_by_role("row").nth(1)).to_have_text("a123,456,789,012,345,678.91")
    button(chart, "Show as a table").press("Enter")

    page.touchscreen.tap(*point_over(chart, "b"))
    expect(tooltip).to_contain_text("Tap again to filter")
    page.touchscreen.tap(*point_over(chart, "b"))
    expect(page.get_by_role("group", name="Picked on charts")).to_have_text("side: b")


def test_a_click_on_any_kind_of_mark_picks_its_values(gallery, page):
    def centre_of(mark):
        mark.scroll_into_view_if_needed()
        box = mark.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def marks(title, colour):
        return tile(page, title).locator(f"[data-plot] path[fill='var(--series-{colour})']")

    open_as(page, gallery, "dashboards/all")
    picks = page.get_by_role("group", name="Picked on charts")
    for mark, picked in (
        (marks("pie", 1), f"kind: {MARKUP}"),
        (marks("bar", 1).nth(3), "kind: (no value)"),
        (marks("stacked", 3).nth(1), "side: bkind: Losses"),
        (marks("funnel", 1).first, "side: c"),
        (labels(page, "heatmap").filter(has_text="-408.00"), "day: May 2025kind: Losses"),
        (marks("scatter", 3).last, "shop: Shop 119side: c"),
    ):
        wait_for_tiles(page)
        page.mouse.click(*centre_of(mark))
        expect(picks).to_have_text(picked)
        button(page, "Reset").click()
        expect(picks).to_be_hidden()
        page.reload()  # A redraw keeps the marks that stay, so their order in the page changes.

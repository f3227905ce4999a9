"""Finding a dashboard's tiles, and the marks on them."""

from playwright.sync_api import expect


def wait_for_tiles(page):
    expect(page.locator("[data-tiles]")).to_have_attribute("aria-busy", "false")


def tile(page, title):
    return page.get_by_role("region", name=title, exact=True)


def point_over(chart, label, rise=40):
    """A point of the window that is above this label of the chart's axis."""
    name = chart.locator("svg text").get_by_text(label, exact=True)
    name.scroll_into_view_if_needed()
    # The page hears of a scroll in its next frame, and then hides any tooltip.
    chart.evaluate("() => new Promise(requestAnimationFrame)")
    box = name.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] - rise


def drag(page, chart, first, last):
    page.mouse.move(*point_over(chart, first))
    page.mouse.down()
    page.mouse.move(*point_over(chart, last), steps=3)
    page.mouse.up()

"""Building a dashboard with no code."""

import json
import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.builder import TILES, Builder, define_board, drag, serve_board
from tests.support.resources import Resource
from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, open_as

UPLOAD = """day,region,channel,amount
2024-03-05,East,Web,100.00
2025-03-05,East,Web,110.25
2025-03-06,East,Shop,39.50
2025-03-07,East,Shop,0.25
2025-04-01,West,"{}",7000.50
""".format(MARKUP.replace('"', '""'))


def places(document):
    return [[int(tile["layout"][key]) for key in "xywh"] for tile in document["tiles"]]


def test_upload_build_publish_view_as_a_restricted_user_and_roll_back(site, new_page):
    site.settings()
    admin = site.start(accelerated=False)
    page, reader = new_page(), new_page()
    builder = Builder(page)
    open_as(page, site, role="editor", attributes=["regions=East", "regions=West"], user="ann")
    page.locator("input[type=file]").set_input_files(
        {"name": "sales.csv", "mimeType": "text/csv", "buffer": UPLOAD.encode()}
    )
    page.wait_for_url("**/dashboards/sales")
    dataset = Resource(admin, "dataset", "upload_sales")
    dataset.publish(dataset.get()["document"] | {"access": {"rows": "region in user.regions"}})

    page.goto(page.url.split("#")[0] + "#/new/dashboard")
    page.get_by_label("Title").fill("Sales")
    expect(page.get_by_label("Name in links")).to_have_value("sales_2")
    page.get_by_label("Title").fill(f"Review {MARKUP}")
    page.get_by_label("Name in links").fill("review")
    builder.button("Create").click()
    expect(builder.button("Publish")).to_be_disabled()
    assert_accessible(page)

    amount = builder.field("amount").first
    spare = page.get_by_text(re.compile("Drag a field here|Drop a field here"))
    drag(page, amount, spare)
    builder.title.fill("Total")
    expect(builder.tile("Total")).to_contain_text("7,250.50")
    builder.settings.get_by_role("button", expanded=False, name="amount").first.click()
    builder.settings.get_by_label("Prefix").fill("¥")
    builder.button("Comparison").click()
    builder.button("Filter to the year to date").click()
    expect(builder.tile("Total")).to_contain_text("¥7,150.50")

    drag(page, builder.field("channel"), spare)
    builder.title.fill("Channels")
    drag(page, amount, builder.tile("Channels"))
    expect(builder.button("Bar")).to_have_attribute("aria-pressed", "true")
    builder.button("Heat map").hover(force=True)
    expect(builder.settings).to_contain_text("Heat map: Needs 2 dimensions.")
    builder.button("Table").click()
    drag(page, builder.field("region"), builder.settings.get_by_role("group", name="Dimensions"))
    expect(builder.tile("Channels")).to_contain_text(MARKUP)
    drag(page, builder.field("region"), page.get_by_role("group", name="Shared filters"))
    expect(builder.button("region: All")).to_be_visible()
    assert_accessible(page)

    open_as(reader, site, "dashboards/review", role="viewer", attributes=["regions=East"])
    expect(reader.get_by_text("There is no such dashboard")).to_be_visible()
    builder.publish("First")
    expect(page.get_by_role("link", name="Open published")).to_have_attribute("href", "#/dashboards/review")
    reader.reload()
    expect(reader.get_by_role("region", name="Total")).to_contain_text("¥150.00")
    expect(reader.get_by_role("region", name="Total")).to_contain_text("50%")
    expect(reader.get_by_role("region", name="Channels")).to_contain_text("Shop")
    expect(reader.get_by_role("region", name="Channels")).not_to_contain_text("West")

    builder.tile("Total").get_by_role("button", name="Delete the tile").click()
    builder.button("Publish").click()
    expect(builder.dialog.get_by_role("listitem")).to_contain_text(["RemovedTile 1 (Total)"])
    builder.dialog.get_by_label("Note").fill(MARKUP)
    builder.confirm("Publish")
    reader.reload()
    expect(reader.get_by_role("region", name="Channels")).to_be_visible()
    expect(reader.get_by_role("region", name="Total")).to_be_hidden()

    builder.choose("History")
    expect(builder.dialog.get_by_role("button", name="Version 2")).to_contain_text(f"{MARKUP}ann")
    builder.dialog.get_by_role("button", name="Version 1").click()
    builder.button("View").click()
    expect(builder.dialog).to_contain_text("¥7,150.50")
    assert_accessible(page)
    builder.button("Roll back to version 1").click()
    builder.confirm("Roll back")
    builder.expect_state("Published, version 3")
    expect(builder.tile("Total")).to_be_visible()
    reader.reload()
    expect(reader.get_by_role("region", name="Total")).to_contain_text("¥150.00")
    assert_fits_a_phone(page)


def test_tiles_are_arranged_and_set_by_mouse_and_keys_and_previewed(site, page):
    board = serve_board(site, filters=["channel"])
    builder = Builder.open(page, site)

    def drafted():
        builder.expect_state("Draft saved")
        return board.get("/draft")["document"]

    builder.handle("All").press("Shift+ArrowLeft")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    assert places(drafted()) == [[1, 7, 11, 3], [0, 0, 12, 7]]
    column = builder.tile("Regions").bounding_box()["width"] / 12
    corner = builder.canvas.locator(".react-resizable-handle").nth(1)
    drag(page, corner, corner, by=(-6 * column, -2 * 52))
    drag(page, builder.handle("Regions"), builder.handle("Regions"), by=(3 * column, 0))
    assert places(drafted()) == [[1, 5, 11, 3], [3, 0, 6, 5]]
    page.keyboard.press("Control+Z")
    assert places(drafted())[1] == [0, 0, 6, 5]

    builder.handle("Regions").press("Enter")
    expect(builder.title).to_be_focused()
    builder.settings.get_by_label("Keep the top few").check()
    builder.settings.get_by_label("How many").fill("many")
    expect(builder.settings).to_contain_text("A whole number from 1 to 10,000.")
    builder.settings.get_by_label("How many").fill("2")
    builder.settings.get_by_label("Show totals").check()
    builder.settings.get_by_role("button", name=f"Sales {MARKUP}", exact=True).click()
    builder.button("Share of total").click()
    expect(builder.tile("Regions")).to_contain_text("Other")
    expect(builder.tile("Regions")).to_contain_text("92.4%")

    box = builder.tile("Regions").bounding_box()
    drag(page, builder.field("Sales"), builder.tile("Regions"), by=(box["width"] * 1.4, -box["height"] / 4))
    expect(builder.tile(f"Sales {MARKUP}")).to_contain_text("4,330")
    assert places(drafted())[2] == [8, 0, 4, 3]
    builder.tile(f"Sales {MARKUP}").click()
    page.keyboard.press("Delete")

    builder.button("Add text").click()
    expect(builder.settings.get_by_role("textbox", name="Text")).to_be_focused()
    page.keyboard.insert_text(MARKUP)
    expect(builder.tile("Text")).to_contain_text(MARKUP)
    builder.tile("Text").get_by_role("button", name="Duplicate the tile").click()
    assert [tile.get("text") for tile in drafted()["tiles"]] == [None, None, MARKUP, MARKUP]

    builder.button("channel: All").click()
    page.get_by_role("checkbox", name="Web").check()
    page.keyboard.press("Escape")
    expect(builder.tile("All")).to_contain_text("310")
    builder.button("Preview").click()
    expect(builder.canvas).to_be_hidden()
    total = page.get_by_role("region", name="All", exact=True)
    expect(total).to_contain_text("310")
    page.get_by_role("region", name="Regions").get_by_text("West").click()
    expect(total).to_contain_text("300")
    builder.button("Build").click()
    expect(builder.tile("All")).to_contain_text("310")
    assert board.get()["version"] == 1

    seed = quote(json.dumps({"label": "Board", "model": "m", "tiles": TILES}))
    page.goto(page.url.split("#")[0] + f"#/new/dashboard?seed={seed}")
    expect(page.get_by_label("Name in links")).to_have_value("board_2")
    page.get_by_label("Name in links").fill("board")
    expect(builder.button("Create")).to_be_disabled()
    page.get_by_label("Name in links").fill("看板")
    builder.button("Create").click()
    expect(builder.tile("All")).to_contain_text("4,330")


def test_a_dimension_of_too_many_values_offers_the_largest(site, page):
    site.dataset("t", "select 'Customer ' || n as customer, n from range(100001) t(n)")
    measures = [{"name": "sales", "sql": "sum(n)"}]
    site.define(
        {"kind": "model", "name": "m", "from": "t", "dimensions": ["t.customer"], "measures": measures}
    )
    define_board(site, tiles=TILES[:1])
    site.start(accelerated=False)
    builder = Builder.open(page, site)
    drag(page, builder.field("customer"), builder.tile("All"))
    builder.button("Show the first 20").click()
    builder.button("Table").click()
    expect(builder.tile("All").get_by_role("row").nth(1)).to_contain_text("Customer 100000")

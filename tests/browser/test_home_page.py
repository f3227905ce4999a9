"""The home page: a first upload, search, favourites, recent items and drafts."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from bench.driver import run
from tests.support.people import PASSWORD
from tests.support.resources import Resource
from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, open_as

SALES = "day,region,amount\n03/04/2024,East,1.10\n05/06/2024,West,2.20\n05/06/2024,East,3.30\n"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def choose(page, name, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def links_in(page, section):
    return page.get_by_role("region", name=section).get_by_role("link")


def go_home(page):
    page.get_by_role("link", name="Home", exact=True).click()


def test_the_first_admins_first_file_ends_on_its_dashboard(site, page, new_page):
    site.start(accelerated=False)
    viewer = new_page()
    open_as(viewer, site, role="viewer", user="ann")
    expect(viewer.get_by_text("Nothing has been shared with you yet")).to_be_visible()

    page.goto(run("user", site.folder, "--url", site.server.url).strip())
    page.get_by_label("Your name").fill("boss")
    for box in page.locator("input[type=password]").all():
        box.fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    assert_accessible(page)
    choose(page, "<b>broken.csv", SALES + "1,2,3,4\n")
    expect(page.get_by_role("alert")).to_contain_text("<b>broken.csv, line 5")
    page.get_by_role("button", name="Choose another file").click()
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    page.evaluate(DROP, ["销售.csv", SALES])
    page.get_by_label("Day first").check()
    assert_accessible(page)
    page.get_by_role("button", name="Continue").click()
    expect(page).to_have_url(re.compile(f"#/dashboards/{quote('销售')}$"))
    expect(page.locator("[data-tiles]")).to_contain_text("6.60")
    viewer.reload()
    expect(links_in(viewer, "Dashboards")).to_have_text(["销售"])
    links_in(viewer, "Reports").click()
    expect(viewer.get_by_role("row").nth(1)).to_contain_text("2024-04-03East1.10")

    go_home(page)
    page.get_by_role("button", name="Upload a file").click()
    choose(page, "销售.csv", "k,n\na,1\nb,n/a\nend,of,file\n")
    expect(page.get_by_role("textbox", name="This name is taken")).to_have_value("销售_2")
    page.keyboard.press("Enter")
    page.get_by_text("Say how to read it").click()
    page.get_by_label("Rows to leave out at the end").fill("1")
    assert_fits_a_phone(page)
    page.get_by_role("button", name="Try again").click()
    page.get_by_label("Yes, read n/a as empty").check()
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("_2$"))
    assert site.user().page("销售_2")["rows"] == [["a", 1], ["b", None]]


def test_things_are_found_starred_and_remembered_in_another_browser(site, page, new_page):
    site.dataset("t", {"id": [1]})
    labels = {"ledger": "General ledger", "loans": "贷款 ledger", "odd": MARKUP}
    site.define(*({"kind": "report", "name": n, "label": label, "from": "t"} for n, label in labels.items()))
    Resource(site.start(accelerated=False), "report", "idea").save({"label": "An idea", "from": "t"}).ok()
    open_as(page, site, role="viewer")
    expect(links_in(page, "Reports")).to_have_count(3)
    expect(page.get_by_role("button", name="Upload a file")).to_be_hidden()
    page.get_by_role("button", name=f"Favourite: {MARKUP}").click()
    expect(links_in(page, "Favourites")).to_have_text([MARKUP])

    page.keyboard.press("/")
    page.keyboard.type("LEDG")
    page.reload()
    expect(links_in(page, "2 results")).to_have_text(["General ledger", "贷款 ledger"])
    for key in ("/", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("#/reports/loans$"))
    with page.expect_response("**/me/favourites/**"):
        page.get_by_role("button", name="Favourite", exact=True).click()

    other = new_page()
    open_as(other, site, role="editor")
    expect(links_in(other, "Favourites")).to_have_text(["贷款 ledger", MARKUP])
    expect(links_in(other, "Recently opened")).to_have_text(["贷款 ledger"])
    expect(links_in(other, "Drafts")).to_have_attribute("href", "#/edit/report/idea")
    assert_accessible(other)
    assert_fits_a_phone(other)
    other.get_by_role("button", name="Clear recent items").click()
    expect(links_in(other, "Recently opened")).to_have_count(0)

    down = {"error": {"code": "unavailable", "message": "the catalog is down"}}
    other.route(re.compile("/me/bookmarks|/resources$"), lambda route: route.fulfill(status=503, json=down))
    other.reload()
    expect(other.get_by_text("cannot be read just now")).to_be_visible()
    expect(links_in(other, "Reports")).to_have_count(3)

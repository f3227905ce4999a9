"""Links that were written by hand, or damaged on their way."""

from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.ui import open_as

CARD = 401501121320267725


def test_a_link_keeps_every_digit_and_back_leaves_a_damaged_one(site, page):
    site.listing({"card": [CARD, CARD - 25]})
    site.start(accelerated=False)
    criteria = quote(f'[{{"fieldId": "t.card", "operator": "eq", "values": [{CARD}]}}]')
    open_as(page, site, f"reports/r?criteria={criteria}")
    expect(page.get_by_role("gridcell")).to_have_text([str(CARD)])
    page.goto(page.url[:-10])
    expect(page.get_by_role("alert")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("gridcell")).to_have_text([str(CARD)])


def test_a_link_cannot_put_other_yaml_in_a_documents_place(site, page):
    site.listing({"card": [CARD]})
    site.start(accelerated=False)
    open_as(page, site, "edit/report/r?yaml=" + quote('"{from: t, where: planted}"'))
    expect(page.get_by_role("textbox", name="YAML")).to_contain_text("t.card")

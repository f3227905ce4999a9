"""The dashboard builder's page, as an editor uses it."""

from playwright.sync_api import expect

from tests.support.resources import Resource
from tests.support.ui import MARKUP, open_as

SALES = {
    "region": ["East", "East", "West", MARKUP],
    "channel": ["Web", "Shop", "Web", "Shop"],
    "amount": [10, 20, 300, 4000],
}
TILES = [
    {"chart": "number", "label": "All", "measures": ["sales"]},
    {"chart": "table", "label": "Regions", "dimensions": ["region"], "measures": ["sales"]},
]


def define_board(site, **keys):
    site.define({"kind": "dashboard", "name": "board", "label": "Board", "model": "m", "tiles": TILES} | keys)


def serve_board(site, **keys):
    """Serves the dashboard `board` from a file, and returns it as an admin sees it."""
    site.dataset("t", SALES)
    measures = [{"name": "sales", "label": f"Sales {MARKUP}", "sql": "sum(t.amount)"}]
    model = {"kind": "model", "name": "m", "from": "t", "dimensions": ["t.region", "t.channel"]}
    site.define(model | {"measures": measures})
    define_board(site, **keys)
    board = Resource(site.start(accelerated=False), "dashboard", "board")
    board.await_state(version=1)
    return board


def drag(page, source, target, by=(0, 0)):
    """With the mouse, from the middle of one element to that of another, and then so many pixels on."""
    source.hover()
    box = target.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + by[0], box["y"] + box["height"] / 2 + by[1], steps=8)
    page.mouse.up()
    # The click that a drag's end causes is swallowed, and with it any other for a moment.
    page.wait_for_function(
        """() => {
            let arrives = false;
            document.head.addEventListener("click", () => (arrives = true), {once: true});
            document.head.click();
            return arrives;
        }"""
    )


class Builder:
    def __init__(self, page):
        self.page = page
        self.canvas = page.get_by_role("region", name="Canvas")
        self.settings = page.get_by_role("region", name="Settings")
        self.dialog = page.get_by_role("dialog").last
        self.title = self.settings.get_by_label("Title", exact=True)

    @classmethod
    def open(cls, page, site, user="tester", role="editor"):
        open_as(page, site, "edit/dashboard/board", role=role, user=user)
        expect(cls(page).canvas).to_be_visible()
        return cls(page)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_role("region", name="Fields").get_by_role("button", name=name)

    def tile(self, title):
        return self.canvas.get_by_role("group", name=title, exact=True).first

    def handle(self, title):
        return self.button(f"Select, move or resize {title}")

    def expect_state(self, text):
        expect(self.page.get_by_role("status").filter(has_text=text)).to_be_visible()

    def choose(self, item):
        self.button("History and more").click()
        self.page.get_by_role("group", name="History and more").get_by_text(item, exact=True).click()

    def confirm(self, action):
        form = self.page.locator("dialog form").last
        form.get_by_role("button", name=action, exact=True).click()
        expect(form).to_be_hidden()

    def publish(self, note):
        self.button("Publish").click()
        self.dialog.get_by_label("Note").fill(note)
        self.confirm("Publish")

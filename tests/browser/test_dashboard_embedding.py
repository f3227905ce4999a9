"""A dashboard and a report in a frame of another origin's page."""

import contextlib
import functools
import http.server
import threading

import pytest
from playwright.sync_api import expect

from bench.driver import criterion, run, wait_for
from tests.support import small_bank
from tests.support.charts import tile
from tests.support.ui import button, open_as

PORTAL = """<!doctype html><iframe title=Figures width=1000 height=700></iframe>
<script>asked = 0; onmessage = ({data}) => { asked += data.type === "reckoner:token-needed" }</script>"""
TILES = [
    {"chart": "number", "label": "Total", "measures": ["turnover"]},
    {"chart": "pie", "label": "Channels", "dimensions": ["channel"], "measures": ["turnover"]},
]


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def portal(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("portal")
    (folder / "index.html").write_text(PORTAL)
    with serving(folder) as origin:
        small_bank.define(site)
        site.dashboard("d", "activity", TILES, filters=["product"])
        site.report("r", "transactions", ["transactions.txn_id", "transactions.channel"])
        site.settings(cors={"origins": [origin]})
        site.start(accelerated=False)
        yield origin


def embed_token(site, **keys):
    return site.user("admin").post("/embed-tokens", keys).ok().json()["token"]


def show(page, site, place):
    page.locator("iframe").evaluate("(e, src) => e.src = src", f"{site.server.url}/ui/embed.html#/{place}")
    return page.frame_locator("iframe")


def test_a_portal_shows_a_dashboard_and_renews_its_token(site, portal, page):
    def token_for(region):
        return embed_token(site, dashboard="d", user=region, attributes={"regions": [region]})

    page.goto(portal)
    east = token_for("East")
    frame = show(page, site, f"dashboards/d?token={east}&theme=dark")
    expect(tile(frame, "Total")).to_have_text("Total57")
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.frames[1].evaluate("[location.hash, localStorage.length]") == ["#/dashboards/d", 0]
    button(frame, "product: All").click()
    frame.get_by_role("checkbox", name="current").check()
    expect(tile(frame, "Total")).to_have_text("Total25")
    page.keyboard.press("Escape")
    frame.get_by_role("button", name="atm").click()
    expect(tile(frame, "Total")).to_have_text("Total16")
    expect(button(frame, "Export")).to_have_count(0)

    run("token", site.folder, "--revoke", east)
    wait_for(lambda: site.holder_of(east).get("/dashboards/d").status == 401, "the token to be refused")
    button(frame, "Refresh").click()
    page.wait_for_function("asked === 1")
    expect(frame.get_by_text("This view needs a new token")).to_be_visible()
    expect(frame.locator("[data-chart]")).to_have_count(0)
    message = {"type": "reckoner:token", "token": token_for("West")}
    page.evaluate("([message, origin]) => frames[0].postMessage(message, origin)", [message, site.server.url])
    expect(tile(frame, "Total")).to_have_text("Total2")


def test_a_frame_never_uses_the_session_and_shows_a_report_by_its_token(site, portal, page):
    open_as(page, site)
    page.goto(portal)
    frame = show(page, site, "reports/r")
    expect(frame.get_by_text("This view needs a new token")).to_be_visible()
    page.wait_for_function("asked === 1")

    token = embed_token(site, report="r", criteria=[criterion("transactions.channel", "eq", "atm")])
    show(page, site, f"reports/r?token={token}&language=zh-CN")
    expect(frame.get_by_role("grid")).to_have_attribute("aria-rowcount", "4")
    expect(button(frame, "导出")).to_be_visible()

"""The overview in Chromium: how soon it is drawn, and drawn again after a click."""

import contextlib
import shutil
import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from bench.bank import Bank
from bench.dashboards import built_overview
from bench.driver import NO_CACHE, PATIENCE_SECONDS
from bench.figures import Table, at_most, duration

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
OPENINGS = 7
CLICKS = 15
CHARTS = 4
OPENING_SECONDS = 1.0
CLICK_SECONDS = 0.1

#: Notes the milliseconds from the navigation, or the last click, until the frame with new answers is painted.
STOPWATCH = """
window.laps = [];
let start = 0, isWaiting = true;
addEventListener("click", (event) => { start = event.timeStamp; }, true);
new MutationObserver(() => {
    const isDrawn = document.querySelector("[data-tiles][aria-busy=false]") !== null;
    if (isDrawn && isWaiting) {
        requestAnimationFrame(() => setTimeout(() => laps.push(performance.now() - start)));
    }
    isWaiting = !isDrawn;
}).observe(document, {subtree: true, childList: true, attributeFilter: ["aria-busy"]});
"""


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """The system's own, which can reach only this machine."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        raise RuntimeError("Chromium is missing: install it with your system's package manager")
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[loopback_only])


def measure(bank: Bank) -> Table:
    table = Table("The overview in Chromium, until it is painted", ["", "slowest", "median"])

    def add(name: str, laps: list[float], goal: float) -> None:
        median = statistics.median(laps)
        table.add(name, duration(max(laps)), duration(median), goal=at_most(median, goal, duration))

    project = built_overview(bank)
    with project.serve() as server, chromium() as browser:
        link = f"{server.url}/signin?token={project.token()}#/dashboards/overview"
        first, again = [], []
        for _ in range(OPENINGS):
            with _new_page(browser) as page:
                first.append(_opening(page, link))
                again.append(_opening(page, page.url))
        add("opening it, with nothing in the browser's cache", first, OPENING_SECONDS)
        add("opening it again", again, OPENING_SECONDS)
        with _new_page(browser) as page:
            _opening(page, link)
            page.set_extra_http_headers(NO_CACHE)
            page.get_by_role("button", name="region: All").click()
            add("a click in a filter, caches off", _clicks(page, page.get_by_role("checkbox")), CLICK_SECONDS)
            page.keyboard.press("Escape")
            slices = page.locator("[data-chart=pie] button")
            add("a click on a chart, caches off", _clicks(page, slices), CLICK_SECONDS)
    return table


@contextlib.contextmanager
def _new_page(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 1300}) as context:
        context.add_init_script(STOPWATCH)
        yield context.new_page()


def _lap(page: Page, number: int) -> float:
    page.wait_for_function("(n) => laps.length > n", arg=number, polling=250, timeout=PATIENCE_SECONDS * 1000)
    if page.locator("[data-chart] [data-plot] svg:has(path)").count() != CHARTS:
        raise RuntimeError(f"the overview has not drawn its {CHARTS} charts")
    return float(page.evaluate("(n) => laps[n]", number)) / 1000


def _opening(page: Page, link: str) -> float:
    page.goto("about:blank")
    page.goto(link, wait_until="commit")
    return _lap(page, 0)


def _clicks(page: Page, switches: Locator) -> list[float]:
    """Flips four switches in the order of a Gray code, so that no view comes twice."""
    done = page.evaluate("laps.length")
    laps = []
    for step in range(1, CLICKS + 1):
        switches.nth((step & -step).bit_length() - 1).click()
        laps.append(_lap(page, done + step - 1))
    return laps

import pytest
from playwright.sync_api import expect

from bench.browser import chromium
from bench.driver import PATIENCE_SECONDS

REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) => {
    reportError(new Error(`${event.violatedDirective} refused ${event.sample || event.blockedURI}`));
})"""


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Opens a browser of its own. A script's error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def opened(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1360, "height": 860}, **options}))
        contexts[-1].add_init_script(REPORT_VIOLATIONS)
        contexts[-1].on("weberror", lambda fault: errors.append(fault.error.stack or fault.error.message))
        return contexts[-1].new_page()

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()

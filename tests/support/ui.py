"""What tests of the web UI share."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
# If any of this became markup, its handler or image would breach the security policy, and fail the test.
MARKUP = '<img src=//x onerror="alert(1)"><b>{a|b}&amp;'


def open_as(page, site, place="", role="admin", attributes=(), user="tester"):
    """Signs in, and goes to a place such as `reports/ledger`."""
    page.goto(f"{site.server.url}/signin?token={site.token(role, attributes, user=user)}#/{place}")


def retype(editor, text):
    """For a code editor, which would not hear in time of the selection that `fill` makes."""
    editor.press("Control+a")
    editor.page.keyboard.insert_text(text)


def assert_accessible(page):
    """Checks the page as it is now, in both themes."""
    page.evaluate(AXE.read_text())
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        page.wait_for_selector(f"html[data-theme={theme}]")
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert {each["id"]: [node["html"] for node in each["nodes"]] for each in serious} == {}


def assert_fits_a_phone(page):
    """Leaves the window at a phone's width."""
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        "() => [document.body, document.querySelector('main')].every((e) => e.scrollWidth <= 390)"
    )


def button(within, name, exact=True):
    return within.get_by_role("button", name=name, exact=exact)

"""Drafts in the browser: nothing typed is lost, and nobody's work is written over unasked."""

from playwright.sync_api import expect

from bench.driver import wait_for
from tests.support.builder import TILES, Builder, define_board, serve_board
from tests.support.ui import MARKUP, assert_accessible, open_as


def drafted_label(board):
    return board.get("/draft")["document"]["label"] if board.revision() else None


def test_work_outlasts_undo_a_reload_a_lost_connection_and_leaving(site, page):
    board = serve_board(site)
    builder = Builder.open(page, site)
    builder.handle("All").click()
    expect(builder.tile("All")).to_contain_text("4,330")
    builder.expect_state("Published, version 1")
    page.get_by_role("link", name="Home").click()
    page.go_back()
    builder.button("Back to the dashboard's settings").click()
    assert not board.get()["hasDraft"]

    builder.title.press("End")
    builder.title.press_sequentially(" one")
    builder.expect_state("Draft saved")
    builder.button("Undo").click()
    expect(builder.title).to_have_value("Board")
    page.keyboard.press("Control+Shift+Z")
    expect(builder.title).to_have_value("Board one")

    page.route("**/draft", lambda route: route.abort() if route.request.method == "PUT" else route.fallback())
    builder.title.fill(MARKUP)
    builder.expect_state("Not saved")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.get_by_role("alert")).to_contain_text("only in this tab")
    page.unroute("**/draft")
    builder.expect_state("Draft saved")
    assert drafted_label(board) == MARKUP

    builder.title.fill("Left at once")
    page.get_by_role("link", name="Home").click()
    wait_for(lambda: drafted_label(board) == "Left at once", "the last change")
    page.go_back()
    builder.choose("Discard the draft")
    builder.confirm("Discard the draft")
    expect(builder.title).to_have_value("Board")
    assert not board.get()["hasDraft"]


def test_two_editors_choose_between_their_drafts_and_see_what_was_published_meanwhile(site, new_page):
    board = serve_board(site)
    ann, bob = (Builder.open(new_page(), site, user) for user in ("ann", "bob"))
    ann.title.fill("Ann's")
    ann.expect_state("Draft saved")
    bob.title.fill("Bob's")
    expect(bob.dialog).to_contain_text("ann saved it")
    expect(bob.dialog).to_contain_text("Ann's → Bob's")
    assert_accessible(bob.page)
    assert drafted_label(board) == "Ann's"
    bob.button("Keep mine").click()
    bob.expect_state("Draft saved")

    # Ann has changed nothing since, but what she would publish is no longer what she sees.
    ann.button("Publish").click()
    ann.button("Use theirs").click()
    expect(ann.title).to_have_value("Bob's")
    ann.publish("Agreed")
    assert board.get()["document"]["label"] == "Bob's"

    bob.title.fill("Bob's again")
    expect(bob.dialog).to_contain_text("published or discarded")
    bob.button("Keep mine").click()
    expect(bob.page.get_by_text("Version 2 has been published since")).to_be_visible()
    bob.button("Publish").click()
    expect(bob.dialog).to_contain_text("Bob's → Bob's again")
    bob.confirm("Publish over version 2")
    assert [each["author"] for each in board.get("/versions")["versions"][:2]] == ["bob", "ann"]


def test_a_faulty_draft_opens_and_an_admin_archives_and_settles(site, page):
    board = serve_board(site, access={"view": {"roles": ["editor"]}})
    faulty = [*TILES, {"chart": "bar", "label": "Lost", "measures": ["gone"]}]
    board.save(board.get()["document"] | {"tiles": faulty}).ok()
    builder = Builder.open(page, site, role="admin")
    expect(builder.tile("Lost").get_by_role("alert")).to_contain_text("gone")
    expect(builder.tile("All")).to_contain_text("4,330")
    builder.button("1 problem").click()
    builder.button("Tile 3 (Lost)").click()
    expect(builder.title).to_have_value("Lost")
    builder.field("Sales").click()
    builder.button("Remove gone").click()
    builder.publish("Mended")
    assert board.get()["document"]["access"] == {"view": {"roles": ["editor"]}}

    builder.choose("Archive")
    builder.confirm("Archive")
    assert board.get()["archived"]
    builder.button("Bring back").click()
    builder.confirm("Bring back")
    assert not board.get()["archived"]

    define_board(site, label="From the file")
    board.await_state(conflict=True)
    page.reload()
    builder.button("Settle").click()
    expect(builder.dialog).to_contain_text("Board → From the file")
    builder.button("Keep the file's").click()
    builder.confirm("Settle")
    expect(page.get_by_role("heading", level=1)).to_have_text("From the file")

    open_as(page, site, "edit/dashboard/absent")
    expect(page.get_by_role("alert")).to_contain_text('no dashboard named "absent"')

"""Favourites and recent items."""

import contextlib
import sqlite3
from urllib.parse import quote

from bench.driver import run
from tests.support.catalog import BACK_TO_FIRST_FORMAT
from tests.support.people import add_user, send, signed_in
from tests.support.resources import refusal


def reports(site, *names, **keys):
    site.define(*({"kind": "report", "name": name, "from": "t", **keys} for name in names))


def start(site, *names):
    site.dataset("t", {"id": [1]})
    reports(site, *names)
    site.start(accelerated=False)
    return site.holder_of(site.token("viewer", user="ann"))


def star(user, name, method="PUT"):
    return send(user, method, f"/me/favourites/report/{quote(name)}")


def visit(user, name):
    return user.post(f"/me/recent/report/{quote(name)}", None).ok().json()


def lists(user):
    answer = user.get("/me/bookmarks").ok().json()
    return [[item["name"] for item in answer[key]] for key in ("favourites", "recent")]


def test_they_are_one_users_own_the_latest_first_and_in_a_backup(site, tmp_path):
    ann = start(site, "a", "贷款 b")
    for name in ("a", "贷款 b", "a"):
        star(ann, name).ok()
        visit(ann, name)
    assert lists(site.holder_of(site.token("editor", user="Ann"))) == [["a", "贷款 b"]] * 2
    assert lists(site.holder_of(site.token("viewer", user="bob"))) == [[], []]

    run("backup", site.folder, tmp_path / "backup")
    star(ann, "a", "DELETE").ok()
    assert send(ann, "DELETE", "/me/recent").json() == {
        "favourites": [{"kind": "report", "name": "贷款 b"}],
        "recent": [],
    }
    run("restore", site.folder, tmp_path / "backup", "--replace")
    assert lists(ann) == [["a", "贷款 b"]] * 2
    assert "kind must be" in refusal(send(ann, "PUT", "/me/favourites/dataset/t"), 404)


def test_a_catalog_of_the_first_format_gains_them_and_keeps_the_rest(site):
    start(site, "a")
    add_user(site.user("admin"), "ann")
    site.stop()
    with contextlib.closing(sqlite3.connect(site.state / "catalog.sqlite")) as database:
        database.executescript(BACK_TO_FIRST_FORMAT)
    site.start(accelerated=False)
    ann = signed_in(site, "ann")
    star(ann, "a").ok()
    assert lists(ann) == [["a"], []]


def test_they_tell_nothing_of_what_the_user_may_not_view(site):
    ann = start(site, "a")
    star(ann, "a").ok()
    visit(ann, "a")
    assert lists(ann) == [["a"], ["a"]]
    reports(site, "a", access={"view": {"groups": ["audit"]}})
    assert lists(ann) == [[], []]
    assert refusal(star(ann, "a"), 404) == refusal(star(ann, "b"), 404).replace('"b"', '"a"')
    assert visit(ann, "a") == visit(ann, "b")
    reports(site, "a")
    assert lists(ann) == [["a"], ["a"]]


def test_both_lists_are_bounded(site):
    names = [f"r{n}" for n in range(201)]
    ann = start(site, *names)
    for name in names[:200]:
        star(ann, name).ok()
    for name in names[:35]:
        visit(ann, name)
    assert "200 favourites" in refusal(star(ann, "r200"), 409)
    assert lists(ann) == [names[199::-1], names[34:4:-1]]
    reports(site, *names[:1], *names[2:])
    assert len(star(ann, "r200").ok().json()["favourites"]) == 200


def test_a_new_user_does_not_inherit_those_of_a_removed_one(site):
    start(site, "a")
    admin = site.user("admin")
    add_user(admin, "bob")
    star(signed_in(site, "bob"), "a").ok()
    send(admin, "DELETE", "/users/bob").ok()
    add_user(admin, "bob")
    assert lists(signed_in(site, "bob")) == [[], []]


def test_a_visit_is_answered_while_the_catalog_is_locked(site):
    ann = start(site, "a")
    with contextlib.closing(sqlite3.connect(site.state / "catalog.sqlite")) as catalog:
        catalog.execute("begin immediate")
        assert visit(ann, "a") == {}
        assert ann.page("a")["rows"] == [[1]]

"""The life cycle on MySQL and PostgreSQL, with two servers on one catalog."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.driver import attempt, run, wait_for
from tests.services.support.databases import PASSWORD
from tests.services.support.relay import Relay
from tests.support.catalog import BACK_TO_FIRST_FORMAT
from tests.support.people import send
from tests.support.resources import BY_REGION, ROWS, Resource, ids, refusal, report
from tests.support.site import Site


def edit(site, where):
    site.define({"kind": "report", "name": "r", **report(where)})


def fill(site, catalog):
    site.settings(catalog=catalog)
    site.dataset("t", ROWS)
    edit(site, "t.id = 1")


@pytest.fixture
def other(tmp_path):
    with Site(tmp_path / "other") as empty:
        yield empty


@pytest.fixture
def admins(site, other, catalog):
    """One on each server. Both have the same files."""
    for each in (site, other):
        fill(each, catalog)
    return [each.start(accelerated=False) for each in (site, other)]


def test_the_life_cycle_goes_on_from_either_server(admins):
    name = "分行 😀 'q'"
    here, there = (Resource(admin, "report", name) for admin in admins)
    here.save(report("t.id = 2", label=name)).ok()
    refusal(there.save(report(), revision=0), 409)
    assert there.send("POST", "/preview").ok().json()["rows"] == [[2]]
    there.send("POST", "/publish", revision=1, note=name).ok()
    assert ids(there.user, name) == [2]
    here.user.await_page(name, "snapshot", rows=[[2]])

    here.publish(report("t.id = 3"))
    there.user.await_page(name, rows=[[3]])
    there.change("rollback", to=1).ok()
    here.user.await_page(name, rows=[[2]])
    assert here.get("/versions/1")["note"] == here.get()["label"] == name
    assert here.get("/compare?from=1&to=3")["differences"] == []

    here.change("archive").ok()
    there.user.await_error(name, 404)
    there.change("restore").ok()
    here.user.await_page(name, rows=[[2]])


def test_names_that_differ_in_case_or_spaces_are_different_resources(admins):
    names = ["q", "Q", "q "]
    for number, name in enumerate(names, 1):
        Resource(admins[0], "report", name).publish(report(f"t.id = {number}"))
    assert [ids(admins[0], name) for name in names] == [[1], [2], [3]]


def test_servers_with_different_files_do_not_fight(site, other, admins):
    here, there = (Resource(admin, "report", "r") for admin in admins)
    assert here.doors() == there.doors() == ["file"]
    edit(site, "t.id = 2")
    there.user.await_page("r", rows=[[2]])
    other.close()
    there = Resource(other.start(accelerated=False), "report", "r")
    assert (ids(there.user), there.doors()) == ([2], ["file"] * 2)

    here.publish(report("t.id = 3"))
    there.user.await_page("r", rows=[[3]])
    edit(other, "t.id = 2")
    assert (ids(there.user), there.get()["conflict"]) == ([3], False)

    for each in (site, other):
        edit(each, "true")
    assert (here.get()["conflict"], there.get()["conflict"]) == (True, True)
    here.settle("catalog").ok()
    assert (there.get()["conflict"], there.doors()) == (False, ["file", "file", "api"])


def test_two_sound_changes_cannot_together_break_a_resource(admins):
    for number in range(8):
        function = Resource(admins[0], "function", f"f{number}")
        caller = Resource(admins[1], "report", f"caller{number}")
        function.publish({"parameters": ["x"], "sql": "x"})
        function.save({"parameters": ["x", "y"], "sql": "x"}).ok()
        caller.save(report(f"f{number}(t.id) = 1")).ok()
        with ThreadPoolExecutor(2) as pool:
            racing = pool.map(lambda r: r.send("POST", "/publish", revision=r.revision()), (function, caller))
            assert [response.status for response in racing] in ([200, 400], [409, 200])


def test_viewing_and_starting_need_no_catalog(site, catalog):
    relay = site.enter_context(Relay([catalog["port"]]))
    fill(site, {**catalog, "port": relay.ports[0]})
    r = Resource(site.start(accelerated=False), "report", "r")
    east = site.user(regions=["East"])
    r.publish(report(access=BY_REGION))

    with relay.cut():
        assert (ids(r.user), ids(east)) == ([1, 2, 3], [1, 3])
        refusal(r.send("PUT", "/draft", revision=0, document=report()), 503)
        site.define({"kind": "report", "name": "meanwhile", **report("t.id = 2")})
        assert ids(east, "meanwhile") == [2]

        done = attempt("report", site.folder, "r", "--format", "json")
        assert json.loads(done.stdout)["totalRows"] == 3
        assert "warning" in done.stderr
        assert attempt("export", site.folder).returncode == 1
        with site.serve() as restarted:
            assert ids(restarted.client(east.token)) == [1, 3]
    meanwhile = Resource(r.user, "report", "meanwhile")
    wait_for(lambda: meanwhile.send("GET", "").json().get("version") == 1, "the edit to be recorded")


def test_a_folder_that_never_read_the_catalog_serves_only_admins(site, catalog):
    relay = site.enter_context(Relay([catalog["port"]]))
    fill(site, {**catalog, "port": relay.ports[0]})
    with relay.cut():
        admin, viewer = site.start(accelerated=False), site.user()
        assert ids(admin) == [1]
        assert "catalog" in refusal(viewer.ask("r", {}), 503)
    viewer.await_page("r", rows=[[1]])


def test_a_source_is_published_without_its_password(site, database, catalog, monkeypatch, tmp_path):
    monkeypatch.setenv("RECKONER_SHARED_DB", PASSWORD)
    site.settings(catalog=catalog)
    admin = site.start(accelerated=False)
    source = Resource(admin, "source", "db")
    refusal(source.save(database.source()), 400)
    source.publish(database.source(password="${RECKONER_SHARED_DB}"))
    Resource(admin, "dataset", "t").publish({"source": "db", "sql": "select 7 as id"})
    Resource(admin, "report", "r").publish(report())
    assert ids(admin) == [7]
    assert source.attempt(database.source(password="${RECKONER_SHARED_DB}", user="nobody")).status >= 400
    assert ids(admin) == [7]

    site.define(database.source("clear"))
    clear = Resource(admin, "source", "clear")
    clear.publish({**clear.get()["document"], "label": "From a file"})
    assert clear.send("POST", "/preview", version=2).ok().json()["reached"]
    run("export", site.folder)
    assert PASSWORD in (site.folder / "source-clear.yaml").read_text()
    run("backup", site.folder, tmp_path / "backup")
    assert PASSWORD not in (tmp_path / "backup").read_text()


def test_an_upload_needs_shared_storage_and_a_favourite_follows_its_user(site, other, admins, tmp_path):
    here, there = admins
    assert "must first make _uploads" in refusal(here.post("/uploads?fileName=u.csv", b"id\n7\n"), 409)
    (tmp_path / "volume/0123").mkdir(parents=True)
    (tmp_path / "volume/0123/.pending").touch()
    for each in (site, other):
        (each.folder / "_uploads").symlink_to(tmp_path / "volume")
    here.post("/uploads?fileName=u.csv", b"id\n7\n").ok()
    there.await_page("u", rows=[[7]])
    assert not (tmp_path / "volume/0123").exists()

    assert send(here, "PUT", "/me/favourites/report/u").ok().json() == there.get("/me/bookmarks").json()


def test_a_catalog_of_the_first_format_gains_favourites_and_keeps_the_rest(site, database, catalog):
    fill(site, catalog)
    Resource(site.start(accelerated=False), "report", "kept").publish(report())
    site.stop()
    database.execute(BACK_TO_FIRST_FORMAT, catalog["database"])
    starred = send(site.start(accelerated=False), "PUT", "/me/favourites/report/kept").ok().json()
    assert starred["favourites"] == [{"kind": "report", "name": "kept"}]

"""Files and the API lead to the same documents, and neither silently undoes the other."""

import json
import shutil

import pytest

from bench.driver import attempt, run, wait_for
from tests.support.resources import BY_REGION, ROWS, Resource, ids, refusal, report

REPORTS = """
    # Kept by the data team.
    kind: report
    name: first
    from:   t  # spaced out
    ---
    # The important one.
    kind: report
    name: r
    from: t
    columns: [t.id]  # only the key
    where: t.id = 1  # for now

    # The end.
    """
S3 = {
    "kind": "source",
    "name": "lake",
    "type": "s3",
    "accessKey": "${KEY_ID}",
}


def edit(site, where, **keys):
    site.define({"kind": "report", "name": "r", **report(where, **keys)})


def started(site):
    return Resource(site.start(accelerated=False), "report", "r")


def restarted(site):
    site.close()
    return started(site)


@pytest.fixture
def r(site):
    """At version 1, from a file."""
    site.dataset("t", ROWS)
    edit(site, "t.id = 1")
    resource = started(site)
    resource.await_state(version=1)
    return resource


def test_a_changed_file_is_a_version_once_it_works(site, r):
    edit(site, "t.id = 2")
    assert ids(r.user) == [2]
    assert r.get("/versions")["versions"][0]["author"] == "report-r.yaml"

    edit(site, "t.idd = 3")
    assert (ids(r.user), r.get()["version"], r.get()["conflict"]) == ([2], 2, False)
    edit(site, "t.id = 1")
    assert (ids(r.user), r.doors()) == ([1], ["file"] * 3)

    site.write(
        "report-r.yaml", "# The same.\nname: r\nkind: report\nwhere: t.id = 1\nfrom: t\ncolumns: [t.id]"
    )
    assert restarted(site).doors() == ["file"] * 3


def test_an_edit_that_is_undone_at_once_binds(site, r):
    for _ in range(20):
        for number in (2, 1):
            edit(site, f"t.id = {number}")
            assert ids(r.user) == [number]


def test_a_file_edit_makes_a_draft_stale(site, r):
    r.save(report("t.id = 3")).ok()
    edit(site, "t.id = 2")
    refusal(r.send("POST", "/publish", revision=1), 409)
    assert ids(r.user) == [2]


def test_an_unchanged_file_never_overrides_the_api(site, r):
    r.publish(report("t.id = 2"))
    edit(site, "t.id = 1")
    assert ids(r.user) == [2]
    site.close()
    (site.state / "files-seen.json").unlink()
    r = started(site)
    assert (ids(r.user), r.doors(), r.get()["conflict"]) == ([2], ["file", "api"], False)


@pytest.mark.parametrize("while_serving", [True, False])
def test_edits_through_both_doors_conflict(site, r, while_serving):
    r.publish(report("t.id > 1"))
    if not while_serving:
        site.close()
    edit(site, "t.id > 0", access=BY_REGION)
    r = r if while_serving else started(site)

    assert (ids(r.user), ids(site.user(regions=["East"]))) == ([2, 3], [3])
    assert r.get()["conflict"]
    assert "report-r.yaml:1: report" in site.problems()
    wait_for(lambda: "conflict" in [e["code"] for e in site.events("project_problem")], "the log to say so")
    assert {change["path"] for change in r.get("/compare?to=file")["differences"]} == {"where", "access"}
    refusal(r.attempt(report()), 409)
    refusal(Resource(site.user("editor"), "report", "r").send("POST", "/preview", document=report()), 409)


def test_in_a_conflict_both_policies_bind(site, r):
    r.publish(report(access={"rows": "t.id > 1 -- not the first"}))
    east = site.user(regions=["East"])
    edit(site, "true", access=BY_REGION)
    assert ids(east) == [3]
    site.write("report-r.yaml", "{ broken")
    assert ids(east) == [3]

    joins = [{"dataset": "t", "as": "u", "condition": "u.id = t.id"}]
    edit(site, "true", joins=joins, access={"rows": "u.region in user.regions"})
    assert (ids(east), ids(r.user)) == ([], [1, 2, 3])


def test_a_conflict_over_a_column_that_a_policy_reads_gives_no_rows(site, r):
    def zoned(sql):
        return {"columns": ["t.id", {"name": "zone", "sql": sql}], "access": {"rows": "zone in user.regions"}}

    r.publish(report(**zoned("'East'")))
    east = site.user(regions=["East"])
    edit(site, "t.id > 1", **zoned("'East'"))
    assert ids(east) == [1, 2, 3]
    edit(site, "true", **zoned("t.region"))
    assert (ids(east), ids(r.user)) == ([], [1, 2, 3])
    r.settle("file").ok()
    assert ids(east) == [1, 3]


def test_so_does_one_over_a_function_that_it_calls(site, r):
    site.function("zone_of", ["region"], "'East'")
    edit(site, "true", access={"rows": "zone_of(t.region) in user.regions"})
    site.report("other", "t", ["t.id"], access=BY_REGION)
    function, east = Resource(r.user, "function", "zone_of"), site.user(regions=["East"])
    function.publish({"parameters": ["region"], "sql": "'East'", "label": "Zone"})
    assert ids(east) == [1, 2, 3]
    site.function("zone_of", ["region"], "region")
    assert (ids(east), ids(east, "other")) == ([], [1, 3])
    assert 'report "r" gives users no rows' in site.problems()
    function.settle("file").ok()
    assert ids(east) == [1, 3]


def test_and_one_over_the_fields_of_its_dataset(site, r):
    site.dataset("t", {**ROWS, "home": ["West", "West", "East"]})
    edit(site, "true", access=BY_REGION)
    dataset, east = Resource(r.user, "dataset", "t"), site.user(regions=["East"])
    dataset.publish({"path": "t", "label": "Things"})
    assert ids(east) == [1, 3]
    site.dataset("t", fields=[{"name": "booked", "column": "region"}, {"name": "region", "column": "home"}])
    assert ids(east) == []
    dataset.settle("file").ok()
    assert ids(east) == [3]


def test_an_admin_settles_for_the_file(site, r):
    r.publish(report("t.id = 2"))
    edit(site, "t.idd = 3")
    seen = r.get()["fileEdit"]
    refusal(r.settle("file"), 400)
    edit(site, "t.id = 3")
    refusal(r.change("settle", keep="file", fileEdit=seen), 409)
    assert not r.settle("file").ok().json()["conflict"]
    assert ids(r.user) == [3]
    edit(site, "t.id = 1")
    assert (ids(r.user), r.doors()) == ([1], ["file", "api", "file", "file"])


def test_an_admin_settles_for_the_catalog(site, r):
    r.publish(report("t.id = 2"))
    edit(site, "t.id = 3")
    r.settle("catalog").ok()
    r = restarted(site)
    assert (ids(r.user), r.get()["conflict"]) == ([2], False)
    run("check", site.folder)
    edit(site, "t.id = 3", label="Still without the API's edit")
    assert (ids(r.user), r.get()["conflict"]) == ([2], True)


def test_a_new_file_conflicts_with_a_resource_from_the_api(site, r):
    other = Resource(r.user, "report", "other")
    other.publish(report("t.id = 2"))
    site.define({"kind": "report", "name": "other", **report()})
    assert (ids(r.user, "other"), other.get()["conflict"]) == ([2], True)


def test_a_removed_file_archives_unless_the_api_has_published_since(site, r):
    (site.folder / "report-r.yaml").unlink()
    assert r.user.ask("r", {}).status == 404
    r.await_state(archived=True)
    edit(site, "t.id = 1")
    assert (ids(r.user), r.get()["archived"]) == ([1], False)

    r.publish(report("t.id = 2"))
    (site.folder / "report-r.yaml").unlink()
    r = restarted(site)
    assert (ids(r.user), r.get()["conflict"]) == ([2], True)
    assert "removed from the files" in site.problems()
    assert attempt("export", site.folder).returncode == 1


@pytest.mark.parametrize(("keep", "status"), [("file", 404), ("catalog", 200)])
def test_an_admin_settles_a_removal(site, r, keep, status):
    r.publish(report("t.id = 2"))
    (site.folder / "report-r.yaml").unlink()
    assert not r.settle(keep).ok().json()["conflict"]
    assert restarted(site).user.ask("r", {}).status == status


def test_going_back_to_a_stricter_file_binds_in_a_folder_with_no_memory(site, r):
    for version, keys in ((2, {"access": BY_REGION}), (3, {})):
        edit(site, "true", **keys)
        r.await_state(version=version)
    site.close()
    (site.state / "files-seen.json").unlink()
    edit(site, "true", access=BY_REGION)
    r = started(site)
    assert (ids(site.user(regions=["West"])), r.get()["conflict"]) == ([2], True)
    assert r.settle("file").ok().json()["version"] == 4


def test_a_file_does_not_bring_back_what_the_api_archived(site, r):
    r.change("archive").ok()
    r = restarted(site)
    assert r.user.ask("r", {}).status == 404
    edit(site, "t.id = 2")
    assert (r.user.ask("r", {}).status, r.get()["conflict"]) == (404, True)
    run("export", site.folder, "--force")
    assert not (site.folder / "report-r.yaml").exists()


def test_commands_publish_nothing(site, r):
    site.close()
    edit(site, "t.id = 2")
    assert json.loads(run("report", site.folder, "r", "--format", "json"))["rows"] == [[2]]
    run("check", site.folder)
    edit(site, "t.id = 1")
    assert started(site).doors() == ["file"]


def test_a_lost_catalog_is_filled_from_the_files(site, r):
    site.close()
    for file in site.state.glob("catalog.sqlite*"):
        file.unlink()
    r = started(site)
    assert (ids(r.user), r.doors()) == ([1], ["file"])


def test_an_older_catalog_does_not_undo_a_file(site, r, tmp_path):
    site.close()
    shutil.copytree(site.state, tmp_path / "older")
    edit(site, "t.id = 2")
    started(site).await_state(version=2)
    site.close()
    for file in site.state.glob("catalog.sqlite*"):
        file.unlink()
    for file in (tmp_path / "older").glob("catalog.sqlite*"):
        shutil.copy(file, site.state)
    assert ids(started(site).user) == [2]


def test_export_changes_only_what_differs(site):
    site.dataset("t", ROWS)
    file = site.write("reports.yaml", REPORTS)
    file.chmod(0o640)
    before = file.read_text()
    r = started(site)
    r.publish(report("t.id = 2", label="no"))
    Resource(r.user, "report", "007").publish(report())
    states = r.user.get("/resources").json()["resources"]

    assert run("export", site.folder).splitlines() == ["added report-007.yaml", "changed reports.yaml"]
    assert file.read_text() == before.replace("t.id = 1  # for now\n", 't.id = 2  # for now\nlabel: "no"\n')
    assert file.stat().st_mode & 0o777 == 0o640
    after = r.user.get("/resources").json()["resources"]
    assert [(s["version"], s["fileEdit"]) for s in after] == [(s["version"], None) for s in states]
    assert run("export", site.folder) == ""


@pytest.mark.parametrize("while_serving", [True, False])
def test_after_an_export_the_file_is_a_door_again(site, r, while_serving):
    r.publish(report("t.id = 2"))
    if not while_serving:
        site.close()
    run("export", site.folder)
    edit(site, "t.id = 3")
    r = r if while_serving else started(site)
    assert (ids(r.user), r.doors()) == ([3], ["file", "api", "file"])


@pytest.mark.parametrize("is_conflict", [True, False])
def test_export_does_not_overwrite_an_edit_unless_forced(site, r, is_conflict):
    if is_conflict:
        r.publish(report("t.id = 1", label="Through the API"))
    edit(site, "t.idd = 3")
    refused = attempt("export", site.folder)
    assert refused.returncode == 1
    assert "report-r.yaml:1" in refused.stderr
    assert "t.idd" in (site.folder / "report-r.yaml").read_text()
    run("export", site.folder, "--force")
    assert (ids(r.user), r.get()["fileEdit"]) == ([1], None)


def test_export_to_a_folder_makes_a_working_project(site, r, tmp_path):
    r.publish(report("t.id = 2"))
    copy = tmp_path / "copy"
    run("export", site.folder, "--to", copy)
    shutil.copytree(site.folder / "t", copy / "t")
    assert json.loads(run("report", copy, "r", "--format", "json"))["rows"] == [[2]]
    r.publish(report("t.id = 3"))
    assert "--force" in attempt("export", site.folder, "--to", copy).stderr
    assert run("export", site.folder, "--to", copy, "--force") == "changed report-r.yaml\n"


def test_a_secret_in_a_file_stays_there(site, tmp_path, monkeypatch, dead_address):
    source = {**S3, "endpoint": f"http://{dead_address}"}
    monkeypatch.setenv("KEY_ID", "id-from-the-environment")
    site.define({**source, "secretKey": "written-in-clear"})
    lake = Resource(site.start(accelerated=False), "source", "lake")
    document = lake.get()["document"]
    assert document == {**source, "secretKey": "<withheld>"}
    assert lake.save({**document, "label": "Lake"}).ok().json()["problems"] == []
    refusal(lake.save({**document, "endpoint": f"https://{dead_address}"}), 403)

    run("export", site.folder, "--to", tmp_path / "copy")
    assert "write it as ${NAME}" in attempt("check", tmp_path / "copy").stderr
    for file in (*site.state.rglob("*"), *(tmp_path / "copy").iterdir()):
        content = file.read_bytes() if file.is_file() else b""
        assert b"written-in-clear" not in content
        assert b"id-from-the-environment" not in content


@pytest.mark.parametrize(
    ("kind", "document", "status"),
    [
        ("source", {"type": "mysql", "password": "hunter2"}, 400),
        ("source", {"type": "mysql", "pasword": "hunter2"}, 400),
        ("source", {"type": "mysql", "password": "hunter2${RECKONER_SHARED_X}"}, 400),
        ("source", {"type": "hdfs", "url": ["http://me:hunter2@127.0.0.1:1"]}, 400),
        ("source", {"type": "mysql", "password": "${HOME}"}, 403),
        ("source", {"type": "mysql", "host": "${RECKONER_SHARED_X}"}, 403),
        ("dataset", {"path": "${HOME}"}, 403),
        ("dataset", {"path": "${RECKONER_SHARED_X}"}, 403),
    ],
)
def test_the_api_takes_no_secret_and_reads_none(site, monkeypatch, kind, document, status):
    monkeypatch.setenv("RECKONER_SHARED_X", "hunter2")
    resource = Resource(site.start(accelerated=False), kind, "x")
    for response in (resource.save(document), resource.send("POST", "/preview", document=document)):
        assert "hunter2" not in refusal(response, status)
    assert resource.send("GET", "").status == 404
    assert b"hunter2" not in resource.user.get("/audit").ok().body


def test_a_variable_that_a_file_named_may_stay(site, monkeypatch):
    monkeypatch.setenv("LAKE", str(site.folder))
    site.dataset("t", ROWS, path="${LAKE}/t")
    t = Resource(site.start(accelerated=False), "dataset", "t")
    t.publish({"path": "${LAKE}/t", "label": "Things"})
    assert t.get()["document"]["path"] == "${LAKE}/t"
    Resource(t.user, "report", "r").publish(report())
    assert ids(t.user) == [1, 2, 3]

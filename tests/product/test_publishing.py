"""Drafts, previews, publishing, versions and archiving, through the API."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.driver import run, wait_for
from tests.support.resources import BY_REGION, ROWS, Resource, ids, refusal, report

MODEL = {"from": "t", "dimensions": ["t.region"], "measures": [{"name": "n", "sql": "count(*)"}]}
BOARD = {"model": "m", "tiles": [{"chart": "number", "measures": ["n"]}]}


@pytest.fixture
def admin(site):
    site.dataset("t", ROWS)
    return site.start(accelerated=False)


@pytest.fixture
def editor(site, admin):
    return site.user("editor")


def test_publishing_a_document_leaves_the_draft_and_obeys_the_same_rules(site, admin, editor):
    theirs, mine = Resource(editor, "report", "r"), Resource(admin, "report", "r")
    theirs.send("POST", "/publish", version=0, document=report()).ok()
    draft = theirs.save(report("t.id > 2")).ok().json()
    guarded = report(access=BY_REGION)
    refusal(theirs.send("POST", "/publish", version=1, document=guarded), 403)
    assert "is at version 1" in refusal(mine.send("POST", "/publish", version=0, document=guarded), 409)
    assert "not both" in refusal(mine.send("POST", "/publish", version=1, revision=1, document=guarded), 400)
    assert "absent" in refusal(mine.send("POST", "/publish", version=1, document=report("absent")), 400)

    assert mine.send("POST", "/publish", version=1, document=guarded).ok().json()["version"] == 2
    assert ids(site.user(regions=["West"])) == [2]
    kept = mine.get("/draft")
    assert all(kept[key] == draft[key] for key in ("revision", "author", "baseVersion", "document"))
    assert theirs.send("POST", "/publish", revision=draft["revision"]).status in (403, 409)


def test_a_report_from_draft_to_archive(site, editor):
    viewer, r = site.user(), Resource(editor, "report", "r")
    draft = r.save(report("t.id > 1")).ok().json()
    assert (draft["revision"], draft["baseVersion"], draft["problems"]) == (1, 0, [])
    assert r.send("POST", "/preview").ok().json()["rows"] == [[2], [3]]
    assert viewer.ask("r", {}).status == 404
    assert viewer.get("/reports").json() == {"reports": []}

    published = r.send("POST", "/publish", revision=1, note="First").ok().json()
    assert (published["version"], published["hasDraft"]) == (1, False)
    assert ids(viewer) == [2, 3]
    viewer.await_page("r", "snapshot")

    r.save(report("t.id > 2", label="Late")).ok()
    assert ids(viewer) == [2, 3]
    assert r.get("/compare")["differences"] == [
        {"path": "where", "change": "changed", "from": "t.id > 1", "to": "t.id > 2"},
        {"path": "label", "change": "added", "to": "Late"},
    ]
    r.send("POST", "/publish", revision=r.revision()).ok()
    assert ids(viewer) == [3]

    assert r.change("rollback", to=1).ok().json()["version"] == 3
    assert ids(viewer) == [2, 3]
    assert r.get("/compare?from=1&to=3")["differences"] == []
    assert r.get("/versions/2")["document"]["label"] == "Late"
    assert [v["note"] for v in r.get("/versions")["versions"]] == ["Rolled back to version 1", "", "First"]

    assert r.change("archive").ok().json()["archived"]
    assert viewer.ask("r", {}).status == 404
    assert r.change("restore").ok().json()["version"] == 3
    assert ids(viewer) == [2, 3]


def test_a_viewer_gets_nothing_by_url(site, editor):
    Resource(editor, "report", "r").publish(report())
    Resource(editor, "report", "r").save(report(label="Unreleased")).ok()
    viewer = site.user()
    assert viewer.get("/resources").status == 403
    r = Resource(viewer, "report", "r")
    for route in ("", "/draft", "/versions", "/versions/1", "/compare", "/dependents"):
        assert r.send("GET", route).status == 403
    assert r.send("POST", "/preview").status == 403
    assert b"Unreleased" not in viewer.get("/reports").ok().body


def test_an_invalid_draft_is_kept_and_not_published(editor):
    r = Resource(editor, "report", "r")
    draft = r.save({"from": "t", "columns": ["t.id", {"name": "x", "sql": "t.regoin"}], "oderBy": "x"}).ok()
    problems = {problem["path"]: problem["message"] for problem in draft.json()["problems"]}
    assert 'did you mean "orderBy"' in problems["oderBy"]
    assert problems["columns[1].sql"].endswith('unknown field "t.regoin"; did you mean "t.region"?')
    assert r.get("/draft")["problems"] == draft.json()["problems"]
    assert "report r, columns[1].sql: " in refusal(r.send("POST", "/publish", revision=1), 400)
    assert (r.get()["version"], r.get()["hasDraft"]) == (0, True)


def test_a_document_that_fails_on_its_data_is_not_published(admin):
    failing = report(columns=[{"name": "x", "sql": "cast(t.region as integer)"}])
    assert "fails on its data" in refusal(Resource(admin, "report", "r").attempt(failing), 400)
    assert "nowhere" in refusal(Resource(admin, "dataset", "u").attempt({"path": "nowhere"}), 400)


def test_scalars_stay_text_and_keys_keep_their_order(editor):
    r = Resource(editor, "report", "007")
    text = "name: 007\nlabel: no\nfrom: t\ncolumns: [{name: 1111, sql: 1.10}]\n"
    document = r.send("PUT", "/draft", revision=0, yaml=text).ok().json()["document"]
    expected = {"kind": "report", "name": "007", "label": "no", "from": "t"}
    assert list(document.items()) == [*expected.items(), ("columns", [{"name": "1111", "sql": "1.10"}])]
    again = r.send("PUT", "/draft", revision=1, yaml=r.get("/draft?format=yaml")["yaml"])
    assert again.ok().json()["document"] == document

    editor.begin("PUT", r.path + "/draft", b'{"revision": 2, "document": {"label": 1.10, "from": "t"}}')
    assert editor.receive().ok().json()["document"]["label"] == "1.10"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"document": report()}, "`revision`"),
        ({"revision": 0}, "`document`"),
        ({"revision": -1, "document": report()}, "whole number"),
        ({"revision": 0, "document": []}, "one object"),
        ({"revision": 0, "document": report(name="other")}, "name: r"),
        ({"revision": 0, "document": report(kind="model")}, "kind: report"),
        ({"revision": 0, "documnet": report()}, 'did you mean "document"'),
        ({"revision": 0, "yaml": "from: t\nfrom: u"}, "repeated"),
        ({"revision": 0, "yaml": "from: [t"}, "not valid YAML"),
        ({"revision": 0, "yaml": f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]"}, "more than"),
        ({"revision": 0, "baseVersion": 4, "document": report()}, "no version 4"),
    ],
)
def test_a_bad_request_names_its_cause(editor, body, cause):
    assert cause in refusal(Resource(editor, "report", "r").send("PUT", "/draft", **body), 400)


def test_stale_writes_conflict(editor):
    r = Resource(editor, "report", "r")
    r.save(report()).ok()
    r.save(report("false")).ok()
    for stale in (0, 1):
        assert "revision 2" in refusal(r.save(report(), revision=stale), 409)
    refusal(r.send("DELETE", "/draft?revision=1"), 409)
    refusal(r.send("POST", "/publish", revision=1), 409)

    r.send("DELETE", "/draft?revision=2").ok()
    assert r.save(report()).ok().json()["revision"] == 3
    r.send("POST", "/publish", revision=3).ok()
    refusal(r.send("POST", "/publish", revision=3), 409)

    r.save(report("false")).ok()
    r.change("rollback", to=1).ok()
    assert "started from version 1" in refusal(r.send("POST", "/publish", revision=4), 409)
    refusal(r.send("POST", "/archive", version=1), 409)
    r.save(report("false"), baseVersion=2).ok()
    assert r.send("POST", "/publish", revision=5).ok().json()["version"] == 3


def test_of_concurrent_edits_one_wins(site, editor):
    rivals = [Resource(site.holder_of(editor.token), "report", "r") for _ in range(6)]
    with ThreadPoolExecutor(len(rivals)) as pool:
        saves = pool.map(lambda n: rivals[n].save(report(f"t.id = {n}"), revision=0).status, range(6))
        saves = list(saves)
        publishes = list(pool.map(lambda rival: rival.send("POST", "/publish", revision=1).status, rivals))
    assert sorted(saves) == sorted(publishes) == [200] + [409] * 5
    assert rivals[0].get()["document"]["where"] == f"t.id = {saves.index(200)}"
    assert rivals[0].doors() == ["api"]


def test_a_change_may_not_break_what_depends_on_it(admin):
    twice, m, t = (Resource(admin, *key) for key in [("function", "Twice"), ("model", "m"), ("dataset", "t")])
    twice.publish({"parameters": ["x"], "sql": "x * 2"})
    Resource(admin, "function", "four").publish({"parameters": ["x"], "sql": "twice(twice(x))"})
    Resource(admin, "report", "r").publish(report("t.id.four() > 4"))
    Resource(admin, "report", "mentions").publish(report("t.region <> 'twice(1)'"))
    m.publish(MODEL)
    Resource(admin, "dashboard", "d").publish(BOARD)

    def dependents(answer):
        return [dependent["name"] for dependent in answer["dependents"]]

    assert dependents(t.get("/dependents")) == ["mentions", "r", "m", "d"]
    assert dependents(twice.publish({"parameters": ["x"], "sql": "x + x"})) == ["four", "r"]
    assert 'function "four"' in refusal(twice.attempt({"parameters": ["x", "y"], "sql": "x"}), 409)
    assert 'dashboard "d"' in refusal(
        m.attempt({**MODEL, "measures": [{"name": "k", "sql": "count(*)"}]}), 409
    )
    renamed = {"path": "t", "fields": [{"name": "number", "column": "id"}]}
    assert 'report "r"' in refusal(t.attempt(renamed), 409)
    for used in (twice, m, t):
        assert "depend on it" in refusal(used.change("archive"), 409)
    assert ids(admin) == [2, 3]


def test_rolling_back_and_restoring_are_validated(admin):
    m, d = Resource(admin, "model", "m"), Resource(admin, "dashboard", "d")
    m.publish({**MODEL, "measures": [{"name": "k", "sql": "count(*)"}]})
    m.publish(MODEL)
    d.publish(BOARD)
    refusal(m.change("rollback", to=1), 409)
    d.change("archive").ok()
    m.change("rollback", to=1).ok()
    refusal(d.change("restore"), 400)


def test_a_change_may_not_break_the_organisation_tree(site):
    site.dataset("units", {"id": ["head", "east"], "parent": [None, "head"]})
    site.settings(organisations={"dataset": "units", "id": "id", "parent": "parent"})
    units = Resource(site.start(accelerated=False), "dataset", "units")
    renamed = {"path": "units", "fields": [{"name": "above", "column": "parent"}]}
    assert "`organisations`" in refusal(units.attempt(renamed), 409)
    assert "`organisations`" in refusal(units.change("archive"), 409)


def test_previews_obey_policies_and_leave_no_trace(site, admin):
    site.dataset("t", access=BY_REGION)
    Resource(admin, "model", "m").publish(MODEL)
    Resource(admin, "report", "r").publish(report("t.id < 3"))
    site.parquet("u/0.parquet", ROWS)
    admin.await_page("r", "snapshot")
    editor = site.user("editor", regions=["East"])

    def previewed(user, kind, name, document, **request):
        return Resource(user, kind, name).send("POST", "/preview", document=document, request=request)

    assert previewed(editor, "report", "r", report()).ok().json()["rows"] == [[1], [3]]
    by_region = previewed(editor, "model", "m", MODEL, dimensions=["region"], measures=["n"])
    assert by_region.ok().json()["rows"] == [["East", 2]]
    assert previewed(editor, "dashboard", "d", BOARD).ok().json()["tiles"][0]["rows"] == [[2]]
    assert previewed(admin, "dataset", "u", {"path": "u"}, maxItemCount=1).ok().json()["rows"] == [
        [1, "East"]
    ]
    refusal(previewed(editor, "dataset", "u", {"path": "u"}), 403)
    refusal(previewed(editor, "dataset", "t", {"path": "t"}), 403)

    assert (ids(admin), ids(editor)) == ([1, 2], [1])
    assert [entry["name"] for entry in admin.get("/resources").json()["resources"]] == ["t", "r", "m"]
    assert not list(site.state.rglob("u-*"))


def test_an_editor_cannot_lift_a_policy_by_any_route(site, admin, editor):
    Resource(admin, "report", "r").publish(report())
    Resource(admin, "report", "r").publish(report(access=BY_REGION))
    r = Resource(editor, "report", "r")
    refusal(r.save(report()), 403)
    refusal(r.send("POST", "/preview", document=report()), 403)
    refusal(r.send("POST", "/preview", version=1), 403)
    refusal(r.send("POST", "/rollback", version=2, to=1), 403)
    Resource(admin, "report", "r").save(report()).ok()
    refusal(r.send("POST", "/publish", revision=3), 403)
    refusal(r.send("DELETE", "/draft?revision=3"), 403)
    assert ids(site.user(regions=["West"])) == [2]


def test_publishing_leaves_other_resources_as_they_are(admin):
    Resource(admin, "report", "r").publish(report())
    before = admin.await_page("r", "snapshot")
    admin.page("r", cached=True)
    Resource(admin, "report", "other").publish(report("false"))
    after = admin.page("r", cached=True)["meta"]
    assert (after["servedBy"], after["dataVersion"]) == ("cache", before["meta"]["dataVersion"])
    admin.await_page("other", "snapshot")
    wait_for(lambda: admin.metric("reckoner_snapshot_builds_total") == 2, "just one more build")


def test_a_changed_dashboard_is_not_answered_from_the_cache(admin):
    Resource(admin, "model", "m").publish(MODEL)
    for region, count in (("East", 2), ("West", 1), ("East", 2)):
        only = {"name": "region", "default": {"operator": "eq", "values": [region]}}
        Resource(admin, "dashboard", "d").publish({**BOARD, "filters": [only]})
        assert admin.post("/dashboards/d", {}).ok().json()["tiles"][0]["rows"] == [[count]]


def test_commands_see_what_was_published(site, admin):
    Resource(admin, "function", "twice").publish({"parameters": ["x"], "sql": "x * 2"})
    Resource(admin, "dataset", "u").publish({"path": "t"})
    Resource(admin, "report", "r").publish(report("twice(t.id) = 4"))
    Resource(admin, "model", "m").publish(MODEL)
    site.close()

    def rows(*words, stdin=""):
        return json.loads(run(words[0], site.folder, *words[1:], "--format", "json", stdin=stdin))["rows"]

    assert rows("report", "r") == [[2]]
    assert rows("query", "--request", "-", stdin='{"model": "m", "measures": ["n"]}') == [[3]]
    assert rows("sql", "select twice(max(id)) from u") == [[6]]
    assert "report r: 1 row" in run("check", site.folder)
    assert site.accelerate()["r"].rows == 1


def test_each_change_is_audited(admin):
    r = Resource(admin, "report", "r")
    r.publish(report())
    r.change("rollback", to=1).ok()
    r.change("archive").ok()
    r.change("restore").ok()
    refusal(r.attempt(report("nonsense")), 400)
    events = reversed(admin.get("/audit").ok().json()["events"])
    actions = [event["action"] for event in events if event["subject"] == "report r"]
    assert actions == ["save-draft", "publish", "roll-back", "archive", "bring-back", "save-draft"]

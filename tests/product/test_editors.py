"""An editor's expression, draft or preview is no way round a policy."""

import pytest

from tests.support.resources import Resource, ids, refusal

LOANS = {"id": [1, 2, 3], "region": ["East", "West", "East"], "code": ["1", "unseen", "3"]}
STAFF = {**LOANS, "salary": [71001, 71002, 71003], "phone": ["13800001111"] * 3}
STAFF_ACCESS = {
    "rows": "region in user.regions",
    "columns": [{"field": "salary", "hidden": True}, {"field": "phone", "mask": "last4"}],
}
OPEN = {"from": "loans", "columns": ["loans.id", {"name": "zone", "sql": "tidy(region)"}]}
PROTECTED = {**OPEN, "access": {"rows": "zone in user.regions"}}
ALWAYS_EAST = {"parameters": ["text"], "sql": "'East'"}


def computing(*expressions, **keys):
    columns = [{"name": f"x{i}", "sql": sql} for i, sql in enumerate(expressions)]
    return {"from": "staff", "columns": ["staff.id", *columns], **keys}


@pytest.fixture
def admin(site):
    site.function("tidy", ["text"], "trim(text)")
    site.dataset("loans", LOANS)
    site.dataset("staff", STAFF, access=STAFF_ACCESS)
    site.dataset("audits", LOANS, access={"view": {"groups": ["audit"]}})
    admin = site.start(accelerated=False)
    Resource(admin, "report", "r").publish(OPEN)
    Resource(admin, "report", "r").publish(PROTECTED)
    return admin


@pytest.fixture
def east(site, admin):
    return site.user("editor", regions=["East"])


def test_every_way_round_is_refused(east):
    for kind, name, document in (
        ("report", "r", OPEN),
        ("report", "r", {**PROTECTED, "columns": ["loans.id", {"name": "zone", "sql": "'East'"}]}),
        ("report", "r", {**PROTECTED, "joins": [{"dataset": "staff", "condition": "true"}]}),
        ("report", "copy", OPEN),
        ("model", "copy", {"from": "loans", "dimensions": ["loans.code"]}),
        ("function", "tidy", ALWAYS_EAST),
        ("function", "TIDY", ALWAYS_EAST),
        ("function", "trim", ALWAYS_EAST),
        ("report", "new", computing("salary + 0")),
        ("report", "new", computing(where="phone like '138%'")),
        ("report", "new", computing("error(code)")),
    ):
        resource = Resource(east, kind, name)
        refusal(resource.send("POST", "/preview", document=document), 403)
        saved = resource.save(document)
        refusal(
            resource.send("POST", "/publish", revision=resource.revision()) if saved.status == 200 else saved,
            403,
        )
    again = Resource(east, "dataset", "again")
    refusal(again.send("POST", "/preview", document={"path": "loans"}), 403)
    refusal(again.send("PUT", "/draft", revision=0, document={"path": "loans"}), 403)
    refusal(Resource(east, "report", "r").change("rollback", to=1), 403)
    refusal(Resource(east, "report", "r").change("archive"), 403)
    assert ids(east) == [1, 3]


def test_an_editor_changes_the_rest_of_a_protected_report(east):
    document = {**PROTECTED, "columns": [*OPEN["columns"], {"name": "n", "sql": "code::int"}]}
    Resource(east, "report", "r").publish(document)
    assert east.await_page("r", "snapshot")["rows"] == [[1, "East", 1], [3, "East", 3]]


def test_a_failure_on_a_hidden_row_tells_nothing(admin, east):
    document = computing("code::int + 1", "code::int + 2", where="coalesce(code::int, 0) < 9")
    document["columns"].append("staff.phone")
    expected = [[1, 2, 3, "****1111"], [3, 4, 5, "****1111"]]
    new = Resource(east, "report", "new")
    assert new.send("POST", "/preview", document=document).ok().json()["rows"] == expected
    new.publish(document)
    assert east.await_page("new", "snapshot")["rows"] == expected

    masked = {"columns": [{"field": "x0", "mask": "stars"}]}
    Resource(admin, "report", "new").publish({**document, "access": masked})
    assert east.await_page("new", "snapshot")["rows"][0] == [1, "****", 3, "****1111"]
    assert ids(admin, "new") == [1, 3]


def test_nor_does_one_in_a_model(admin, east):
    Resource(east, "model", "m").publish(
        {
            "from": "staff",
            "dimensions": [{"name": "odd", "sql": "code::int % 2"}],
            "measures": [{"name": "total", "sql": "sum(code::int)"}],
        }
    )
    query = {"model": "m", "dimensions": ["odd"], "measures": ["total"]}
    assert east.post("/query", query).ok().json()["rows"] == [[1, 4]]
    for accelerate in (True, False):
        answer = admin.post("/query", {**query, "accelerate": accelerate}).ok().json()
        assert answer["rows"] == [[1, 4], [None, None]]


def test_documents_of_what_is_not_granted_are_kept_back(admin, east):
    Resource(admin, "report", "findings").publish({"from": "audits", "label": "Fraud"})
    readings = ("", "/draft", "/versions", "/versions/1", "/compare", "/dependents")
    for method, route, body in (
        *(("GET", reading, {}) for reading in readings),
        ("POST", "/preview", {"version": 1}),
        ("POST", "/publish", {"revision": 1}),
        ("POST", "/archive", {"version": 1}),
        ("POST", "/rollback", {"version": 1, "to": 1}),
        ("DELETE", "/draft?revision=1", {}),
    ):
        ungranted, absent = (
            refusal(Resource(east, "report", name).send(method, route, **body), 404).replace(name, "NAME")
            for name in ("findings", "nothing")
        )
        assert ungranted == absent
    for name in ("loans", "absent"):
        refusal(Resource(east, "dataset", name).send("GET", ""), 403)
    assert b"findings" not in east.get("/resources").ok().body


def test_an_ungranted_dataset_is_an_unknown_one(east):
    def told_of(dataset):
        new = Resource(east, "report", "new")
        problems = new.save({"from": dataset}).ok().json()["problems"]
        assert new.get("/draft")["problems"] == problems
        previewed = refusal(new.send("POST", "/preview"), 400)
        published = refusal(new.send("POST", "/publish", revision=new.revision()), 400)
        return str([problems, previewed, published]).replace(dataset, "NAME")

    assert told_of("audits") == told_of("auditz")
    assert "audits" not in told_of("auditz")
    assert 'did you mean "staff"' in told_of("stuff")


def test_hints_name_no_hidden_field(east):
    def problem_of(sql):
        (problem,) = Resource(east, "report", "new").save(computing(sql)).ok().json()["problems"]
        return problem["message"]

    assert 'did you mean "region"' in problem_of("regoin")
    assert "salary" not in problem_of("salry") + problem_of("staff.salry")


def test_a_faulty_edit_of_a_protected_report_opens_nothing(site, east):
    site.dataset("bonuses", LOANS)
    regional = {"kind": "report", "name": "regional", **PROTECTED}
    site.define(regional)
    east.page("regional")
    joins = [{"dataset": "bonuses", "condition": "bonuses.id = loans.idd"}]
    site.define({**regional, "joins": joins, "access": {"rows": "is_mine(loans.region)"}})
    assert "is closed" in refusal(east.post("/sql", {"sql": "from bonuses"}), 403)
    refusal(Resource(east, "report", "new").send("POST", "/preview", document={"from": "bonuses"}), 403)
    refusal(Resource(east, "function", "is_mine").send("POST", "/preview", document=ALWAYS_EAST), 403)


def test_a_new_label_leaves_an_admins_errors_as_they_are(site, admin, east):
    site.dataset("counts", {"region": ["East"], "code": ["1"]}, access={"rows": "region in user.regions"})
    document = {"from": "counts", "columns": [{"name": "n", "sql": "code::int"}]}
    Resource(admin, "report", "strict").publish(document)
    Resource(east, "report", "strict").publish({**document, "label": "Counts"})
    site.parquet("counts/0.parquet", {"region": ["East"], "code": ["many"]})
    assert "many" in admin.await_error("strict", 500)
    relabelled = {"label": "Tidy", "parameters": ["text"], "sql": "trim(text)"}
    refusal(Resource(east, "function", "tidy").send("POST", "/preview", document=relabelled), 403)


def test_a_wider_policy_on_one_report_does_not_open_what_another_guards(site):
    site.dataset("staff", STAFF)
    phonebook = {"from": "staff", "columns": ["staff.id"], "access": {"rows": "true"}}
    site.define({"kind": "report", "name": "phonebook", **phonebook})
    site.report("pay", "staff", ["staff.salary"], access={"rows": "region in user.regions"})
    site.start(accelerated=False)
    editor = site.user("editor", regions=["East"])
    document = {**phonebook, "columns": ["staff.id", "staff.salary"]}
    assert editor.post("/resources/report/phonebook/preview", {"document": document}).status == 403

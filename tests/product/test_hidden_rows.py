"""What an editor's work costs, and what serves it, does not depend on rows that are hidden from them."""

import pytest

from bench.driver import wait_for
from tests.support.resources import Resource, refusal
from tests.support.site import join

ACCOUNTS = {"id": [1, 2, 3], "region": ["East", "West", "East"], "branch": [10, 20, 20]}
BRANCHES = {"id": [10, 20], "area": ["East", "West"]}
# Far more than a request's time on a row of the West, and 1 on any other.
COSTLY = (
    "levenshtein(repeat('x', case when {0} = 'West' then 1000000 else 1 end),"
    " repeat('y', case when {0} = 'West' then 1000000 else 1 end))"
)
WITH_BRANCHES = [join("branches", "branches.id = accounts.branch")]


@pytest.fixture
def admin(site):
    site.dataset("accounts", ACCOUNTS, key="id", access={"rows": "region in user.regions"})
    site.dataset("branches", BRANCHES, key="id", access={"rows": "area in user.regions"})
    site.dataset("loans", ACCOUNTS, key="id")
    site.dataset("offices", BRANCHES, key="id")
    return site.start(accelerated=False)


@pytest.fixture
def east(site, admin):
    return site.user("editor", regions=["East"])


def computing(sql, source="accounts", **keys):
    return {"from": source, "columns": [f"{source}.id", {"name": "x", "sql": sql}], **keys}


def test_the_engine_computes_nothing_on_a_hidden_row(east):
    costly = COSTLY.format("region")
    for document, rows in (
        (computing(costly), [[1, 1], [3, 1]]),
        (computing("0", where=f"{costly} = 1"), [[1, 0], [3, 0]]),
        (computing(f"{COSTLY.format('area')} * branches.id", joins=WITH_BRANCHES), [[1, 10], [3, None]]),
        (computing("0", joins=[join("branches", f"{costly} * 10 = branches.id")]), [[1, 0], [3, 0]]),
    ):
        preview = east.post("/resources/report/new/preview", {"document": {**document, "accelerate": False}})
        assert preview.ok().json()["rows"] == rows


def test_nor_on_one_that_a_reports_own_policy_hides(admin, east):
    guarded = {
        "joins": [join("offices", "offices.id = loans.branch", type="inner")],
        "access": {"rows": "offices.area in user.regions or loans.id = 0"},
        "accelerate": False,
    }
    Resource(admin, "report", "r").publish(computing("0", "loans", **guarded))
    where = f"{COSTLY.format('loans.region')} = 1"  # the engine would test this before it joins
    Resource(east, "report", "r").publish(computing(COSTLY.format("area"), "loans", where=where, **guarded))
    assert east.page("r")["rows"] == east.exported_rows("r") == [[1, 1]]


def test_nor_in_a_model(east):
    costly = COSTLY.format("region")
    model = {
        "from": "accounts",
        "dimensions": [{"name": "size", "sql": costly}],
        "measures": [{"name": "total", "sql": f"sum({costly})"}],
        "accelerate": False,
    }
    Resource(east, "model", "m").publish(model)
    query = {"model": "m", "dimensions": ["size"], "measures": ["total"]}
    assert east.post("/query", query).ok().json()["rows"] == [[1, 2]]


def test_what_could_hold_up_a_snapshot_must_do_without(admin, east):
    multiplying = [{**join("accounts", "other.region = accounts.region"), "as": "other"}]
    for document in (computing(COSTLY.format("region")), computing("0", joins=multiplying)):
        assert "accelerate: false" in refusal(Resource(east, "report", "new").attempt(document), 400)
    Resource(admin, "report", "own").publish(computing("repeat('x', id)"))

    Resource(east, "report", "new").publish(computing("lpad(area, 6, '.')", joins=WITH_BRANCHES))
    assert east.page("new")["rows"] == [[1, "..East"], [3, None]]
    admin.await_page("new", "snapshot")


def test_no_rollup_of_an_editors_model_serves_an_editor(site, east):
    many = "select range as id, ['East', 'West'][range % 2 + 1] as region from range(200000)"
    site.parquet("accounts/0.parquet", many)
    measures = [{"name": "n", "sql": "count(*)"}]
    Resource(east, "model", "m").publish({"from": "accounts", "dimensions": ["region"], "measures": measures})
    query = {"model": "m", "measures": ["n"]}
    viewer = site.user(regions=["East"])
    wait_for(lambda: viewer.answer("/query", query)["meta"]["servedBy"] == "rollup", "a rollup")
    answer = east.answer("/query", query)
    assert (answer["meta"]["servedBy"], answer["rows"]) == ("snapshot", [[100_000]])


def test_only_admins_see_how_builds_fare(admin, east):
    for name in (b"snapshot_failures_total", b"snapshot_builds_total", b"project_problems"):
        assert [name in user.get("/metrics").ok().body for user in (admin, east)] == [True, False]

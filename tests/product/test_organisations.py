"""The organisation tree, the directory of people, and policies on `user.units`."""

import random

import pytest

from bench.driver import criterion, sort_key, wait_for
from tests.support.user import error_of

#: Head office, two regions, and three branches.
TREE = {"id": [1, 10, 20, 11, 12, 21], "parent": [None, 1, 1, 10, 10, 20]}
POSTINGS = {"id": [1, 2, 3, 4], "branch": [11, 12, 21, None], "code": ["11", "12", "21", "011"]}
FROM_DATASET = {"dataset": "units", "id": "id", "parent": "parent"}


def send(user, method, path, body=None):
    user.begin(method, path, body)
    return user.receive()


def add_reports(site):
    site.dataset("t", POSTINGS)
    site.report("r", "t", ["t.id"], access={"rows": "branch in user.units"})
    site.report("by_text", "t", ["t.id"], access={"rows": "code in user.units"})


def ids(user):
    return [row[0] for row in user.page("r", cached=True)["rows"]]


@pytest.fixture
def admin(site):
    add_reports(site)
    user = site.start()
    units = [{"id": id_, "parent": parent} for id_, parent in zip(*TREE.values(), strict=True)]
    assert user.post("/units", {"units": units}).status == 201
    return user


@pytest.fixture
def listed(site):
    add_reports(site)
    site.dataset("units", TREE)
    site.settings(organisations=FROM_DATASET)
    return site


def test_a_user_sees_their_units_and_all_beneath(site, admin):
    for units, seen in (
        ([1], [1, 2, 3]),
        ([10], [1, 2]),
        ([12], [2]),
        ([21, 10, 11], [1, 2, 3]),
        ([99], []),
        ([], []),
    ):
        user = site.user(unit=units)
        assert user.column("r") == user.column("by_text") == seen
    assert ids(site.user(unit=[12], units=[21])) == [2]


def test_moving_a_unit_binds_the_next_request_and_outlasts_a_restart(site, admin):
    east, west = site.user(unit=[10]), site.user(unit=[20])
    assert (ids(east), ids(west)) == ([1, 2], [3])
    moved = send(admin, "PATCH", "/units/12", {"parent": "20", "label": "二号"})
    assert moved.json() == {"id": "12", "parent": "20", "label": "二号"}
    assert (ids(east), ids(west)) == ([1], [2, 3])
    assert send(admin, "DELETE", "/units/21").status == 200
    assert ids(west) == [2]
    actions = [event["action"] for event in admin.get("/audit").ok().json()["events"]]
    assert {"add-unit", "change-unit", "delete-unit"} <= set(actions)

    units = site.start().get("/units").ok().json()["units"]
    assert [unit["id"] for unit in units] == ["1", "10", "11", "20", "12"]


def test_the_tree_has_no_cycles_orphans_or_repeats(site, admin):
    before = admin.get("/units").json()
    for status, method, path, body in (
        (409, "PATCH", "/units/1", {"parent": "11"}),
        (409, "PATCH", "/units/10", {"parent": "10"}),
        (400, "PATCH", "/units/10", {"parent": "7"}),
        (404, "PATCH", "/units/7", {"label": "x"}),
        (409, "DELETE", "/units/10", None),
        (409, "POST", "/units", {"units": [{"id": "new"}, {"id": "11"}]}),
        (400, "POST", "/units", {"units": [{"id": "new", "parent": "new"}]}),
        (400, "POST", "/units", {"units": [{"label": "no id"}]}),
    ):
        assert send(admin, method, path, body).status == status
        assert send(site.user("editor"), method, path, body).status == 403
    assert admin.get("/units").json() == before


def test_a_tree_in_a_dataset_is_followed_and_fails_closed(listed):
    admin, east = listed.start(), listed.user(unit=[10])
    assert east.column("r") == [1, 2]
    assert error_of(admin.post("/units", {"units": [{"id": "x"}]}))[0][0] == 409

    listed.parquet("units/0.parquet", TREE | {"parent": [11, 1, 1, 10, 10, 20]})
    east.await_error("r", 503)
    assert listed.user("admin", unit=[1]).page("r")["totalRows"] == 4
    wait_for(
        lambda: any("cycle" in event["message"] for event in listed.events("project_problem")), "the log"
    )
    listed.parquet("units/0.parquet", TREE | {"parent": [1, 1, 1, 10, 20, 20]})
    east.await_page("r", rows=[[1]])


@pytest.mark.parametrize(
    ("tree", "settings", "cause"),
    [
        ({"id": [1, 2, 3], "parent": [2, 1, 2]}, {}, "cycle"),
        ({"id": [1, 2, 2], "parent": [0, 1, 0]}, {}, 'two units have the id "2"'),
        (TREE, {"parent": "parnet"}, 'did you mean "parent"'),
        (TREE, {"dataset": "unit"}, "no such dataset"),
    ],
)
def test_check_names_a_fault_in_the_tree(listed, tree, settings, cause):
    listed.dataset("units", tree)
    listed.settings(organisations=FROM_DATASET | settings)
    assert cause in listed.problems()


def test_a_tree_of_fifty_thousand_units_in_one_chain(listed):
    listed.dataset("units", "select i as id, i - 1 as parent from range(50000) t(i)")
    listed.start()
    user = listed.user(unit=[12])
    assert user.column("r") == user.column("by_text") == [2, 3]


def test_the_directory_gives_people_and_a_move_binds(listed):
    staff = {
        "login": ["Wang", "Wang", "li", "gone"],
        "level": ["viewer", "Editor", "viewer", "left"],
        "office": [11, 21, 10, 1],
        "teams": [["a"], ["b", "c"], [], None],
    }
    listed.dataset("staff", staff)
    listed.report("team", "t", ["t.id"], access={"view": {"groups": ["c"]}})
    listed.report("senior", "t", ["t.id"], access={"view": {"roles": ["editor"]}})
    directory = {"dataset": "staff", "name": "login", "role": "level", "unit": "office", "groups": "teams"}
    listed.settings(organisations=FROM_DATASET, directory=directory)
    admin = listed.start()

    def seen(name, report="r"):
        response = admin.post(f"/reports/{report}", {}, {"Reckoner-View-As": name})
        return [row[0] for row in response.json()["rows"]] if response.status == 200 else None

    assert (seen("wang"), seen("li"), seen("gone"), seen("nobody")) == ([1, 3], [1, 2], None, None)
    assert seen("Wang", "team") == seen("Wang", "senior") == POSTINGS["id"]
    assert seen("li", "team") is seen("li", "senior") is None
    listed.parquet("staff/0.parquet", staff | {"office": [11, 21, 20, 1]})
    wait_for(lambda: seen("li") == [3], "the move")


@pytest.mark.parametrize("column", ["branch", "code"])
def test_pages_of_many_blocks_agree_with_the_engine(site, column):
    rows = """select i as id, date '2025-01-01' + (i // 6000)::integer as day, hash(i) % 1000 as amount,
        nullif(hash(i, 1) % 300, 7)::integer as branch, branch::varchar as code from range({}, {}) t(i)"""
    site.parquet("t/1.parquet", rows.format(20_000, 45_000))
    site.dataset("t", rows.format(0, 20_000), key=["id"])
    site.report(
        "r", "t", ["t.id", "t.day", "t.amount"], orderBy=["t.day"], access={"rows": f"{column} in user.units"}
    )
    site.start()
    middle, small = (
        criterion("t.day", "between", "2025-01-02", "2025-01-06"),
        criterion("t.amount", "lt", 500),
    )
    for units in ([5], range(0, 300, 13), range(300)):
        user = site.user(units=units)
        for criteria in ([], [middle], [middle, small]):
            for order in ([], [sort_key("t.day", True)], [sort_key("t.day"), sort_key("t.amount")]):
                for page in (1, 29, 9999):
                    user.rows(
                        "r", *criteria, orderBy=order, maxItemCount=min(4 * len(units), 150), pageNumber=page
                    )


@pytest.mark.parametrize("column", ["branch", "code"])
def test_a_policy_that_amounts_to_whole_regions_passes_just_its_own_rows(site, column):
    """Region 7 is null. Two single rows, which no sample is likely to meet, lie in another region."""
    rows = """select i as id, nullif(hash(i) % 64, 63)::integer as branch, branch::varchar as code,
        'R' || case i when 5000 then 0 when 5001 then 1 else nullif(branch % 8, 7) end as region,
        branch % 16 as city, i % 2 as parity from range(24000) t(i)"""
    site.dataset("t", rows, key=["id"], access={"rows": f"{column} in user.units"})
    site.report("r", "t", ["t.id", "t.branch", "t.region", "t.city"])
    site.model("m", "t", ["t.branch", "t.region", "t.city", "t.parity"], {"n": "count(*)"})
    site.start()
    draw = random.Random(1)
    regions = [range(region, 63, 8) for region in range(8)]
    for units in (*regions, range(63), [99], range(3, 63, 16), [*regions[2], *regions[7]], [*regions[3], 4]):
        user = site.user(units=units)
        user.rows("r", maxItemCount=20, pageNumber=draw.randint(1, 60))
        user.rows("r", criterion("t.branch", "lt", 20), maxItemCount=20)
        user.groups("m", ["region"], ["n"])
        user.groups("m", ["parity"], ["n"], criterion("branch", "gt", 30))


def test_the_advisor_gives_a_regions_manager_a_rollup_without_branches(site):
    rows = (
        "select (i % 400)::integer as branch, branch % 8 as region, i % 997 as kind from range(900000) t(i)"
    )
    site.dataset("t", rows, access={"rows": "branch in user.units"})
    site.model("m", "t", ["t.region", "t.kind"], {"n": "count(*)"})
    admin, manager = site.start(), site.user(units=range(3, 400, 8))
    query = {"model": "m", "dimensions": ["kind"], "measures": ["n"]}
    answer = manager.await_query(query, "rollup")
    assert sum(n for _, n in answer["rows"]) == 900_000 // 8
    assert [read["name"] for read in admin.answer("/query/explain", query)["steps"][0]["read"]] == [
        "by region, kind"
    ]


def test_a_user_of_every_branch_does_not_see_a_new_one(site):
    site.listing({"id": [1, 2], "branch": [11, 12]}, access={"rows": "branch in user.units"})
    site.start()
    head = site.user(units=[11, 12])
    assert head.column("r") == [1, 2]
    site.parquet("t/1.parquet", {"id": [3, 4, 5], "branch": [11, 13, None]})
    head.await_page("r", "snapshot", totalRows=3)
    assert head.column("r") == [1, 2, 3]

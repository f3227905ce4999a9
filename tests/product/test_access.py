"""Tokens, roles and row policies."""

import pytest

from bench.driver import criterion, run, sort_key, wait_for
from tests.support.user import engine_twin, error_of

POSTINGS = {
    "id": [1, 2, 3, 4, 5],
    "region": ["East", "West", "North-East", "East", None],
    "desk": ["a", "a", "b", "b", "c"],
    "amount": [10, 20, 30, 40, 50],
}
DESKS = {"desk": ["a", "b"], "region": ["East", "West"], "head": ["Wang", "Li"]}
BY_REGION = {"rows": "region in user.regions"}
EVERY_ID = POSTINGS["id"]

#: A report's policy, the user's attributes, and the ids that the user sees.
POLICIES = [
    ("t.region in user.regions", {"regions": ["East"]}, [1, 4]),
    ("t.region in user.regions", {"regions": ["West", "East"]}, [1, 2, 4]),
    ("t.region in user.regions", {"regions": ["North-East"]}, [3]),
    ("t.region in user.regions", {"regions": ["east", "East,West", "%", "') or ('1' = '1"]}, []),
    ("t.region in user.regions", {"other": ["East"]}, []),
    ("t.region not in user.regions", {"regions": ["East"]}, [2, 3]),
    ("t.region not in user.regions", {}, []),
    ("not (t.region in user.regions)", {"regions": ["North-East"]}, [1, 2, 4]),
    ("not (t.region in user.regions)", {}, []),
    ("t.region in user.regions or t.amount > 40", {"regions": ["West"]}, [2, 5]),
    ("t.region in user.regions or t.amount > 40", {}, []),
    ("t.region in user.regions and t.desk = user.desk", {"regions": ["East"], "desk": ["b"]}, [4]),
    ("t.region in user.regions and t.desk = user.desk", {"regions": ["East"]}, []),
    ("t.region is distinct from user.region", {"region": ["East"]}, [2, 3, 5]),
    ("t.region is distinct from user.region", {}, []),
    ("upper(t.region) = upper(user.region)", {"region": ["wEST"]}, [2]),
    ("lower(t.region) in lower(user.regions)", {"regions": ["NORTH-EAST"]}, [3]),
    ("lower(t.region) in lower(user.regions)", {"regions": ["north-east", "WEST"]}, [2, 3]),
    ("coalesce(t.amount <= user.ceiling, false)", {"ceiling": ["19.6"]}, [1]),
    ("t.amount is not distinct from user.amount", {"amount": ["19.6"]}, []),
    ("if(t.desk = 'c', true, t.amount in user.amounts)", {"amounts": ["10", "19.6", "30"]}, [1, 3, 5]),
    ("len(list_filter([t.amount], lambda x: x in user.amounts)) > 0", {"amounts": ["19.6", "30"]}, [3]),
    ("user.part in string_split(t.region, '-')", {"part": ["North"]}, [3]),
    ("t.amount + user.bonus::integer > 45", {"bonus": ["10"]}, [4, 5]),
    ("t.amount + user.bonus::integer > 45", {"bonus": ["plenty"]}, []),
    ("t.amount <= user.ceiling::integer * 2", {"ceiling": ["10"]}, [1, 2]),
    ("t.amount in user.amounts", {"amounts": ["10", "50"]}, [1, 5]),
    ("t.region || '/' || t.desk in user.seats", {"seats": ["East/b", "West/a"]}, [2, 4]),
    ("d.region in user.regions", {"regions": ["West"]}, [3, 4]),
    ("t.region = d.region", {}, [1]),
]
REPORT_WITH = {policy: f"r{number}" for number, (policy, _, _) in enumerate(POLICIES)}
REGIONAL = REPORT_WITH["t.region in user.regions"]


def desk_join(dataset, **keys):
    return [{"dataset": dataset, "as": "d", "condition": "d.desk = t.desk", **keys}]


@pytest.fixture(scope="module")
def bank(shared_site):
    site = shared_site
    site.dataset("t", POSTINGS, key=["id"])
    site.dataset("desks", DESKS, key=["desk"])
    site.dataset("own_postings", path="t", key=["id"], access=BY_REGION)
    site.dataset("own_desks", path="desks", key=["desk"], access=BY_REGION)
    for policy, name in REPORT_WITH.items():
        site.report(name, "t", ["t.id"], joins=desk_join("desks"), access={"rows": policy})
    own = {"dataset": "own_postings", "as": "t"}
    site.report("from", own, ["t.id"])
    site.report("both", own, ["t.id"], access={"rows": "t.desk = user.desk"})
    site.report("inner", "t", ["t.id"], joins=desk_join("own_desks", type="inner"))
    site.report("left", "t", ["t.id", "d.head"], joins=desk_join("own_desks"))
    site.start()
    return site


@pytest.mark.parametrize(("policy", "attributes", "ids"), POLICIES, ids=str)
def test_a_policy_on_a_report(bank, policy, attributes, ids):
    assert bank.user(**attributes).column(REPORT_WITH[policy]) == ids


def test_policies_bind_editors_but_not_admins(bank):
    editor, admin = (bank.user(role, regions=["West"]) for role in ("editor", "admin"))
    for report in (REGIONAL, "from"):
        assert (editor.column(report), admin.column(report)) == ([2], EVERY_ID)


def test_the_cache_keeps_users_apart(bank):
    users = [bank.user("admin"), bank.user(regions=["East"]), bank.user(regions=["West"]), bank.user()]
    for report in (REGIONAL, "from", "from_unaccelerated"):
        for _ in range(2):
            assert [user.page(report, cached=True)["totalRows"] for user in users] == [5, 2, 1, 0]


def test_criteria_cannot_widen_a_policy(bank):
    anything = {"anyOf": [criterion("t.id", "isNull"), criterion("t.id", "isNotNull")]}
    assert bank.user(regions=["West"]).column(REGIONAL, anything) == [2]


@pytest.mark.parametrize(
    "keys", [{"criteria": [criterion("t.region", "eq", "x")]}, {"orderBy": [sort_key("t.region")]}]
)
def test_a_field_that_only_the_policy_reads_cannot_filter_or_sort(bank, keys):
    assert bank.user(regions=["East"]).refusal(REGIONAL, keys)[0] == (400, "invalid_request")


def test_a_policy_on_the_from_dataset(bank):
    assert bank.user(regions=["East"]).column("from") == [1, 4]
    assert bank.user().column("from") == []


def test_the_policies_of_a_dataset_and_a_report_both_apply(bank):
    assert bank.user(regions=["East"], desk=["a"]).column("both") == [1]


def test_a_policy_on_an_inner_joined_dataset_drops_rows(bank):
    assert bank.user(regions=["West"]).column("inner") == [3, 4]
    assert bank.user().column("inner") == []


def test_a_policy_on_a_left_joined_dataset_keeps_the_left_rows(bank):
    west = bank.user(regions=["West"])
    assert west.rows("left", served_by="engine") == [[1, None], [2, None], [3, "Li"], [4, "Li"], [5, None]]
    assert west.rows("left", criterion("d.head", "eq", "Wang"), served_by="engine") == []
    assert bank.user().rows("left", served_by="engine") == [[number, None] for number in EVERY_ID]
    assert bank.user("admin").column("left", criterion("d.head", "eq", "Wang")) == [1, 2]


def test_several_values_outside_in_are_forbidden(bank):
    user = bank.user(region=["East", "West"])
    kind, message = user.refusal(REPORT_WITH["upper(t.region) = upper(user.region)"], {})
    assert kind == (403, "forbidden")
    assert "region" in message


@pytest.mark.parametrize("role", ["viewer", "editor"])
def test_only_an_admin_may_ask_for_the_engine(bank, role):
    assert bank.user(role, regions=["East"]).refusal(REGIONAL, {"accelerate": False})[0] == (403, "forbidden")


def test_only_health_is_open_without_a_good_token(bank, site):
    site.listing(POSTINGS)
    for token in (None, "nonsense", bank.token()[:-4], site.token()):
        stranger = bank.holder_of(token)
        assert stranger.get("/health").status == 200
        assert stranger.refusal(REGIONAL, {})[0] == (401, "unauthenticated")
        assert {stranger.get(path).status for path in ("/reports", "/metrics", "/openapi.json")} == {401}


def await_refusal(user):
    wait_for(lambda: user.ask(REGIONAL, {}, cached=True).status != 200, "the token to stop working")
    assert error_of(user.ask(REGIONAL, {}))[0] == (401, "unauthenticated")


def test_a_token_expires(bank):
    await_refusal(bank.holder_of(run("token", bank.folder, "--role", "admin", "--expires", "1 s").strip()))


def test_a_revoked_token_is_refused_and_others_are_not(bank):
    revoked, kept = bank.user(), bank.user()
    revoked.page(REGIONAL, cached=True)
    run("token", bank.folder, "--revoke", revoked.token)
    assert revoked.ask(REGIONAL, {}, cached=True).status == 401
    assert kept.ask(REGIONAL, {}).status == 200


def test_a_user_who_is_moved_sees_only_the_new_region(bank):
    def placed_in(region):
        flags = ("--role", "viewer", "--user", "clerk", "--attr", f"regions={region}")
        return bank.holder_of(run("token", bank.folder, *flags).strip())

    before = placed_in("East")
    assert before.column(REGIONAL) == [1, 4]
    run("token", bank.folder, "--revoke-user", "clerk")
    assert before.ask(REGIONAL, {}, cached=True).status == 401
    assert placed_in("West").column(REGIONAL) == [2]


@pytest.mark.parametrize("edited", ["report", "dataset"])
def test_the_next_request_obeys_an_edited_policy(site, edited):
    site.dataset("t", POSTINGS)
    site.report("r", "t", ["t.id"])
    site.start()
    west = site.user(regions=["West"])
    assert west.column("r") == EVERY_ID
    if edited == "report":
        site.report("r", "t", ["t.id"], access={"rows": "t.region in user.regions"})
    else:
        site.dataset("t", access=BY_REGION)
    assert west.page("r", cached=True)["rows"] == [[2]]
    west.await_page("r", "snapshot")
    assert west.column("r") == [2]


@pytest.mark.parametrize("mistake", [{"acess": BY_REGION}, {"access": {"rows": "regoin in user.regions"}}])
def test_a_mistake_in_an_edited_policy_opens_nothing(site, mistake):
    site.listing(POSTINGS, access=BY_REGION)
    site.start()
    west = site.user(regions=["West"])
    site.dataset("t", **mistake)
    assert [row[0] for row in west.page("r")["rows"]] == [2]
    wait_for(lambda: "dataset-t.yaml:" in site.server.log(), "the error to be logged")
    assert west.column("r") == [2]


def test_an_attribute_of_the_wrong_type_gives_no_rows(bank):
    user = bank.user(ceiling=["plenty"])
    for report in (name := REPORT_WITH["t.amount <= user.ceiling::integer * 2"], engine_twin(name)):
        response = user.ask(report, {})
        assert response.status == 403 or response.ok().json()["rows"] == []

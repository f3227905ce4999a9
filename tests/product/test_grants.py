"""Who may view, and who may export how much."""

import pytest

from bench.driver import criterion
from tests.support.user import engine_twin, error_of

ROWS = {"id": [1, 2, 3, 4], "region": ["East", "West", "East", "East"], "desk": ["a", "b", "c", "a"]}
FINANCE = {"groups": ["finance"]}
EXPORTS = [{"groups": ["tellers"], "maxRows": 2}, {"roles": ["editor"], "maxRows": 3}, FINANCE]


def model(name, source, **keys):
    measures = [{"name": "n", "sql": "count(*)"}]
    dimensions = ["id", "region", "desk"]
    return {
        "kind": "model",
        "name": name,
        "from": source,
        "dimensions": dimensions,
        "measures": measures,
        **keys,
    }


def dashboard(name, on, **keys):
    tiles = [{"chart": "number", "measures": ["n"]}]
    return {"kind": "dashboard", "name": name, "model": on, "filters": ["region"], "tiles": tiles, **keys}


def listed(user, kind):
    return {entry["name"] for entry in user.get(f"/{kind}").ok().json()[kind]}


@pytest.fixture(scope="module")
def bank(shared_site):
    site = shared_site
    site.dataset("t", ROWS)
    site.dataset("books", path="t", access={"view": FINANCE})
    site.dataset("limited", path="t", access={"export": EXPORTS})
    site.report("secret", "t", ["id"], access={"view": {"roles": ["editor"], **FINANCE}})
    site.report("inherits", "books", ["id"])
    site.report("opened", "books", ["id"], access={"view": {"groups": ["tellers"]}})
    site.report("capped", "t", ["id", "region"], access={"export": EXPORTS})
    site.report("not_wider", "limited", ["id"], access={"export": {"roles": ["viewer"]}})
    site.define(model("vault", "t", access={"view": FINANCE, "rows": "region in user.regions"}))
    site.define(model("open", "t"), model("rationed", "limited"))
    site.define(
        dashboard("board", "vault", access={"view": {"groups": ["board"]}}), dashboard("inner", "vault")
    )
    site.start()
    return site


def test_a_report_is_for_its_roles_and_groups(bank):
    for user in (bank.user("admin"), bank.user("editor"), bank.user(**FINANCE)):
        assert user.column("secret") == ROWS["id"]
        assert "secret" in listed(user, "reports")
    assert bank.user(groups=["finance2"]).ask("secret", {}, cached=True).status == 404


def test_what_may_not_be_viewed_answers_as_if_it_did_not_exist(bank):
    viewer = bank.user()
    assert {name for name in listed(viewer, "reports") if "unacc" not in name} == {"capped", "not_wider"}
    assert (listed(viewer, "models"), listed(viewer, "dashboards")) == ({"open", "rationed"}, set())
    assert [b"vault" in user.get("/metrics").ok().body for user in (viewer, bank.user("admin"))] == [
        False,
        True,
    ]
    for kind, name, ask in (
        ("report", "secret", lambda name: viewer.ask(name, {"unknown": 1})),
        ("report", "secret", lambda name: viewer.export(name, "csv")),
        ("dashboard", "board", lambda name: viewer.post(f"/dashboards/{name}", {})),
        ("model", "vault", lambda name: viewer.post("/query", {"model": name, "measures": ["n"]})),
        (
            "model",
            "vault",
            lambda name: viewer.post("/query", {"model": "open", "measures": [{"name": "n", "model": name}]}),
        ),
        ("model", "vault", lambda name: viewer.post(f"/models/{name}/values", {"fieldId": "region"})),
        ("model", "vault", lambda name: viewer.post(f"/models/{name}/rows", {})),
    ):
        for asked in (name, name + "s"):
            assert error_of(ask(asked)) == ((404, "not_found"), f'there is no {kind} named "{asked}"')


def test_view_is_inherited_unless_a_resource_has_its_own(bank):
    teller, accountant = bank.user(groups=["tellers"]), bank.user(regions=["West"], **FINANCE)
    assert teller.column("opened") == accountant.column("inherits") == ROWS["id"]
    assert teller.ask("inherits", {}).status == accountant.ask("opened", {}).status == 404
    assert listed(accountant, "dashboards") == {"inner"}


def test_a_dashboard_s_grant_covers_its_tiles_and_filters_and_no_more(bank):
    director = bank.user(groups=["board"], regions=["East"])
    for criteria, count in (([], 3), ([criterion("region", "eq", "West")], 0)):
        answer = director.post("/dashboards/board", {"criteria": criteria}).ok().json()
        assert answer["tiles"][0]["rows"] == [[count]]
    values = {"fieldId": "region", "dashboard": "board"}
    assert director.post("/models/vault/values", values).ok().json()["rows"] == [["East"]]

    by_desk = {"criteria": [{"anyOf": [criterion("desk", "eq", "a")]}]}
    assert director.post("/dashboards/board", by_desk).status == 403
    assert director.post("/models/vault/values", values | by_desk).status == 403
    assert director.post("/models/vault/values", values | {"fieldId": "desk"}).status == 403
    assert director.post("/models/vault/values", values | {"dashboard": "inner"}).status == 404
    assert director.post("/models/vault/values", {"fieldId": "region"}).status == 404
    assert director.post("/query", {"model": "vault", "measures": ["n"]}).status == 404
    assert "vault" not in listed(director, "models")


@pytest.mark.parametrize("report", ["capped", engine_twin("capped")])
@pytest.mark.parametrize("file_format", ["csv", "parquet"])
def test_an_export_over_its_limit_is_refused_whole(bank, report, file_format):
    kind, message = error_of(bank.user(groups=["tellers"]).export(report, file_format))
    assert (kind, "4 rows" in message, "2 at most" in message) == ((403, "forbidden"), True, True)


@pytest.mark.parametrize("report", ["capped", engine_twin("capped")])
def test_the_best_of_a_user_s_grants_counts(bank, report):
    east = {"criteria": [criterion("t.region", "eq", "East")]}
    assert bank.user().page(report)["totalRows"] == 4
    assert bank.user().export(report, "csv", {"criteria": [criterion("t.id", "eq", 0)]}).status == 403
    assert bank.user(groups=["tellers"]).export(report, "csv", east | {"maxItemCount": 1}).status == 403
    assert len(bank.user("editor", groups=["tellers"]).exported_rows(report, east)) == 3
    assert (
        len(bank.user(**FINANCE).exported_rows(report)) == len(bank.user("admin").exported_rows(report)) == 4
    )


def test_a_dataset_s_limit_binds_reports_queries_and_detail_rows(bank):
    teller = bank.user(groups=["tellers"])
    assert teller.export("not_wider", "csv").status == 403
    for status, path, request in (
        (200, "/query", {"model": "rationed", "dimensions": ["region"]}),
        (403, "/query", {"model": "rationed", "dimensions": ["desk"]}),
        (
            403,
            "/query",
            {"model": "open", "dimensions": ["desk"], "measures": [{"name": "n", "model": "rationed"}]},
        ),
        (200, "/models/rationed/rows", {"cell": [{"name": "desk", "value": "a"}]}),
        (403, "/models/rationed/rows", {}),
    ):
        assert teller.post(f"{path}/export?format=csv", request).status == status


def test_a_project_can_forbid_exports_by_default(site):
    site.settings(exportByDefault=False)
    site.listing(ROWS)
    site.report("granted", "t", ["id"], access={"export": FINANCE})
    admin, accountant = site.start(), site.user(**FINANCE)
    assert accountant.export("r", "csv").status == 403
    assert accountant.export("granted", "csv").status == admin.export("r", "csv").status == 200


def test_grants_bind_the_next_request_and_a_faulty_edit_keeps_both(site):
    site.listing(ROWS)
    site.define(model("m", "t"))
    site.define(dashboard("d", "m"))
    site.start()
    teller, accountant, both = (
        site.user(groups=g) for g in (["tellers"], ["finance"], ["tellers", "finance"])
    )

    def statuses(path):
        return [user.post(path, {}).status for user in (teller, accountant, both)]

    assert statuses("/reports/r") == statuses("/dashboards/d") == [200, 200, 200]
    site.report("r", "t", ["id"], access={"view": FINANCE})
    assert statuses("/reports/r") == [404, 200, 200]
    site.report("r", "t", ["idd"], access={"view": {"groups": ["tellers"]}, "export": {"roles": ["admin"]}})
    assert statuses("/reports/r") == [404, 404, 200]
    assert both.export("r", "csv").status == 403
    site.report("r", "t", ["idd"])
    assert statuses("/reports/r") == [404, 404, 200]
    site.define(dashboard("d", "mm", access={"view": FINANCE}))
    assert statuses("/dashboards/d") == [404, 200, 200]
    site.define(dashboard("d", "m", access={"view": {"grups": ["finance"]}}))
    assert statuses("/dashboards/d") == [404, 404, 404]


def test_only_admins_get_the_size_of_a_snapshot_under_a_row_policy(site):
    site.dataset("t", ROWS, access={"rows": "region in user.regions"})
    site.report("probe", "t", ["id"], where="desk = 'b'")
    admin, editor = site.start(), site.user("editor", regions=["East"])
    assert [b'"probe"' in user.get("/metrics").ok().body for user in (admin, editor)] == [True, False]


def test_admins_list_each_access_with_what_it_rests_on(site):
    site.dataset("t", ROWS, access={"export": EXPORTS[0]})
    site.function("same", ["x"], "x")
    site.define(model("m", "t", label="M"), dashboard("d", "m", access={"view": FINANCE}))
    admin = site.start(accelerated=False)
    keys = ("kind", "name", "label", "access", "reads", "unsettled")
    assert [[each[key] for key in keys] for each in admin.get("/grants").ok().json()["resources"]] == [
        ["dataset", "t", None, {"export": {"groups": ["tellers"], "maxRows": "2"}}, [], False],
        ["model", "m", "M", None, [{"kind": "dataset", "name": "t"}], False],
        ["dashboard", "d", None, {"view": FINANCE}, [{"kind": "model", "name": "m"}], False],
    ]

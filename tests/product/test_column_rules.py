"""Hidden and masked columns."""

import json

import pytest

from bench.driver import criterion, sort_key
from tests.support.user import engine_twin, error_of

PEOPLE = {
    "id": [1, 2, 3, 4, 5],
    "name": ["Wang", "Li", "Zhao", "Li", "X"],
    "phone": ["13900001111", "13800002222", "123", None, "13700001111"],
    "mail": ["a@x.cn", "b@y.cn", "nothing", None, "c@d@z.cn"],
    "salary": [30, 10, 50, 20, 40],
    "city": ["b", "a", "b", "a", "b"],
}
COMPLIANCE = {"groups": ["compliance"]}
RULES = [
    {"field": "phone", "mask": "last4", "except": COMPLIANCE},
    {"field": "salary", "hidden": True, "except": {"roles": ["editor"], **COMPLIANCE}},
]
MASKED_PHONES = ["****1111", "****2222", "****", None, "****1111"]
MASKS = {
    "first1": ("name", "first1", ["W****", "L****", "Z****", "L****", "****"]),
    "email": ("mail", "email", ["****@x.cn", "****@y.cn", "****", None, "****@z.cn"]),
    "stars": ("salary", "stars", ["****"] * 5),
    "band": ("salary", {"sql": "value // 25 * 25"}, [25, 0, 50, 0, 25]),
    "other": ("name", {"sql": "city || '?'"}, ["b?", "a?", "b?", "a?", "b?"]),
}
MODEL = {
    "kind": "model",
    "name": "m",
    "from": "t",
    "dimensions": ["t.city", "t.phone", {"name": "rich", "sql": "salary > 25"}],
    "measures": [
        {"name": "people", "sql": "count(*)"},
        {"name": "payroll", "sql": "sum(salary)"},
        {"name": "phones", "sql": "count(distinct phone)"},
        {"name": "well_paid", "sql": "count(*) filter (where salary > 25)"},
        {"name": "average", "sql": "payroll / people"},
    ],
}
TILES = [
    {"chart": "bar", "dimensions": ["city"], "measures": ["people"]},
    {"chart": "bar", "dimensions": ["city"], "measures": ["payroll"]},
]


@pytest.fixture(scope="module")
def bank(shared_site):
    site = shared_site
    site.dataset("t", PEOPLE, key=["id"], access={"columns": RULES})
    site.dataset("open", path="t")
    site.dataset("calls", {"phone": ["123", "123", "9"], "minutes": [1, 2, 3]})
    site.dataset("masked_calls", path="calls", access={"columns": RULES[:1]})
    computed = [{"name": "prefix", "sql": "left(phone, 3)"}, {"name": "twice", "sql": "salary * 2"}]
    site.report("r", "t", ["t.id", "t.phone", "t.salary", *computed])
    site.report("by_salary", "t", ["t.name", "t.salary"], orderBy=["t.salary"])
    site.report("only_phone", "open", ["open.phone"], access={"columns": RULES[:1]})
    site.report("by_phone", "open", ["open.phone", "open.id"], access={"columns": RULES[:1]})
    site.report("probe", "t", ["t.id"], where="salary > 25")
    site.report("vouched", "t", ["t.id"], where="salary > 25", access={"view": {"roles": ["viewer"]}})
    for calls in ("calls", "masked_calls"):
        joins = [{"dataset": "t", "condition": f"t.phone = {calls}.phone"}]
        site.report(calls, calls, [f"{calls}.minutes", "t.phone"], joins=joins)
    for name, (field, mask, _) in MASKS.items():
        rules = [{"field": field, "mask": mask}]
        site.report(name, "open", [f"open.{field}"], orderBy=["open.id"], access={"columns": rules})
    site.define(MODEL, MODEL | {"name": engine_twin("m"), "accelerate": False})
    site.define({"kind": "dashboard", "name": "d", "model": "m", "filters": ["city", "rich"], "tiles": TILES})
    site.start()
    return site


def ids_of(fields):
    return [field["fieldId"] for field in fields]


def test_each_user_gets_their_own_columns_from_every_path(bank):
    plain = bank.user("admin").rows("r")
    assert plain[0] == [1, "13900001111", 30, "139", 60]
    assert bank.user(groups=["x", "compliance"]).rows("r") == plain
    assert bank.user("editor").rows("r")[0] == [1, "****1111", 30, 60]
    assert bank.user().rows("r") == [[id_, phone] for id_, phone in enumerate(MASKED_PHONES, 1)]
    assert bank.user(groups=["Compliance"]).rows("r")[0] == [1, "****1111"]


def test_headers_and_listings_have_only_what_the_user_sees(bank):
    viewer = bank.user()
    listed = next(report for report in viewer.get("/reports").json()["reports"] if report["name"] == "r")
    for answer in (listed, viewer.page("r")):
        assert [(h["fieldId"], h.get("masked")) for h in answer["headers"]] == [
            ("t.id", None),
            ("t.phone", True),
        ]
        assert ids_of(answer["criteriaFields"]) == ["t.id"]
    model = viewer.get("/models").json()["models"][0]
    assert (ids_of(model["dimensions"]), ids_of(model["measures"])) == (["city"], ["people"])
    for path in ("/reports", "/models", "/dashboards"):
        for word in (b"payroll", b"rich", b'"t.salary"', b"twice"):
            assert word not in viewer.get(path).ok().body


@pytest.mark.parametrize("name", MASKS)
def test_masks(bank, name):
    assert bank.user().column(name) == MASKS[name][2]


@pytest.mark.parametrize("field", ["t.phone", "t.salary", "prefix", "twice"])
def test_a_criterion_or_sort_on_a_hidden_or_masked_column_is_refused(bank, field):
    viewer, test = bank.user(), criterion(field, "isNull")
    for request in ({"criteria": [test]}, {"criteria": [{"anyOf": [test]}]}, {"orderBy": [sort_key(field)]}):
        bank.user("admin").page("r", request, cached=True)
        assert viewer.refusal("r", request)[0] == (400, "invalid_request")
        assert viewer.ask("r", request, cached=True).status == 400


def test_hints_name_no_hidden_column(bank):
    request, query = {"orderBy": [sort_key("t.salery")]}, {"model": "m", "measures": ["payrol"]}
    for user, hinted in ((bank.user("admin"), True), (bank.user(), False)):
        assert ("t.salary" in error_of(user.ask("r", request))[1]) == hinted
        assert ("payroll" in error_of(user.post("/query", query))[1]) == hinted


def test_the_order_of_rows_tells_nothing(bank):
    admin, viewer = bank.user("admin"), bank.user()
    assert admin.column("by_salary") == ["Li", "Li", "Wang", "X", "Zhao"]
    assert viewer.column("by_salary") == PEOPLE["name"]
    assert viewer.column("only_phone") == ["****", "****1111", "****1111", "****2222", None]
    assert [row[1] for row in admin.rows("by_phone")] == [3, 5, 2, 1, 4]
    assert [row[1] for row in viewer.rows("by_phone")] == PEOPLE["id"]
    pages = [viewer.rows("by_phone", maxItemCount=2, pageNumber=number) for number in (1, 2, 3)]
    assert [row[1] for page in pages for row in page] == PEOPLE["id"]


def test_choosing_rows_by_a_hidden_column_needs_an_admin_s_word(bank):
    viewer = bank.user()
    assert viewer.refusal("probe", {})[0] == viewer.refusal("calls", {})[0] == (403, "forbidden")
    assert "probe" not in [report["name"] for report in viewer.get("/reports").json()["reports"]]
    assert viewer.column("vouched") == bank.user("editor").column("probe") == [1, 3, 5]
    assert viewer.rows("masked_calls") == [[1, "****"], [2, "****"], [3, None]]


@pytest.mark.parametrize("model", ["m", engine_twin("m")])
@pytest.mark.parametrize(
    "keys",
    [
        {"dimensions": ["phone"]},
        {"dimensions": ["rich"]},
        *({"measures": [name]} for name in ("payroll", "phones", "well_paid", "average")),
        {"criteria": [criterion("phone", "startsWith", "139")]},
        {"criteria": [criterion("payroll", "gt", 50)]},
        {"orderBy": [sort_key("payroll")]},
        {"top": {"dimension": "city", "by": "payroll"}},
    ],
)
def test_a_query_cannot_use_what_reads_such_a_column(bank, model, keys):
    query = {"model": model, "dimensions": ["city"], "measures": ["people"]} | keys
    bank.user(**COMPLIANCE).post("/query", query).ok()
    for path in ("/query", "/query/export?format=csv"):
        assert error_of(bank.user().post(path, query))[0] == (400, "invalid_request")


@pytest.mark.parametrize("model", ["m", engine_twin("m")])
def test_values_and_detail_rows(bank, model):
    viewer = bank.user()
    rows = [
        [id_, city, phone]
        for id_, city, phone in zip(PEOPLE["id"], PEOPLE["city"], MASKED_PHONES, strict=True)
    ]
    assert viewer.post(f"/models/{model}/rows", {}).ok().json()["rows"] == rows
    lines = viewer.post(f"/models/{model}/rows/export?format=jsonl", {}).ok().body.splitlines()
    assert [list(json.loads(line).values()) for line in lines] == rows
    for route, request in (
        ("values", {"fieldId": "phone"}),
        ("values", {"fieldId": "city", "criteria": [criterion("rich", "eq", True)]}),
        ("rows", {"cell": [{"name": "phone", "value": "123"}]}),
        ("rows", {"measure": "well_paid"}),
        ("rows", {"orderBy": [sort_key("phone")]}),
    ):
        bank.user("admin").post(f"/models/{model}/{route}", request).ok()
        assert viewer.post(f"/models/{model}/{route}", request).status == 400


def test_a_dashboard_loses_the_tiles_and_filters_that_need_them(bank):
    for user, tiles, filters in ((bank.user("editor"), 2, 2), (bank.user(), 1, 1)):
        answer = user.post("/dashboards/d", {}).ok().json()
        (listed,) = user.get("/dashboards").json()["dashboards"]
        assert (len(answer["tiles"]), len(listed["tiles"]), len(listed["filters"])) == (tiles, tiles, filters)
        assert (answer["tiles"][0]["rows"], answer["meta"]["servedBy"]) == ([["a", 2], ["b", 3]], "rollup")


def test_a_hidden_time_is_no_anchor(site):
    site.dataset(
        "t", "select 1 id, date '2025-01-31' as born", access={"columns": [{"field": "born", "hidden": True}]}
    )
    measures = [{"name": "n", "sql": "count(*)"}, {"name": "closing", "sql": "count(*)", "last": "born"}]
    site.define(MODEL | {"time": "born", "dimensions": ["t.id", "t.born"], "measures": measures})
    admin, viewer = site.start(), site.user()
    anchored = criterion("born", "within", "last 7 days") | {"anchor": "data"}
    for keys in ({"measures": ["closing"]}, {"measures": ["n"], "criteria": [anchored]}):
        assert admin.post("/query", {"model": "m", **keys}).ok().json()["rows"] == [[1]]
        assert viewer.post("/query", {"model": "m", **keys}).status == 400
    assert viewer.post("/query", {"model": "m", "measures": ["n"]}).ok().json()["rows"] == [[1]]


def test_a_faulty_edit_keeps_the_rules_of_both_versions(site):
    site.dataset("t", PEOPLE)
    columns = ["t.id", "t.phone", "t.salary"]
    site.report("r", "t", columns, access={"columns": RULES[:1]})
    admin, viewer = site.start(), site.user()
    assert viewer.page("r", cached=True)["rows"][0] == [1, "****1111", 30]

    site.report("r", "t", ["t.idd"], access={"columns": RULES[1:]})
    assert viewer.page("r", cached=True)["rows"][0] == [1, "****1111"]
    site.report("r", "t", columns, access={"columns": [{"field": "idd", "hidden": True}]})
    assert viewer.page("r", cached=True)["rows"] == []
    site.report("r", "t", columns, access={"colums": RULES})
    assert viewer.ask("r", {}, cached=True).status == 404
    assert admin.page("r")["totalRows"] == 5
    site.report("r", "t", columns)
    assert viewer.page("r", cached=True)["rows"][0] == [1, "13900001111", 30]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"field": "phome", "hidden": True}, 'did you mean "phone"'),
        ({"field": "phone"}, "either `hidden: true` or a `mask`"),
        ({"field": "phone", "mask": "last5"}, 'did you mean "last4"'),
        ({"field": "phone", "mask": {"sql": "user.name"}}, "attributes"),
        ({"field": "phone", "hidden": True, "except": {"roles": ["teller"]}}, "under `groups`"),
    ],
)
def test_a_faulty_rule_is_reported(site, rule, cause):
    site.listing(PEOPLE, access={"columns": [rule]})
    assert cause in site.problems()


def test_a_broken_report_suggests_no_hidden_column(site):
    site.listing(PEOPLE, access={"columns": RULES})
    admin = site.start()
    site.report("new", "t", ["t.salery"])
    assert error_of(admin.ask("new", {}))[1].endswith('unknown field "t.salery"')
    assert "salary" not in error_of(site.user().ask("new", {}))[1]

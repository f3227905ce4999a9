"""The shape of an answer, its paging and its order."""

import pytest

from bench.driver import criterion, sort_key
from tests.support.user import error_of

INVALID = (400, "invalid_request")


@pytest.fixture(scope="module")
def admin(shared_site):
    site = shared_site
    fields = [
        {"column": "c0", "name": "serial", "id": 1111, "label": "流水号"},
        {"column": "c1", "name": "amount"},
    ]
    postings = (
        "select i as c0, (i * 1.5)::decimal(9, 2) as c1, i % 3 as branch, i as pin from range(123) t(i)"
    )
    site.dataset("postings", postings, id="dddd01", key=["serial"], fields=fields)
    site.report(
        7,
        {"dataset": "postings", "as": "p"},
        ["p.serial", {"field": "p.amount", "label": "金额"}, {"name": "doubled", "sql": "p.serial * 2"}],
        label="Postings",
        criteriaFields=["p.serial", "p.branch"],
    )
    site.dataset("ties", {"rank": [1] * 5, "name": ["d", "b", "e", "a", "c"]})
    site.report("ties", "ties", ["ties.rank", "ties.name"], orderBy=["ties.rank"])
    site.report("twins", "ties", ["ties.rank"])
    site.dataset("numbers", {"n": [1, 2, 9, 8]})
    site.report("numbers", "numbers", ["numbers.n"])
    site.dataset("words", {"word": ["é", None, "a", "😀", "Z", "", "\uff5e", "张", "a ", "ab"]})
    site.report("words", "words", ["words.word"])
    site.dataset("names", {"name": ["张三丰"] * 3})
    site.report("names", "names", ["names.name"])
    grid = "select 7 - i as id, i as position, i % 2 as a, i // 2 % 2 as b from range(8) t(i)"
    site.dataset("grid", grid, key=["id"])
    site.report("grid", "grid", ["grid.position", "grid.a"], orderBy=["grid.b desc"])
    site.dataset("nothing", "select 1 as n where false")
    site.report("nothing", "nothing", ["nothing.n"])
    return site.start()


def test_an_empty_request_gives_the_first_fifty_rows_and_exact_totals(admin):
    answer = admin.page("7")
    assert (answer["totalRows"], answer["totalPages"]) == (123, 3)
    assert answer["rows"] == [[i, f"{i * 1.5:.2f}", i * 2] for i in range(50)]
    assert admin.ask("7", b"").json()["rows"] == answer["rows"]
    assert {"servedBy", "dataVersion", "elapsedMs", "dataAsOf"} <= answer["meta"].keys()


def test_headers_carry_ids_physical_names_and_labels(admin):
    keys = ("fieldId", "codeName", "fieldName", "displayName", "dataSetId", "type")
    serial = ("1111", "c0", "serial", "流水号", "dddd01", "integer")
    answer = admin.page("7")
    assert [tuple(header[key] for key in keys) for header in answer["headers"]] == [
        serial,
        ("p.amount", "c1", "amount", "金额", "dddd01", "decimal"),
        ("doubled", None, "doubled", "doubled", None, "integer"),
    ]
    assert [tuple(field[key] for key in keys) for field in answer["criteriaFields"]] == [
        serial,
        ("p.branch", "branch", "branch", "branch", "dddd01", "integer"),
    ]


def test_criteria_fields_default_to_the_columns_and_ids_to_names(admin):
    answer = admin.page("ties")
    assert answer["criteriaFields"] == answer["headers"]
    assert (answer["headers"][0]["fieldId"], answer["headers"][0]["dataSetId"]) == ("ties.rank", "ties")


def test_the_reports_are_listed(admin):
    listed = {report["name"]: report for report in admin.get("/reports").ok().json()["reports"]}
    assert listed["7"]["label"] == "Postings"
    assert listed["7"]["headers"] == admin.page("7")["headers"]


def test_a_criterion_may_name_its_dataset(admin):
    assert admin.column("7", {**criterion("1111", "between", 4, 6), "dataSetId": "dddd01"}) == [4, 5, 6]
    assert admin.refusal("7", {"criteria": [{**criterion("1111", "eq", 4), "dataSetId": "x"}]})[0] == INVALID


def test_a_field_that_is_not_shown_can_filter_and_sort(admin):
    assert admin.column("7", criterion("p.branch", "eq", 2), maxItemCount=3) == [2, 5, 8]
    assert admin.column("7", orderBy=[sort_key("p.branch", True)], maxItemCount=3) == [2, 5, 8]


def test_a_column_can_sort_although_it_cannot_filter(admin):
    assert admin.column("7", orderBy=[sort_key("doubled", True)], maxItemCount=2) == [122, 121]
    assert admin.refusal("7", {"criteria": [criterion("doubled", "eq", 2)]})[0] == INVALID


@pytest.mark.parametrize(("page", "rows"), [(3, 23), (4, 0), (2**31 + 1, 0), (2**53, 0)])
def test_the_last_page_is_short_and_later_ones_are_empty(admin, page, rows):
    assert len(admin.rows("7", pageNumber=page, maxItemCount=50)) == rows
    assert admin.page("7", {"pageNumber": page})["totalPages"] == 3


@pytest.mark.parametrize(("report", "criteria"), [("7", [criterion("1111", "lt", 0)]), ("nothing", [])])
def test_no_match_gives_no_pages(admin, report, criteria):
    assert admin.rows(report, *criteria) == []
    assert admin.page(report, {"criteria": criteria})["totalPages"] == 0


def test_pages_hold_each_row_once_when_sort_keys_tie(admin):
    pages = [admin.rows("ties", maxItemCount=2, pageNumber=number) for number in (1, 2, 3)]
    assert pages == [[[1, "a"], [1, "b"]], [[1, "c"], [1, "d"]], [[1, "e"]]]


def test_identical_rows_are_all_kept(admin):
    assert admin.column("twins") == [1] * 5


def test_the_whole_result_is_sorted_before_it_is_paged(admin):
    assert admin.column("numbers", orderBy=[sort_key("numbers.n", True)], maxItemCount=2) == [9, 8]


def test_order_is_the_request_then_the_report_then_the_key(admin):
    assert admin.column("grid") == [7, 6, 3, 2, 5, 4, 1, 0]
    assert admin.column("grid", orderBy=[{"fieldId": "grid.a"}]) == [6, 2, 4, 0, 7, 3, 5, 1]


def test_text_sorts_by_code_point_with_nulls_last_both_ways(admin):
    ascending = ["", "Z", "a", "a ", "ab", "é", "张", "\uff5e", "😀"]
    assert admin.column("words") == [*ascending, None]
    assert admin.column("words", orderBy=[sort_key("words.word", True)]) == [*reversed(ascending), None]


def test_equal_chinese_text_sorts_descending_under_a_limit(admin):
    assert admin.column("names", orderBy=[sort_key("names.name", True)], maxItemCount=1) == ["张三丰"]


def test_an_admin_may_ask_for_the_engine(admin):
    assert admin.page("7", {"accelerate": False})["meta"]["servedBy"] == "engine"


def test_no_cache_bypasses_a_remembered_answer(admin):
    paths = [admin.page("7", {"pageNumber": 2}, cached)["meta"]["servedBy"] for cached in (True, True, False)]
    assert paths[1:] == ["cache", "snapshot"]


@pytest.mark.parametrize(
    ("request_body", "cause"),
    [
        ({"pageNumber": 0}, "pageNumber"),
        ({"pageNumber": 1.5}, "pageNumber"),
        ({"maxItemCount": 0}, "maxItemCount"),
        ({"maxItemCount": 10_001}, "maxItemCount"),
        ({"pageNumbr": 1}, "pageNumber"),
        ({"criteria": {}}, "criteria"),
        ({"criteria": [criterion("p.pin", "eq", 1)]}, "p.pin"),
        ({"orderBy": [sort_key("p.pin")]}, "p.pin"),
        ({"orderBy": [{"fieldId": "1111", "descending": "perhaps"}]}, "descending"),
        ({"orderBy": [{"fieldId": "1111", "desc": True}]}, "desc"),
        ([], "object"),
        (b'{"pageNumber": 1', "JSON"),
        (b'{"criteria": "\xff"}', "JSON"),
        pytest.param(b"[" * 100_000, "nested", id="deep nesting"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(admin, request_body, cause):
    kind, message = error_of(admin.ask("7", request_body))
    assert kind == INVALID
    assert cause in message


def test_an_unknown_report_is_not_found(admin):
    kind, message = error_of(admin.ask("numbrs", {}))
    assert kind == (404, "not_found")
    assert "numbrs" in message

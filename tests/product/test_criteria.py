"""Each operator, on values that other products have got wrong. Every case names the ids that match."""

import datetime as dt
import math
from decimal import Decimal

import pyarrow as pa
import pytest

from bench.driver import criterion

BIG = 401501121320267725
ALL, PRESENT = [0, 1, 2, 3, 4], [0, 1, 2, 3]
MOMENTS = ["2024-12-31T23:59:59.999999", "2025-01-01T00:00", "2025-01-31T15:00", "2025-02-01T00:00"]
# In New York, 9 March 2025 has 23 hours, from 05:00 UTC to 04:00 UTC.
ZONED = ["2025-03-09T04:59:59Z", "2025-03-09T05:00Z", "2025-03-10T03:59:59Z", "2025-03-10T04:00Z"]
COLUMNS = {
    "letter": ["A", "B", "", "a"],
    "note": ["50%", "500", "a_b", "MÜLLER O'Neil \\"],
    "amount": [Decimal(text) for text in ("10.00", "10.01", "-5.00", "0.00")],
    "big": [BIG, BIG + 1, -(2**63), 2**63 - 1],
    "ratio": [3.0, math.nan, -0.0, -math.inf],
    "flag": [True, False, True, False],
    "day": [dt.date.fromisoformat(text[:10]) for text in MOMENTS],
    "moment": [dt.datetime.fromisoformat(text) for text in MOMENTS],
    "zoned": [dt.datetime.fromisoformat(text) for text in ZONED],
    "clock": [dt.time(0), dt.time(9, 30), dt.time(9, 30, 0, 1), dt.time(23, 59, 59)],
    "bytes": [b"\xff\x00", b"", b"\xff", b"a"],
    "tags": [["vip", "new"], [], ["VIP"], ["old"]],
}


@pytest.fixture(scope="module")
def admin(shared_site):
    shared_site.settings(timeZone="America/New_York")
    columns = {"id": ALL, **{name: [*values, None] for name, values in COLUMNS.items()}}
    shared_site.listing(columns, key=["id"], fields=[{"name": "bytes", "type": "binary"}])
    shared_site.dataset("threes", {"x": pa.array([3, math.nan, 3], pa.float64())})
    shared_site.report("threes", "threes", ["threes.x"])
    return shared_site.start()


@pytest.mark.parametrize(
    ("field", "operator", "values", "ids"),
    [
        ("letter", "eq", ["A"], [0]),
        ("day", "between", ["20250101", 20250131], [1, 2]),
        ("letter", "eq", [""], [2]),
        ("letter", "eq", ["A' or '1' = '1"], []),
        ("letter", "ne", ["A"], [1, 2, 3, 4]),
        ("letter", "ne", ["absent"], ALL),
        ("letter", "in", ["B", "a", "B", "absent"], [1, 3]),
        ("letter", "in", [], []),
        ("letter", "notIn", ["A", "B"], [2, 3, 4]),
        ("letter", "notIn", [], ALL),
        ("letter", "lt", ["B"], [0, 2]),
        ("letter", "lte", ["B"], [0, 1, 2]),
        ("letter", "gt", ["B"], [3]),
        ("letter", "gte", ["AA"], [1, 3]),
        ("letter", "isNull", [], [4]),
        ("letter", "isNotNull", [], PRESENT),
        ("letter", "BETWEEN", ["A", "B"], [0, 1]),
        ("letter", "NOTin", ["A"], [1, 2, 3, 4]),
        ("note", "contains", ["%"], [0]),
        ("note", "contains", ["_"], [2]),
        ("note", "contains", ["\\"], [3]),
        ("note", "contains", ["o'n"], [3]),
        ("note", "contains", [""], PRESENT),
        ("note", "startsWith", ["mül"], [3]),
        ("note", "startsWith", ["0"], []),
        ("note", "eq", [500], [1]),
        ("amount", "gt", ["10.005"], [1]),
        ("amount", "gte", [10.005], [1]),
        ("amount", "lte", ["10.005"], [0, 2, 3]),
        ("amount", "eq", ["10.005"], []),
        ("amount", "ne", ["10.005"], ALL),
        ("amount", "eq", [10.01], [1]),
        ("amount", "in", [10, "-5.000", "0.001"], [0, 2]),
        ("amount", "gt", ["-1e-50"], [0, 1, 3]),
        ("amount", "between", ["0", "10"], [0, 3]),
        ("amount", "between", [None, "0"], [2, 3]),
        ("amount", "between", ["10", None], [0, 1]),
        ("amount", "between", ["10", "0"], []),
        ("big", "eq", [BIG], [0]),
        ("big", "eq", [str(BIG + 1)], [1]),
        ("big", "gt", [f"{BIG}.5"], [1, 3]),
        ("big", "lt", [1e30], PRESENT),
        ("big", "gt", ["1e30"], []),
        ("big", "gt", ["-1e300"], PRESENT),
        ("big", "eq", [2**63], []),
        ("big", "eq", [2**64 + BIG], []),
        ("big", "lte", [-(2**63)], [2]),
        ("ratio", "eq", ["NaN"], [1]),
        ("ratio", "gt", ["Infinity"], [1]),
        ("ratio", "eq", [0], [2]),
        ("ratio", "lt", [0], [3]),
        ("flag", "eq", [True], [0, 2]),
        ("flag", "ne", ["true"], [1, 3, 4]),
        ("day", "between", ["2025-01-01", "2025-01-31"], [1, 2]),
        ("day", "gte", ["2025-01-31T00:00:01"], [3]),
        ("moment", "between", ["2025-01-01", "2025-01-31"], [1, 2]),
        ("moment", "between", ["2025-01-01", "2025-01-31T00:00:00"], [1]),
        ("moment", "eq", ["2025-01-31"], [2]),
        ("moment", "ne", ["2025-01-31"], [0, 1, 3, 4]),
        ("moment", "in", ["2024-12-31", "2025-02-01T00:00:00"], [0, 3]),
        ("moment", "notIn", ["2024-12-31", "2025-01-31"], [1, 3, 4]),
        ("moment", "lt", ["2025-01-31"], [0, 1]),
        ("moment", "lte", ["2025-01-31"], [0, 1, 2]),
        ("moment", "gt", ["2025-01-31"], [3]),
        ("moment", "gte", ["2025-01-31"], [2, 3]),
        ("moment", "gte", ["2024-12-31T23:59:59.9999991"], [1, 2, 3]),
        ("moment", "lte", ["9999-12-31"], PRESENT),
        ("zoned", "eq", ["2025-03-09"], [1, 2]),
        ("zoned", "eq", ["2025-03-09T00:00:00"], [1]),
        ("zoned", "gte", ["2025-03-10T12:00:00+08:00"], [3]),
        ("clock", "between", ["09:30", "23:59"], [1, 2]),
        ("clock", "gt", ["09:30:00"], [2, 3]),
        ("bytes", "eq", ["/wA="], [0]),
        ("bytes", "gte", ["/w=="], [0, 2]),
        ("tags", "contains", ['"vip"'], [0, 2]),
        ("tags", "eq", ["[]"], [1]),
    ],
    ids=str,
)
def test_matches(admin, field, operator, values, ids):
    assert admin.column("r", criterion(f"t.{field}", operator, *values)) == ids


def test_a_json_number_is_compared_by_its_digits(admin):
    criteria = b'[{"fieldId": "t.amount", "operator": "gte", "values": [10.0000000000000000000001]}]'
    for report in ("r", "r_unaccelerated"):
        assert [row[0] for row in admin.ask(report, b'{"criteria": %s}' % criteria).json()["rows"]] == [1]


def test_nan_is_found_although_the_statistics_of_its_file_omit_it(admin):
    assert admin.column("threes", criterion("threes.x", "ne", 3)) == ["NaN"]
    assert admin.column("threes", criterion("threes.x", "gt", 3)) == ["NaN"]


def test_criteria_are_joined_by_and_and_any_of_by_or(admin):
    either = {"anyOf": [criterion("t.letter", "eq", "B"), {"anyOf": [criterion("t.amount", "lt", 0)]}]}
    assert admin.column("r", either) == [1, 2]
    assert admin.column("r", either, criterion("t.flag", "eq", True)) == [2]
    assert admin.column("r", {"anyOf": []}) == []


def test_is_null_needs_no_values_key(admin):
    assert admin.column("r", {"fieldId": "t.day", "operator": "isNull"}) == [4]


def test_a_long_list_of_values(admin):
    assert admin.column("r", criterion("t.big", "in", *range(BIG + 1, BIG + 5000))) == [1]


@pytest.mark.parametrize(
    ("refused", "cause"),
    [
        (criterion("t.amont", "eq", 1), "t.amount"),
        (criterion("t.amount", "like", 1), "like"),
        (criterion("t.amount", "eq", "ten"), "ten"),
        (criterion("t.amount", "eq", None), "null"),
        (criterion("t.amount", "in", 1, None), "null"),
        (criterion("t.amount", "eq"), "eq"),
        (criterion("t.amount", "eq", 1, 2), "eq"),
        (criterion("t.amount", "eq", [1]), "array"),
        (criterion("t.amount", "between", 1), "between"),
        (criterion("t.amount", "isNull", 1), "isNull"),
        (criterion("t.amount", "contains", "1"), "contains"),
        (criterion("t.day", "startsWith", "2025"), "startsWith"),
        (criterion("t.day", "eq", "2025-02-30"), "2025-02-30"),
        (criterion("t.day", "eq", "03/04/2025"), "03/04/2025"),
        (criterion("t.flag", "eq", "perhaps"), "perhaps"),
        (criterion("t.bytes", "eq", "%%"), "%%"),
        ({"fieldId": "t.amount", "values": [1]}, "operator"),
        ({"fieldId": "t.amount", "operator": "in", "value": [1]}, "value"),
    ],
    ids=str,
)
def test_a_bad_criterion_is_refused_with_its_cause(admin, refused, cause):
    kind, message = admin.refusal("r", {"criteria": [refused]})
    assert kind == (400, "invalid_request")
    assert cause in message

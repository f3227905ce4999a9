"""How each type is spelled in JSON."""

import pytest

CASES = [
    ("10.5::decimal(9, 2)", "decimal", "10.50"),
    ("-0.05::decimal(4, 2)", "decimal", "-0.05"),
    ("7::decimal(5, 0)", "decimal", "7"),
    (f"'{'9' * 28}.{'9' * 10}'::decimal(38, 10)", "decimal", f"{'9' * 28}.{'9' * 10}"),
    ("(-128)::tinyint", "integer", -128),
    ("9007199254740992", "integer", 2**53),
    ("-9007199254740992", "integer", -(2**53)),
    ("9007199254740993", "integer", "9007199254740993"),
    ("-401501121320267725", "integer", "-401501121320267725"),
    ("18446744073709551615::ubigint", "integer", "18446744073709551615"),
    ("0.1::double + 0.2::double", "double", 0.30000000000000004),
    ("0.5::float", "double", 0.5),
    ("'-0.0'::double", "double", 0),
    ("'nan'::double", "double", "NaN"),
    ("'inf'::double", "double", "Infinity"),
    ("'-inf'::double", "double", "-Infinity"),
    ("true", "boolean", True),
    ("date '2025-01-31'", "date", "2025-01-31"),
    ("date '0001-01-01'", "date", "0001-01-01"),
    ("time '15:00'", "time", "15:00:00"),
    ("time '15:00:00.25'", "time", "15:00:00.250"),
    ("timestamp '2025-01-31 15:00'", "timestamp", "2025-01-31T15:00:00"),
    ("timestamp '1969-12-31 23:59:59.0001'", "timestamp", "1969-12-31T23:59:59.000100"),
    ("timestamp '9999-12-31 23:59:59.999999'", "timestamp", "9999-12-31T23:59:59.999999"),
    ("'2025-01-31 15:00:00.000000001'::timestamp_ns", "timestamp", "2025-01-31T15:00:00.000000001"),
    ("timestamptz '2025-01-31 15:00:00+00'", "timestamptz", "2025-01-31T16:00:00+01:00"),
    ("timestamptz '2025-07-31 15:00:00+00'", "timestamptz", "2025-07-31T17:00:00+02:00"),
    ("'\\xFF\\x00'::blob", "binary", "/wA="),
    ("'\"<b>\\' || chr(10) || chr(0) || '😀'", "string", '"<b>\\\n\0😀'),
    ("''", "string", ""),
    ("null::varchar", "string", None),
    ("[1, null, 401501121320267725]", "list", [1, None, "401501121320267725"]),
    ("[10.5::decimal(9, 2)]", "list", ["10.50"]),
    ("{'a': 1, 'b': ['x']}", "json", {"a": 1, "b": ["x"]}),
    ("'{\"a\": [true, null]}'::json", "json", {"a": [True, None]}),
]


@pytest.fixture(scope="module")
def spelled(shared_site):
    shared_site.settings(timeZone="Europe/Berlin")
    shared_site.listing("select " + ", ".join(f"{sql} as c{i}" for i, (sql, _, _) in enumerate(CASES)))
    admin = shared_site.start()
    types = [header["type"] for header in admin.page("r")["headers"]]
    return dict(zip((sql for sql, _, _ in CASES), zip(types, admin.rows("r")[0], strict=True), strict=True))


@pytest.mark.parametrize(("sql", "kind", "value"), CASES, ids=[sql for sql, _, _ in CASES])
def test_spelling(spelled, sql, kind, value):
    assert spelled[sql] == (kind, value)
    assert type(spelled[sql][1]) is type(value)

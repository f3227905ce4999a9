"""Each database's types, with the values at their edges."""

import pytest

from bench.driver import criterion, wait_for

UNSIGNED_MAX = str(2**64 - 1)
NINES = "9" * 65

# The column's declaration, a value as SQL, and the type and value that a report gives.
# Both servers' clocks are at +08:00.
COMMON = [
    ("bigint", "-9223372036854775808", "integer", "-9223372036854775808"),
    ("decimal(18,2)", "-0.5", "decimal", "-0.50"),
    ("decimal(38,0)", "9" * 38, "decimal", "9" * 38),
    ("decimal(65,0)", "7", "decimal", "7"),
    ("decimal(65,0)", NINES, "string", NINES),
    ("double precision", "0.30000000000000004e0", "double", 0.30000000000000004),
    ("varchar(9)", "'张😀 '", "string", "张😀 "),
    ("varchar(9)", "''", "string", ""),
    ("text", "repeat('张', 9000)", "string", "张" * 9000),
    ("date", "'0001-01-01'", "date", "0001-01-01"),
    ("date", "null", "date", None),
    ("time(6)", "'23:59:59.999999'", "time", "23:59:59.999999"),
    ("json", """'{"a": [1]}'""", "json", {"a": [1]}),
]
MYSQL = [
    ("tinyint(1)", "2", "integer", 2),
    ("bigint unsigned", UNSIGNED_MAX, "integer", UNSIGNED_MAX),
    ("int(5) zerofill", "7", "integer", 7),
    ("year", "2025", "integer", 2025),
    ("bit(10)", "b'1000000001'", "integer", 513),
    ("bit(64)", UNSIGNED_MAX, "integer", UNSIGNED_MAX),
    ("float", "1234567", "double", 1234567),
    ("float", "0.1", "double", 0.1),
    ("date", "'0000-00-00'", "date", None),
    ("datetime", "'2025-01-00 10:00:00'", "timestamp", None),
    ("datetime(6)", "'2025-01-31 15:00:00.000001'", "timestamp", "2025-01-31T15:00:00.000001"),
    ("timestamp", "'2025-01-31 15:00:00'", "timestamptz", "2025-01-31T07:00:00+00:00"),
    ("time", "'-838:59:59'", "string", "-838:59:59"),
    ("varbinary(4)", "x'00ff'", "binary", "AP8="),
    ("enum('low', 'high')", "'high'", "string", "high"),
    ("set('a', 'b')", "'a,b'", "string", "a,b"),
    ("varchar(9) character set gbk", "'张三丰'", "string", "张三丰"),
]
POSTGRES = [
    ("boolean", "true", "boolean", True),
    ("numeric", "1.250", "decimal", "1.250"),
    ("numeric(5,2)", "'NaN'", "string", "NaN"),
    ("numeric(3,-2)", "12345", "decimal", "12300"),
    ("real", "0.1", "double", 0.1),
    ("double precision", "'NaN'", "double", "NaN"),
    ("double precision", "'-Infinity'", "double", "-Infinity"),
    ("date", "'infinity'", "date", "infinity"),
    ("date", "'0044-03-15 BC'", "date", "-0043-03-15"),
    ("timestamp", "'2025-01-31 15:00:00.000001'", "timestamp", "2025-01-31T15:00:00.000001"),
    ("timestamptz", "'2025-01-31 15:00'", "timestamptz", "2025-01-31T07:00:00+00:00"),
    ("time", "'24:00'", "time", "24:00:00"),
    ("interval", "'1 day 25 hours'", "string", "P1DT25H"),
    ("bit(3)", "b'010'", "string", "010"),
    ("bytea", r"'\x00ff'", "binary", "AP8="),
    ("jsonb", "'[true]'", "json", [True]),
    ("mood", "'calm'", "string", "calm"),
    ("uuid", f"'{'a' * 32}'", "string", "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"),
    ("int[]", "array[1, null]", "list", [1, None]),
    ("numeric[]", "array[1.5, 2.25]", "list", ["1.50", "2.25"]),
    ("text[]", r"""array['a"\,', 'NULL', '']""", "list", ['a"\\,', "NULL", ""]),
    ("int[]", "array[[1], [2]]", "json", [["1"], ["2"]]),
]


def test_values_arrive_unaltered(site, database, pull):
    cases = COMMON + {"mysql": MYSQL, "postgres": POSTGRES}[database.type]
    declarations, values, types, expected = zip(*cases, strict=True)
    columns = [f"c{i}" for i in range(len(cases))]
    database.execute(
        ("create type mood as enum ('calm');" if database.type == "postgres" else "")
        + f"create table edges ({', '.join(map(' '.join, zip(columns, declarations, strict=True)))});"
        + f"insert into edges values ({', '.join(values)})"
    )
    pull(database.source(), columns, table="edges")
    admin = site.start()
    found_types = [header["type"] for header in admin.page("r")["headers"]]
    found = zip(declarations, found_types, admin.rows("r")[0], strict=True)
    assert list(found) == list(zip(declarations, types, expected, strict=True))


def test_zero_dates_are_null_and_counted(site, mysql, pull):
    mysql.execute("create table zeros (d date); insert into zeros values (0), ('0000-00-00'), ('2025-01-31')")
    pull(mysql.source(), ["d"], table="zeros")
    assert site.start().column("r") == ["2025-01-31", None, None]
    warning = wait_for(lambda: site.events("invalid_dates_read_as_null"), "the warning")[0]
    assert (warning["column"], warning["count"]) == ("d", 2)


def test_a_computed_bit_is_refused_rather_than_misread(site, mysql, pull):
    mysql.execute("create table flags (f bit(8)); insert into flags values (1)")
    pull(mysql.source(), ["f"], sql="select coalesce(f, f) as f from flags")
    assert 'column "f" cannot be read as it is' in site.problems()


def test_a_database_in_a_chinese_encoding_reads_as_text(site, postgres, pull):
    postgres.execute("create database old encoding 'EUC_CN' template template0")
    pull(
        postgres.source(database="old"), ["name"], sql=r"select convert_from('\xd5c5c8fd', 'EUC_CN') as name"
    )
    assert site.start().column("r") == ["张三"]


@pytest.fixture
def texts(database):
    database.execute(
        "drop table if exists texts; create table texts (day char(8), flag smallint);"
        "insert into texts values ('20250115', 1), ('20250201', 0)"
    )


@pytest.mark.usefixtures("texts")
def test_declared_types_apply_as_to_files(site, database, pull):
    fields = [{"name": "day", "format": "%Y%m%d"}, {"name": "flag", "type": "boolean"}]
    pull(database.source(), ["day", "flag"], table="texts", fields=fields)
    january = criterion("t.day", "between", "2025-01-01", "2025-01-31")
    assert site.start().rows("r", january) == [["2025-01-15", True]]


@pytest.mark.usefixtures("texts")
def test_a_value_that_does_not_fit_its_declaration_is_named(site, database, pull):
    pull(database.source(), ["day"], table="texts", fields=[{"name": "day", "format": "%Y-%m-%d"}])
    assert 'table "texts", row 1: "20250115" in column "day"' in site.problems()

"""Data files as users really have them."""

import datetime as dt
import gzip
import io

import openpyxl
import pyarrow as pa
import pytest

from bench.driver import criterion, run
from tests.support import hadoop_lz4

PEOPLE = [[1, "张三", "10.50"], [2, "Müller", None]]
CLEAN_CSV = "id,name,amount\n1,张三,10.50\n2,Müller,\n"
JSON_LINES = '{"id": 1, "name": "张三", "amount": 10.50}\n{"id": 2, "name": "Müller"}\n'
AS_MONEY = {"fields": [{"name": "amount", "type": "decimal(18,2)"}]}


def read(site, path, *columns, **keys):
    site.dataset("t", path=path, **keys)
    site.report("r", "t", [f"t.{column}" for column in columns])
    return site.start()


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SHEET = [["id", "name", "amount"], [1, "张三", 10.5], [2, "Müller", None]]
SAVED_WAYS = {
    "plain.csv": (CLEAN_CSV, {}),
    "excel.CSV": (("\ufeff" + CLEAN_CSV.replace("\n", "\r\n")).encode(), {}),
    "semicolons.csv": (CLEAN_CSV.replace(",", ";"), {}),
    "tabs.tsv": (CLEAN_CSV.replace(",", "\t"), {}),
    "titled.csv": ("Customers, as of January\n\n" + CLEAN_CSV + "\n,,\n", {}),
    "zipped.csv.gz": (gzip.compress(CLEAN_CSV.encode()), {}),
    "gbk.csv": (CLEAN_CSV.encode("gbk"), {"encoding": "gbk"}),
    "german.csv": (CLEAN_CSV.replace(",", ";").replace(".", ","), {"decimalMark": ","}),
    "nulls.csv": (CLEAN_CSV.replace(",\n", ",N/A\n"), {"nullValues": ["N/A"]}),
    "declared.dat": (
        "a^b^c\n" + CLEAN_CSV.replace(",", "^"),
        {"format": "csv", "delimiter": "^", "headerRow": 2},
    ),
    "lines.jsonl": (JSON_LINES, AS_MONEY),
    "zipped.jsonl.gz": (gzip.compress(JSON_LINES.encode()), AS_MONEY),
    "array.json": ("[" + JSON_LINES.replace("}\n{", "},{") + "]", AS_MONEY),
    "book.xlsx": (workbook(people=SHEET), AS_MONEY),
    "sheets.xlsx": (
        workbook(notes=[["x"], [1]], 客户=[["Title"], [], *SHEET]),
        {"sheet": "客户", **AS_MONEY},
    ),
}


@pytest.fixture(scope="module")
def saved(shared_site):
    for number, (name, (content, keys)) in enumerate(SAVED_WAYS.items()):
        shared_site.write(name, content)
        shared_site.dataset(f"d{number}", path=name, **keys)
        shared_site.report(f"r{number}", {"dataset": f"d{number}", "as": "t"}, ["t.id", "t.name", "t.amount"])
    return shared_site.start()


@pytest.mark.parametrize("name", SAVED_WAYS)
def test_the_same_table_however_it_was_saved(saved, name):
    assert saved.rows(f"r{list(SAVED_WAYS).index(name)}") == PEOPLE


def test_leading_zeros_and_card_numbers_stay_text(site):
    site.write("t.csv", "branch,card\n007147,62220212345678901234\n120001,62220212345678901235\n")
    admin = read(site, "t.csv", "branch", "card")
    assert admin.rows("r") == [["007147", "62220212345678901234"], ["120001", "62220212345678901235"]]
    assert [header["type"] for header in admin.page("r")["headers"]] == ["string", "string"]


def test_csv_amounts_add_up_exactly(site):
    site.write("t.csv", "amount\n0.10\n0.20\n")
    assert read(site, "t.csv", "amount").column("r") == ["0.10", "0.20"]
    total = run("sql", site.folder, "select sum(amount) as total from t", "--format", "jsonl")
    assert total == '{"total":"0.30"}\n'


def test_ambiguous_dates_are_an_error_that_a_format_resolves(site):
    site.write("t.csv", "day\n03/04/2024\n05/06/2024\n")
    site.dataset("t", path="t.csv")
    problems = site.problems()
    assert all(word in problems for word in ("day", "03/04/2024", "format", "%d/%m/%Y"))
    admin = read(site, "t.csv", "day", fields=[{"name": "day", "format": "%d/%m/%Y"}])
    assert admin.column("r") == ["2024-04-03", "2024-06-05"]


def test_late_text_in_a_column_of_numbers_drops_no_row(site):
    site.write("t.csv", "id,n\n" + "".join(f"{i},{i}\n" for i in range(1, 500_000)) + "500000,none\n")
    site.dataset("t", path="t.csv", fields=[{"name": "n", "type": "integer"}])
    problems = site.problems()
    assert all(word in problems for word in ("t.csv", "none"))
    assert "50000" in problems.replace(",", "")
    admin = read(site, "t.csv", "n", "id")
    assert admin.column("r", criterion("t.id", "gte", 499_999)) == ["499999", "none"]
    assert admin.page("r")["totalRows"] == 500_000


def test_text_in_another_encoding_is_an_error_that_names_the_setting(site):
    site.write("t.csv", CLEAN_CSV.encode("gbk"))
    site.dataset("t", path="t.csv")
    assert "encoding" in site.problems()


def test_a_text_file_has_one_column_of_lines(site):
    site.write("t.txt", 'a, "b\nc\td\n')
    assert read(site, "t.txt", "value").column("r") == ['a, "b', "c\td"]


def test_parquet_with_the_hadoop_lz4_codec(site):
    site.write("t.parquet", hadoop_lz4.parquet_file("n", [7] * 100 + [8]))
    assert read(site, "t.parquet", "n").column("r") == [7] * 100 + [8]


def test_parquet_strings_without_an_annotation_are_text(site):
    site.parquet("t.parquet", {"name": pa.array(["张三".encode()], pa.binary())}, store_schema=False)
    assert read(site, "t.parquet", "name").column("r", criterion("t.name", "contains", "三")) == ["张三"]


def test_markers_are_ignored_and_a_later_column_is_null_in_older_files(site):
    site.parquet("t/part-0.parquet", {"id": [1]})
    site.parquet("t/part-1.parquet", {"note": ["new"], "id": [2]})
    site.parquet("t/_temporary/0/part-2.parquet", {"id": [3]})
    site.write("t/.part-0.parquet.crc", b"crc\0")
    site.write("t/_SUCCESS", b"")
    assert read(site, "t", "id", "note").rows("r") == [[1, None], [2, "new"]]


def test_partition_folders_are_columns_that_keep_their_zeros(site):
    site.parquet("t/branch=007/day=20250115/0.parquet", {"id": [1]})
    site.parquet("t/branch=120/day=20250201/0.parquet", {"id": [2]})
    admin = read(site, "t", "branch", "day", fields=[{"name": "day", "format": "%Y%m%d"}])
    assert admin.rows("r") == [["007", "2025-01-15"], ["120", "2025-02-01"]]
    assert admin.column("r", criterion("t.day", "between", "2025-01-01", "2025-01-31")) == ["007"]


def test_a_glob_takes_only_its_files(site):
    for name in ("2024-a", "2024-b", "2025-a"):
        site.write(f"it's [here]/{name}.csv", f"name\n{name}\n")
    assert read(site, "*/2024-*.csv", "name").column("r") == ["2024-a", "2024-b"]


def test_fields_rename_and_retype_some_columns_and_leave_the_rest(site):
    site.parquet("t.parquet", {"c0": ["20250115"], "c1": ["12.5"], "c2": [7], "c3": [dt.date(2025, 1, 1)]})
    fields = [
        {"column": "c0", "name": "day", "format": "%Y%m%d"},
        {"column": "c1", "name": "amount", "type": "decimal(18,2)"},
        {"name": "c2", "type": "string"},
    ]
    admin = read(site, "t.parquet", "day", "amount", "c2", "c3", fields=fields)
    assert admin.rows("r") == [["2025-01-15", "12.50", "7", "2025-01-01"]]


def test_a_duplicate_key_is_an_error_that_names_the_value(site):
    site.parquet("t/1.parquet", {"account": ["A-17", "A-18"], "day": [1, 1]})
    site.listing({"account": ["A-16", "A-17"], "day": [1, 2]}, key=["account"])
    assert "A-17" in site.problems()
    site.dataset("t", key=["account", "day"])
    assert len(site.start().rows("r")) == 4

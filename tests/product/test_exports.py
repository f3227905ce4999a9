"""Exports, read back with other libraries."""

import codecs
import csv
import datetime as dt
import io
import json
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench.driver import criterion, sort_key
from tests.support.user import engine_twin, error_of

BIG = 401501121320267725
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"]
TEXTS = [*FORMULAS, '张三, "李四"\n王五', "007147", "<b>&amp;</b>", "_x0041_"]
SOURCE = {
    "id": list(range(len(TEXTS))),
    "text": TEXTS,
    "change": [-5] * len(TEXTS),
    "amount": [Decimal("-10.50")] * len(TEXTS),
    "big": [BIG] * len(TEXTS),
    "moment": [dt.datetime(2025, 1, 31, 15)] * (len(TEXTS) - 1) + [None],
}
LABELS = ["id", "摘要", "change", "amount", "big", "moment"]


def csv_rows(body):
    return list(csv.reader(io.StringIO(body.decode("utf-8-sig"), newline="")))


def sheet_of(body):
    return openpyxl.load_workbook(io.BytesIO(body)).active


def arrow_table(body, file_format):
    return (
        pq.read_table(io.BytesIO(body)) if file_format == "parquet" else pa.ipc.open_stream(body).read_all()
    )


def first_column(body, file_format):
    match file_format:
        case "csv":
            return [int(row[0]) for row in csv_rows(body)[1:]]
        case "xlsx":
            return [row[0] for row in sheet_of(body).values][1:]
        case "jsonl":
            return [json.loads(line)["many.n"] for line in body.splitlines()]
    return arrow_table(body, file_format)["many.n"].to_pylist()


@pytest.fixture(scope="module")
def admin(shared_site):
    shared_site.listing(SOURCE, fields=[{"name": "text", "label": "摘要"}])
    shared_site.dataset("many", "select i as n from range(1_100_000) t(i)")
    shared_site.report("many", "many", ["many.n"])
    return shared_site.start()


@pytest.fixture(params=[str, engine_twin], ids=["snapshot", "engine"])
def export(admin, request):
    def body(report, file_format, **keys):
        return admin.export(request.param(report), file_format, keys).ok().body

    return body


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "parquet", "jsonl", "arrow"])
@pytest.mark.parametrize("rows", [0, 43, 10_001])
def test_every_matching_row_is_exported_in_order_whatever_the_page(export, file_format, rows):
    request = {"criteria": [criterion("many.n", "lt", rows)], "orderBy": [sort_key("many.n", True)]}
    body = export("many", file_format, maxItemCount=10, pageNumber=2, **request)
    assert first_column(body, file_format) == list(reversed(range(rows)))


def test_csv_has_a_byte_order_mark_and_display_names(export):
    body = export("r", "csv")
    assert body.startswith(codecs.BOM_UTF8)
    assert csv_rows(body)[0] == LABELS


def test_csv_guards_text_that_a_spreadsheet_would_run_and_leaves_numbers(export):
    rows = csv_rows(export("r", "csv"))[1:]
    assert [row[1] for row in rows] == [f"'{text}" if text in FORMULAS else text for text in TEXTS]
    assert rows[0][2:] == ["-5", "-10.50", str(BIG), "2025-01-31T15:00:00"]
    assert rows[-1][-1] == ""


def test_xlsx_keeps_text_as_text_numbers_as_numbers_and_long_integers_exact(export):
    header, *rows = sheet_of(export("r", "xlsx")).rows
    assert [cell.value for cell in header] == LABELS
    assert {row[1].data_type for row in rows} == {"s"}
    assert [openpyxl.utils.escape.unescape(row[1].value) for row in rows] == TEXTS
    assert [cell.value for cell in rows[0][2:]] == [-5, -10.5, str(BIG), dt.datetime(2025, 1, 31, 15)]


def test_rows_beyond_one_sheet_go_on_to_the_next(export):
    book = zipfile.ZipFile(io.BytesIO(export("many", "xlsx")))
    sheets = [book.read(name) for name in sorted(book.namelist()) if name.startswith("xl/worksheets/sheet")]
    headers = len(sheets)
    assert [sheet.count(b"</row>") for sheet in sheets] == [2**20, 1_100_000 + headers - 2**20]
    assert b">1099999<" in sheets[-1]


@pytest.mark.parametrize("file_format", ["parquet", "arrow"])
def test_typed_formats_hold_values_unaltered(export, file_format):
    table = arrow_table(export("r", file_format), file_format)
    assert table.to_pydict() == {f"t.{name}": values for name, values in SOURCE.items()}


def test_json_lines_are_keyed_by_field_id_and_unaltered(export):
    first = json.loads(export("r", "jsonl").splitlines()[0])
    values = [0, "=1+1", -5, "-10.50", str(BIG), "2025-01-31T15:00:00"]
    assert first == {f"t.{name}": value for name, value in zip(SOURCE, values, strict=True)}


def test_an_export_is_offered_as_a_file(admin):
    headers = admin.export("r", "csv").headers
    assert (headers.get_content_type(), headers.get_filename()) == ("text/csv", "r.csv")


def test_an_unknown_format_is_refused_with_the_known_ones(admin):
    kind, message = error_of(admin.export("r", "pdf"))
    assert kind == (400, "invalid_request")
    assert "xlsx" in message

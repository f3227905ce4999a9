"""Changes after which a part built earlier would be wrong, although its own file is as it was."""

import datetime as dt
import os
from decimal import Decimal

from bench.driver import criterion, sort_key


def test_a_new_file_that_a_self_join_reaches(site):
    site.dataset("t", {"id": [1, 2], "reverses": [0, 0]}, key=["id"])
    site.report(
        "r", "t", ["t.id", "u.id"], joins=[{"dataset": "t", "as": "u", "condition": "u.reverses = t.id"}]
    )
    site.accelerate()
    site.parquet("t/1.parquet", {"id": [3], "reverses": [1]})
    assert site.start().rows("r") == [[1, 3], [2, None], [3, None]]


def test_a_new_file_that_widens_a_type(site):
    site.listing({"amount": [10, 2]})
    site.accelerate()
    site.parquet("t/1.parquet", {"amount": [Decimal("2.50")]})
    assert site.start().column("r") == ["2.00", "2.50", "10.00"]


def test_a_new_file_that_turns_numbers_into_text(site):
    site.write("t/0.csv", "code\n10\n2\n")
    site.dataset("t")
    site.report("r", "t", ["t.code"])
    site.accelerate()
    site.write("t/1.csv", "code\n007\n")
    assert site.start().column("r") == ["007", "10", "2"]


def test_a_new_file_with_a_new_column_in_a_report_of_all_columns(site):
    site.dataset("t", {"id": [1]})
    site.report("r", "t", [])
    site.accelerate()
    site.parquet("t/1.parquet", {"id": [2], "note": ["new"]})
    assert site.start().rows("r") == [[1, None], [2, "new"]]


def test_new_text_that_sorts_between_the_old(site):
    site.listing({"word": ["b", "d"]})
    site.accelerate()
    site.parquet("t/1.parquet", {"word": ["e", "c", "a"]})
    admin = site.start()
    assert admin.column("r", criterion("t.word", "gt", "a"), orderBy=[sort_key("t.word", True)]) == list(
        "edcb"
    )


def test_a_file_moved_to_another_partition(site):
    site.parquet("t/branch=a/0.parquet", {"id": [1]})
    site.dataset("t")
    site.report("r", "t", ["t.branch"])
    site.accelerate()
    (site.folder / "t/branch=a").rename(site.folder / "t/branch=b")
    assert site.start().column("r") == ["b"]


def test_a_file_rewritten_with_its_size_and_time_kept(site):
    site.listing({"id": [1]})
    site.accelerate()
    file = site.folder / "t/0.parquet"
    before = file.stat()
    file.write_bytes(site.parquet("other.parquet", {"id": [2]}).read_bytes())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    assert site.start().column("r") == [2]


def test_another_time_zone(site):
    site.dataset("t", {"moment": [dt.datetime(2025, 1, 31, 20, tzinfo=dt.UTC)]})
    site.report("r", "t", [{"name": "day", "sql": "t.moment::date"}])
    assert site.start().column("r") == ["2025-01-31"]
    site.settings(timeZone="Asia/Kolkata")
    assert site.start().column("r") == ["2025-02-01"]


def test_another_date_format(site):
    site.listing({"day": ["03/04/2024"]}, fields=[{"name": "day", "format": "%d/%m/%Y"}])
    site.accelerate()
    site.dataset("t", fields=[{"name": "day", "format": "%m/%d/%Y"}])
    assert site.start().column("r") == ["2024-03-04"]


def test_another_key(site):
    site.listing({"a": [1, 2], "b": [2, 1]}, key=["a"])
    site.accelerate()
    site.dataset("t", key=["b"])
    assert site.start().column("r") == [2, 1]

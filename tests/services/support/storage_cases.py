"""What every storage source must do. A group inherits these tests, and provides the fixture `store`."""

import datetime
import decimal
import gzip
import io
import random
import re

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench.driver import attempt, criterion, run, wait_for
from tests.services.support.bank import answers_of
from tests.support import hadoop_lz4


def parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def bulky(number, kilobytes):
    """A hundred rows with `n` = number, padded to about this size."""
    generator = random.Random(number)
    pads = [generator.randbytes(5 * kilobytes).hex() for _ in range(100)]
    return parquet({"n": [number] * 100, "pad": pads}, compression="none")


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


class Lake:
    """The dataset `t` in a remote folder that one test has to itself, and the report `r` on it."""

    def __init__(self, store, site, folder):
        self.store, self.site, self.folder = store, site, folder

    def put(self, files):
        for name, content in files.items():
            self.store.put(f"{self.folder}/{name}", content)

    def remove(self, name=""):
        self.store.remove(f"{self.folder}/{name}".rstrip("/"))

    def define(self, columns, source=None, path="", **keys):
        self.site.define(source or self.store.source())
        self.site.dataset("t", source="lake", path=f"{self.folder}/{path}", refresh="200 ms", **keys)
        self.site.report("r", "t", [f"t.{name}" for name in columns])

    def serve(self, columns, **keys):
        self.define(columns, **keys)
        return self.site.start()

    def mirrored(self):
        """The content of each file in the mirror, whole or not."""
        return {file.name: file.read_bytes() for file in (self.site.state / "mirror/files").glob("*")}


_NAMES = [[1, "张三"], [2, "b"]]
_FORMATS = {
    "a.parquet": parquet({"n": [1, 2], "name": ["张三", "b"]}),
    "a.parquet.gz": gzip.compress(parquet({"n": [1, 2], "name": ["张三", "b"]})),
    "impala": parquet({"n": [1, 2], "name": ["张三".encode(), b"b"]}),
    "a.csv": "n,name\n1,张三\n2,b\n".encode(),
    "a.csv.gz": gzip.compress("n;name\n1;张三\n2;b\n".encode()),
    "a.json": '[{"n": 1, "name": "张三"}, {"n": 2, "name": "b"}]'.encode(),
    "a.jsonl": '{"n": 1, "name": "张三"}\n{"n": 2, "name": "b"}\n'.encode(),
    "a.xlsx": workbook([["n", "name"], *_NAMES]),
}


class StorageCases:
    #: How many files the server lists in one reply.
    files_per_page = None

    @pytest.fixture
    def lake(self, store, site, request):
        return Lake(store, site, re.sub(r"\W", "_", request.node.name))

    def test_the_demo_with_ids_from_mysql_gives_its_local_answers(self, store, site, mysql, bank):
        bank.upload(store, "demo")
        admin = bank.serve(site, store.source(), mysql, f"{store.prefix}demo/")
        assert answers_of(admin, "snapshot") == bank.answers
        assert answers_of(admin, "engine") == bank.answers

    @pytest.mark.parametrize("name", _FORMATS)
    def test_a_file_of_each_format(self, lake, name):
        lake.put({name: _FORMATS[name]})
        assert lake.serve(["n", "name"], path=name).rows("r") == _NAMES

    def test_text_by_a_glob(self, lake):
        lake.put({"a/1.txt": "甲\n".encode("gbk"), "b/2.txt": b"b\n", "b/3.csv": b"other\n"})
        assert lake.serve(["value"], path="*/*.txt", encoding="gbk").column("r") == ["b", "甲"]

    def test_parquet_in_hadoops_lz4(self, lake):
        lake.put({"000000_0": hadoop_lz4.parquet_file("n", [1, 2, 3])})
        assert lake.serve(["n"]).column("r") == [1, 2, 3]

    def test_a_hive_table(self, lake):
        places = [
            "__HIVE_DEFAULT_PARTITION__/city=New%20York",
            "20250115/city=a+b c;d&e#f?",
            "20250201/city=北京",
        ]
        for n, place in enumerate(places):
            content = parquet({"n": [n], "due": [f"2025011{n}"], "amount": [decimal.Decimal("0.10")]})
            lake.put({f"day={place}/000000_0": content, f"day={place}/.000000_0.crc": b"x"})
        lake.put({"_SUCCESS": b"", "_temporary/0/000000_0": b"half"})
        fields = [{"name": name, "format": "%Y%m%d"} for name in ("day", "due")]
        admin = lake.serve(["n", "day", "city", "due", "amount"], fields=fields)
        assert admin.rows("r") == [
            [0, None, "New York", "2025-01-10", "0.10"],
            [1, "2025-01-15", "a+b c;d&e#f?", "2025-01-11", "0.10"],
            [2, "2025-02-01", "北京", "2025-01-12", "0.10"],
        ]
        assert admin.column("r", criterion("t.day", "between", "2025-01-01", "2025-01-31")) == [1]
        assert admin.column("r", criterion("t.day", "ne", "2025-01-15")) == [0, 2]
        assert admin.column("r", criterion("t.due", "between", "2025-01-11", "2025-01-31")) == [1, 2]

    def test_int96_shows_the_time_that_spark_does(self, lake):
        moment = datetime.datetime(2025, 1, 14, 16, 30, tzinfo=datetime.UTC)
        lake.put({"part-0": parquet({"at": [moment]}, use_deprecated_int96_timestamps=True)})
        lake.site.settings(timeZone="Asia/Shanghai")
        assert lake.serve(["at"]).column("r", criterion("t.at", "eq", "2025-01-15")) == [
            "2025-01-15T00:30:00+08:00"
        ]

    def test_a_folder_of_more_than_one_page(self, lake):
        lake.put({f"{n} +%20.csv": f"n\n{n}\n".encode() for n in range(self.files_per_page + 5)})
        assert lake.serve(["n"]).column("r") == list(range(self.files_per_page + 5))

    def test_an_overwrite_file_by_file_is_never_seen_in_part(self, lake):
        old, new = ([[first + n] for n in range(4)] for first in (0, 10))
        lake.put({f"part-{n}": parquet({"n": row}) for n, row in enumerate(old)} | {"_SUCCESS": b""})
        with lake.store.relayed() as (relay, source):
            admin = lake.serve(["n"], source=source)

            def rows():
                answer = admin.page("r")
                assert (answer["rows"] in (old, new), answer["meta"]["servedBy"]) == (True, "snapshot")
                return answer["rows"]

            def stays_old_through_some_listings():
                for _ in range(3):
                    seen = relay.received
                    wait_for(lambda seen=seen: rows() == old and relay.received > seen, "a listing", 0.1)

            lake.remove("_SUCCESS")
            lake.remove()
            for n, row in enumerate(new):
                stays_old_through_some_listings()
                lake.put({f"part-{n}": parquet({"n": row})})
            stays_old_through_some_listings()
            lake.put({"_SUCCESS": b""})
            wait_for(lambda: rows() == new, "the new version", 0)
            assert admin.rows("r") == new

    def test_a_server_killed_in_mid_download_leaves_no_partial_file_in_use(self, lake):
        content = bulky(1, 3000)
        lake.put({"part-0": content})
        with lake.store.relayed() as (relay, source):
            lake.define(["n"], source)
            with relay.stalling(1_000_000), lake.site.serve():
                wait_for(relay.stalled.is_set, "the download to stall")
                wait_for(lambda: any(lake.mirrored().values()), "a part of the file")
            [(name, part)] = lake.mirrored().items()
            assert (name.endswith(".part"), len(part) < len(content)) == (True, True)
            assert lake.site.start().column("r") == [1] * 100
            assert list(lake.mirrored().values()) == [content]

    def test_a_server_stops_cleanly_in_mid_download(self, lake):
        lake.put({"part-0": bulky(1, 3000)})
        with lake.store.relayed() as (relay, source):
            lake.define(["n"], source)
            with relay.stalling(1_000_000), lake.site.serve() as server:
                wait_for(relay.stalled.is_set, "the download to stall")
                server.process.terminate()
                assert server.process.wait() == 0
            assert all(name.endswith(".part") for name in lake.mirrored())

    def test_a_source_that_is_down_leaves_the_last_version(self, lake):
        lake.put({"part-0": parquet({"n": [1]})})
        with lake.store.relayed() as (relay, source):
            lake.define(["n"], source)
            lake.site.accelerate()
            with relay.cut():
                assert re.search(r'source "lake": cannot reach http://127\.0\.0\.1:', lake.site.problems())
                admin = lake.site.start(accelerated=False)
                lake.put({"part-1": parquet({"n": [2]})})
                answer = admin.page("r")
                assert (answer["rows"], answer["meta"]["servedBy"]) == ([[1]], "snapshot")
                assert answer["meta"]["dataAsOf"]
            admin.await_page("r", "snapshot", rows=[[1], [2]])

    def test_a_source_that_was_never_up_is_an_error_for_its_own_reports_only(self, lake):
        lake.put({"part-0": parquet({"n": [1]})})
        lake.site.dataset("near", {"n": [7]})
        lake.site.report("local", "near", ["near.n"])
        with lake.store.relayed() as (relay, source):
            lake.define(["n"], source)
            with relay.cut():
                admin = lake.site.start(accelerated=False)
                assert admin.page("local")["rows"] == [[7]]
                assert 'source "lake": cannot reach' in admin.await_error("r", 503)
            admin.await_page("r", rows=[[1]])

    def test_partitions_that_are_not_needed_are_not_fetched(self, lake):
        files = {f"day=2025-01-0{n}/part-0": bulky(n, 200) for n in range(1, 5)}
        lake.put(files)
        lake.define(["n", "day"])
        lake.site.report("r", "t", ["t.n", "t.day"], accelerate=False)
        admin = lake.site.start(accelerated=False)
        assert admin.page("r", {"criteria": [criterion("t.day", "eq", "2025-01-02")]})["totalRows"] == 100
        assert list(lake.mirrored().values()) == [files["day=2025-01-02/part-0"]]

    def test_a_file_replaced_since_the_listing_is_not_mixed_with_the_old(self, lake):
        lake.put({f"part-{n}": parquet({"n": [n]}) for n in (1, 2)})
        lake.define(["n"])
        lake.site.dataset("t", source="lake", path=lake.folder, refresh="1 hour")
        lake.site.report("r", "t", ["t.n"], accelerate=False)
        admin = lake.site.start(accelerated=False)
        assert admin.page("r", {"criteria": [criterion("t.n", "eq", 1)]})["rows"] == [[1]]
        assert len(lake.mirrored()) == 1
        lake.put({f"part-{n}": parquet({"n": [n + 10]}) for n in (1, 2)})
        answer = admin.ask("r", {}).json()
        assert answer.get("rows") == [[11], [12]] or "since it was listed" in answer["error"]["message"]

    def test_a_dataset_larger_than_the_mirror_builds(self, lake):
        lake.put({f"part-{n}": bulky(n, 200) for n in range(12)})
        lake.site.settings(limits={"mirror": "1 MB"})
        admin = lake.serve(["n"])
        answer = admin.page("r", {"maxItemCount": 10_000})
        assert (answer["rows"], answer["meta"]["servedBy"]) == ([[n // 100] for n in range(1200)], "snapshot")
        assert sum(map(len, lake.mirrored().values())) <= 1_000_000
        assert "`limits.mirror`" in admin.ask("r", {"accelerate": False}).json()["error"]["message"]

    def test_the_commands_read_remote_files(self, lake):
        lake.put({"part-0": parquet({"n": [1, 2]})})
        lake.define(["n"])
        assert attempt("check", lake.site.folder).returncode == 0
        total = run("sql", lake.site.folder, "select sum(n) as total from t", "--format", "jsonl")
        assert total.replace(" ", "") == '{"total":3}\n'

    def test_a_path_with_nothing_at_it(self, lake):
        lake.define(["n"])
        assert f"there are no data files at {lake.folder}" in lake.site.problems()

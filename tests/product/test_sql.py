"""POST /sql: answers, access, and what it cannot reach."""

import json
import re
import socket
from pathlib import Path

import pytest

from bench.driver import wait_for
from tests.support.user import error_of

STAFF = {
    "id": [1, 2, 3, 4],
    "region": ["East", "West", "North-East", "East"],
    "code": ["1", "unseen-w", "unseen-n", "4"],
    "salary": [71001, 71002, 71003, 71004],
    "phone": ["13800001111", "13800002222", "13800003333", "13800004444"],
}
STAFF_ACCESS = {
    "rows": "tidy(region) in user.regions",
    "columns": [{"field": "salary", "hidden": True}, {"field": "phone", "mask": "last4"}],
}
NUMBERS = "select range as n, range % 7 as d, md5(range::text) as h from range(300000)"


def ask(user, sql, **keys):
    return user.post("/sql", {"sql": sql, **keys})


def rows(user, sql):
    return ask(user, sql).ok().json()["rows"]


def export(user, sql):
    return user.post("/sql/export?format=jsonl", {"sql": sql})


def refusal(response, status):
    (actual, _), message = error_of(response)
    assert actual == status, message
    return message


def workers_of(site):
    tasks = Path(f"/proc/{site.server.process.pid}/task")
    return [child for path in tasks.glob("*/children") for child in path.read_text().split()]


@pytest.fixture
def admin(site):
    site.function("tidy", ["text"], "trim(text)")
    site.dataset("staff", STAFF, access=STAFF_ACCESS)
    site.dataset("regions", {"code": ["East", "West"], "head": ["Wang", "Li"]})
    return site.start(accelerated=False)


@pytest.fixture
def east(site, admin):
    return site.user("editor", regions=["East"])


def test_a_page_is_like_a_reports(admin):
    sql = "select id, 10.50 as price, 1 / 0 as id, date '2025-01-31' as day, [tidy(' a')] as l from staff"
    page = ask(admin, sql + " order by 1 desc;", pageNumber=2, maxItemCount=3).ok().json()
    assert (page["totalRows"], page["totalPages"]) == (4, 2)
    assert page["rows"] == [[1, "10.50", None, "2025-01-31", ["a"]]]
    assert [h["type"] for h in page["headers"]] == ["integer", "decimal", "double", "date", "list"]
    assert ask(admin, sql, pageNumber=9).ok().json()["rows"] == []
    empty = ask(admin, "from staff where false").ok().json()
    assert (empty["totalPages"], len(empty["headers"])) == (0, 5)


def test_each_user_sees_their_own_rows_and_columns(site, admin, east):
    assert rows(east, "from staff") == [[1, "East", "1", "****1111"], [4, "East", "4", "****4444"]]
    assert rows(site.user("editor", regions=["West"]), "select id from STAFF") == [[2]]
    assert rows(site.user("editor"), "select count(*) from staff") == [[0]]
    assert rows(admin, "select count(*), max(salary) from staff") == [[4, 71004]]
    assert rows(east, "select id from staff where phone like '138%'") == []
    assert "salary" in refusal(ask(east, "select id from staff where salary > 0"), 400)
    joined = "select head, count(id) from regions r left join staff on r.code = region group by 1 order by 1"
    assert rows(east, joined) == [["Li", 0], ["Wang", 2]]
    refusal(ask(site.user("viewer", regions=["East"]), "select 1"), 403)


def test_copies_have_every_column_that_a_statement_reads(site):
    data = """select 1 as id, 'a' as "Name", {'x': 2} as s, 1.50 as price, uuid() is null as flag,
        timestamptz '2025-01-01 00:00:00+00' as moment, [1, null] as l, '{"k": 1}'::json as j"""
    site.settings(timeZone="Asia/Shanghai")
    site.dataset("t", data, access={"rows": "true"})
    admin = site.start(accelerated=False)
    editor = site.user("editor")
    for sql in (
        "from t",
        "select t from t",
        "select to_json(u) from t u",
        "select t.name.upper(), s.x from main.t",
        "select #2 from t",
        "select b from t u(a, b)",
        "select columns('pr.*') from t",
        "select count(*) from t natural join (select 'z' as name)",
        "select count(*) from t join (select 1.5 as price) using (price)",
        "with t as (select price from t) from t",
        "with t as materialized (select price from t) from t",
        "with recursive r as (select id from t union select id + 1 from r where id < 3) from r",
        "select x from t, unnest(l) v(x)",
        "unpivot (select id, price from t) on id, price",
        "select column_name, column_type from (describe t)",
    ):
        assert rows(editor, sql) == rows(admin, sql), sql


def test_no_error_tells_of_hidden_rows(east):
    assert rows(east, "select id from staff where code::int > 0") == [[1], [4]]
    assert rows(east, "select id from staff where if(region = 'East', true, error(code))") == [[1], [4]]
    assert rows(east, "select max from (summarize staff) where column_name = 'code'") == [["4"]]
    assert "East" in refusal(ask(east, "select region::int from staff"), 400)


def test_it_reaches_no_file_setting_or_listener(site, admin, east):
    data = site.folder / "staff/0.parquet"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.csv"
        for sql in (
            f"from read_parquet('{data}')",
            f"select * from staff, parquet_metadata('{data}')",
            f"from '{data}'",
            f"from '{url}'",
            f"from read_csv('{url}')",
            f"from glob('{site.folder}/**')",
            f"from read_blob('{site.folder}/.reckoner/catalog.sqlite')",
            "from query('from duckdb_views()')",
            "from staff, duckdb_views()",
            "from duckdb_views",
            "from (with duckdb_views as (select 1) select 1), duckdb_views",
            "with recursive duckdb_views as (from duckdb_views union from duckdb_views) from duckdb_views",
            "from pg_catalog.pg_settings",
            "from information_schema.views",
            "select (select max(value) from duckdb_settings())",
            "select current_setting('allowed_paths')",
            "select json_serialize_plan('from regions') from regions",
            "select pg_get_viewdef(1) from regions",
            "select stats(id) from staff",
            "explain analyze from staff",
            "show all tables",
        ):
            for user in (east, admin):
                message = refusal(ask(user, sql), 400)
                assert str(site.folder) in sql or str(site.folder) not in message
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_mistakes_are_named(site, east):
    for sql in ("delete from staff", f"copy staff to '{site.folder}/out'", "select 1; select 2", ""):
        assert "one read-only query" in refusal(ask(east, sql), 400)
    assert not (site.folder / "out").exists()
    assert "syntax error" in refusal(ask(east, "selec 1"), 400)
    assert '"from", on line 3' in refusal(ask(east, "select '中文中文'\n+\nfrom\nstaff"), 400)
    assert 'did you mean "staff"' in refusal(ask(east, "from staf"), 400)
    assert re.search('named "tables"; .*regions, staff', refusal(ask(east, "show tables"), 400))
    assert "`sql`" in refusal(east.post("/sql", {}), 400)
    wide = ask(east, "select repeat('x', 10000) from range(10000)", maxItemCount=10_000)
    assert "lower maxItemCount" in refusal(wide, 413)


def test_closed_and_ungranted_datasets(site, admin, east):
    assert rows(east, "select count(*) from regions") == [[2]]
    site.report("mine", "regions", ["regions.head"], access={"rows": "code in user.regions"})
    assert "is closed" in refusal(ask(east, "from regions"), 403)
    assert "is closed" in refusal(export(east, "with r as (from regions) select (from r limit 1)"), 403)
    assert len(rows(admin, "from regions")) == 2
    site.dataset("regions", access={"rows": "code in user.regions"})
    assert rows(east, "from regions") == [["East", "Wang"]]
    site.dataset("regions", access={"view": {"groups": ["audit"]}})
    assert "no dataset named" in refusal(ask(east, "from regions"), 400)
    assert "regions" not in refusal(ask(east, "from region"), 400)


def test_a_broken_dataset_names_its_path_only_to_admins(site, admin, east):
    site.dataset("lost", path="far/away.parquet")
    assert "far/away" in error_of(ask(admin, "from lost"))[1]
    assert "far/away" not in error_of(ask(east, "from lost"))[1]


def test_pages_hold_every_row_once(site):
    site.dataset("t", NUMBERS, access={"rows": "d < 6"})
    admin = site.start(accelerated=False)
    for user in (admin, site.user("editor")):
        for sql in (
            "select h from t group by h limit 25000",
            "select d, n from t where n % 12 = 0 order by d",
        ):
            pages = [ask(user, sql, pageNumber=n, maxItemCount=9000).ok().json() for n in (1, 2, 3)]
            whole = [list(json.loads(line).values()) for line in export(user, sql).ok().body.splitlines()]
            assert [row for page in pages for row in page["rows"]] == whole
            assert {page["totalRows"] for page in pages} == {len(whole)}
    assert ask(admin, "from t").ok().json()["totalRows"] == 300_000


def test_changed_data_shows_and_ends_a_version(site, admin):
    version = ask(admin, "from regions").ok().json()["meta"]["dataVersion"]
    ask(admin, "from regions", dataVersion=version).ok()
    site.parquet("regions/0.parquet", {"code": ["South"], "head": ["Zhao"]})
    assert rows(admin, "from regions") == [["South", "Zhao"]]
    refusal(ask(admin, "from regions", dataVersion=version), 409)


def test_exports_need_the_grant_of_every_dataset(site, admin, east):
    site.dataset("regions", access={"export": [{"roles": ["editor"], "maxRows": 3}]})
    assert export(east, "select phone from staff").ok().body.count(b"****") == 2
    assert len(export(east, "from staff, regions limit 3").ok().body.splitlines()) == 3
    assert "3 at most" in refusal(export(east, "from staff, regions"), 403)
    site.dataset("regions", access={"export": [{"groups": ["audit"]}]})
    assert "may not export" in refusal(export(east, "from regions"), 403)
    assert len(rows(east, "from regions")) == 2
    logged = admin.get("/queries").ok().json()["queries"]
    assert ("sql", "regions") in {(entry["question"], entry["name"]) for entry in logged}


def test_memory_and_disk_are_limited(site):
    site.settings(limits={"sqlMemory": "150 MB", "sqlDisk": "1 MB"})
    site.dataset("t", NUMBERS, access={"rows": "true"})
    site.start(accelerated=False)
    editor = site.user("editor")
    assert "sqlMemory" in error_of(ask(editor, "select len(list(range::text)) from range(90000000)"))[1]
    assert "sqlDisk" in error_of(ask(editor, "select max(h) from t"))[1]
    assert rows(editor, "select max(d) from t") == [[6]]
    assert not list((site.folder / ".reckoner").rglob("*.parquet"))


def test_a_large_sort_spills(site):
    site.settings(limits={"sqlMemory": "200 MB"})
    sql = "select md5(range::text) as h, repeat('x', 60) || range from range(2000000) order by h"
    assert ask(site.start(accelerated=False), sql).ok().json()["totalRows"] == 2_000_000


def test_a_worker_is_bare_and_ends_with_its_request(site, monkeypatch):
    monkeypatch.setenv("SOME_PASSWORD", "hunter2")
    site.settings(limits={"requestTime": "2s"})
    admin = site.start(accelerated=False)
    admin.begin("POST", "/sql", {"sql": "select max(hash(range)) from range(1000000000000)"})
    worker = Path("/proc") / wait_for(lambda: workers_of(site), "a worker")[0]
    wait_for(lambda: "NoNewPrivs:\t1" in (worker / "status").read_text(), "its confinement")
    assert b"hunter2" not in (worker / "environ").read_bytes()
    assert not [link for link in (worker / "fd").iterdir() if "socket" in str(link.readlink())]
    assert "limits.requestTime" in error_of(admin.receive())[1]
    wait_for(lambda: not worker.exists(), "the worker to end")

"""Datasets that are pulled from a table or query."""

import pytest

from bench.driver import wait_for
from tests.services.support.relay import Relay

#: Of 1,000 bytes each, which makes two pieces.
WIDE_ROWS = 45_000
FIRST_PIECE_AND_MORE = 38_000_000


@pytest.fixture
def numbers(database):
    database.execute(
        "drop table if exists numbers; create table numbers (n int primary key);"
        "insert into numbers values (1), (2)"
    )


@pytest.fixture
def wide(database):
    digits = " union all ".join(f"select {i} as i" for i in range(300))
    database.execute(
        "drop table if exists wide; create table wide (n int primary key, tag char(3), padding text);"
        f"insert into wide select a.i * 300 + b.i, 'old', repeat('x', 1000) from ({digits}) a, ({digits}) b"
        f" where a.i * 300 + b.i < {WIDE_ROWS}"
    )


def pieces(site):
    return {path.name for path in site.state.rglob("staged/*.parquet")}


def tags(admin):
    return [row[1] for row in admin.exported_rows("r")]


@pytest.mark.usefixtures("numbers")
def test_a_report_follows_its_table_and_old_pulls_go(site, database, pull):
    pull(database.source(), ["n"], table="numbers", key=["n"])
    admin = site.start()
    assert admin.column("r") == [1, 2]
    before = pieces(site)
    database.execute("update numbers set n = 3 where n = 1")
    admin.await_page("r", "snapshot", rows=[[2], [3]])
    wait_for(lambda: not pieces(site) & before, "the old piece to go")
    assert len(pieces(site)) == 1


def test_a_report_follows_a_table_that_starts_empty(site, database, pull):
    database.execute("create table later (n int)")
    pull(database.source(), ["n"], table="later")
    admin = site.start()
    assert admin.rows("r") == []
    database.execute("insert into later values (1)")
    admin.await_page("r", "snapshot", rows=[[1]])


def test_any_name_is_a_table_and_nothing_more(site, database, pull):
    database.execute('create table "订单 `a""; --" (n int); insert into "订单 `a""; --" values (7)')
    schema = {"mysql": "bi", "postgres": "public"}[database.type]
    pull(database.source(), ["n"], table=f'{schema}.订单 `a"; --')
    assert site.start().column("r") == [7]


def test_a_missing_table_is_named(site, database, pull):
    pull(database.source(), ["n"], table="absent")
    assert "absent" in site.problems()


@pytest.mark.usefixtures("wide")
def test_only_changed_pieces_are_built_again(site, database, pull):
    pull(database.source(), ["n", "tag"], sql="select * from wide order by n;", key=["n"])
    assert site.accelerate()["r"].rows == WIDE_ROWS
    before = pieces(site)
    assert site.accelerate()["r"].built == 0
    database.execute(f"insert into wide values ({WIDE_ROWS}, 'new', '')")
    assert site.accelerate()["r"].rows == WIDE_ROWS + 1
    assert (len(before), len(pieces(site) & before)) == (2, 1)


@pytest.mark.usefixtures("numbers")
def test_the_last_pull_serves_while_the_database_is_down(site, database, pull):
    pull(database.source(), ["n"], table="numbers")
    admin = site.start()
    assert admin.column("r") == [1, 2]
    with database.stopped():
        wait_for(lambda: 'source \\"db\\"' in site.server.log(), "the failure to be logged")
        as_of = admin.page("r")["meta"]["dataAsOf"]
        assert admin.column("r") == [1, 2]
        site.server.process.kill()
        admin = site.start(accelerated=False)
        admin.await_page("r", "snapshot")
        assert admin.column("r") == [1, 2]
        assert admin.page("r")["meta"]["dataAsOf"] == as_of
    database.execute("insert into numbers values (3)")
    assert admin.await_page("r", "snapshot", rows=[[1], [2], [3]])["meta"]["dataAsOf"] > as_of


@pytest.mark.usefixtures("numbers")
def test_with_nothing_pulled_a_database_that_is_down_is_a_clear_error(site, database, pull):
    pull(database.source(), ["n"], table="numbers")
    with database.stopped():
        admin = site.start(accelerated=False)
        wait_for(lambda: 'source "db" (127.0.0.1:' in admin.await_error("r", 503), "the cause")
    admin.await_page("r", rows=[[1], [2]])


@pytest.mark.usefixtures("wide")
@pytest.mark.parametrize("victim", ["process", "connection"])
def test_a_pull_that_is_killed_leaves_the_old_data_whole(site, database, pull, victim):
    relay = site.enter_context(Relay([database.port]))
    pull(database.source(port=relay.ports[0]), ["n", "tag"], table="wide", key=["n"])
    site.accelerate()
    before = pieces(site)
    database.execute("update wide set tag = 'new'")
    with relay.stalling(FIRST_PIECE_AND_MORE):
        admin = site.start(accelerated=False)
        wait_for(lambda: pieces(site) - before, "the first new piece")
        assert tags(admin) == ["old"] * WIDE_ROWS
        if victim == "process":
            site.server.process.kill()
        with relay.cut():
            if victim == "process":
                admin = site.start(accelerated=False)
            wait_for(lambda: pieces(site) == before, "the unfinished pull to go")
            assert tags(admin) == ["old"] * WIDE_ROWS
    wait_for(lambda: admin.page("r")["rows"][0] == [0, "new"], "the new data")
    assert tags(admin) == ["new"] * WIDE_ROWS

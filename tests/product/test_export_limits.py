"""An export's `maxRows` is not got round by packing many rows into one."""

import pytest

from tests.support.resources import Resource, refusal

PEOPLE = "select range as id, md5(range::text) as name, range % 2 as side from range(2000)"


@pytest.fixture(scope="module")
def editor(shared_site):
    shared_site.dataset("people", PEOPLE, access={"export": [{"roles": ["editor"], "maxRows": 10}]})
    shared_site.dataset("free", path="people")
    shared_site.start(accelerated=False)
    return shared_site.user("editor")


def export(user, sql):
    return user.post("/sql/export?format=jsonl", {"sql": sql})


@pytest.mark.parametrize(
    "sql",
    [
        "select string_agg(p::text, chr(10)) from {} p",
        "select list(name) from {} group by side",
        "select histogram(name) from {}",
        "select max(name, 2000) from {}",
        "select (select to_json(list(p)) from {} p)",
        "select list(name) over () from {} limit 1",
        "with recursive r(n, s) as (select 0, '' union all select n + 1, s || name from r join {} on id = n"
        " where n < 200) select s from r where n = 200",
    ],
)
def test_packed_rows_are_refused(editor, sql):
    assert "the 10 rows" in refusal(export(editor, sql.format("people")), 403)
    export(editor, sql.format("free")).ok()


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("select *, upper(name), id * 2, 'a remark on ' || name from people limit 10", 10),
        ("from people a join people b using (side) limit 10", 10),
        ("select side, count(*), avg(id), min(name), max(name) from people group by side", 2),
        ("select string_agg(name, ', ') from people where id < 5", 1),
        ("from people where false", 0),
    ],
)
def test_ordinary_results_pass(editor, sql, rows):
    assert len(export(editor, sql).ok().body.splitlines()) == rows


def test_nor_does_an_editors_measure_pack_them(editor):
    measures = [
        {"name": "names", "sql": "string_agg(name, ',' order by id)"},
        {"name": "n", "sql": "count(*)"},
    ]
    Resource(editor, "model", "m").publish({"from": "people", "dimensions": ["side"], "measures": measures})

    def exported(measure):
        return editor.post("/query/export?format=csv", {"model": "m", "measures": [measure]})

    assert "collects many rows" in refusal(exported("names"), 403)
    assert b"2000" in exported("n").ok().body

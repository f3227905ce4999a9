"""What `init` guesses, what `check` finds in models, and how queries and the log are printed."""

import json
import re
from datetime import date, timedelta
from decimal import Decimal

import pytest

from bench.driver import Project, Server, attempt, run

ROWS = range(60)
DAYS = [date(2025, 1, 1) + timedelta(days=7 * i) for i in ROWS]


def few(*values):
    return [values[i % len(values)] for i in ROWS]


def started_from(file, tmp_path):
    """The model and dashboard that `init` writes for a file, as the API lists them."""
    project = Project(tmp_path / "new")
    run("init", project.folder, file)
    run("check", project.folder)
    with project.serve() as server:
        admin = server.client(project.token())
        [model] = admin.get("/models").json()["models"]
        [dashboard] = admin.get("/dashboards").json()["dashboards"]
    fields = {key: [field["fieldId"] for field in model[key]] for key in ("dimensions", "measures")}
    return {**fields, "time": model["time"], "charts": [tile["chart"] for tile in dashboard["tiles"]]}


def test_init_tells_amounts_and_groups_from_ids_and_notes(site, tmp_path):
    orders = {
        "orderID": [7 * i for i in ROWS],
        "line": list(ROWS),
        "birth_date": DAYS,
        "placed": DAYS,
        "customer_no": few("001", "002", "003"),
        "card": [6222000000000000 + 37 * i for i in ROWS],
        "region": few("East", "West"),
        "status_code": few(200, 404, 500),
        "built": few(1999, 2005, 2020, 2021, 2022),
        "year_sold": few(0, 2024),
        "comment": few("ok", "late"),
        "title": [f"book {i % 50}" for i in ROWS],
        "units": few(1, 2, 3),
        "金额": [Decimal(i) / 4 for i in ROWS],
        "UnitPrice": few(0.5, 1.5),
        "latitude": few(30.5, 31.5),
        "unused": [None] * len(ROWS),
    }
    assert started_from(site.parquet("orders.parquet", orders), tmp_path) == {
        "time": "placed",
        "dimensions": ["placed", "region", "status_code", "built", "year_sold", "title"],
        "measures": ["count", "sum_金额", "sum_units", "average_UnitPrice"],
        "charts": ["number", "line", "pie", "pie", "bar", "pivot"],
    }


@pytest.mark.parametrize(
    "name", ['a "b": {c}, #d', "order", "null", "t.x", "1111", "${HOME}", "it's\\", "a@b"]
)
def test_init_quotes_any_name_and_takes_none_twice(site, tmp_path, name):
    columns = {name: few(1.5, 4.0), f"sum_{name}": few("x", "y"), "Count": few("a", "b"), f"{name} at": DAYS}
    started = started_from(site.parquet("group by.parquet", columns), tmp_path)
    assert started["dimensions"] == [f"{name} at", f"sum_{name}", "Count"]
    assert started["measures"] == ["count_2", f"sum_{name}_2"]


@pytest.mark.parametrize(
    "query", ["select 1 as id where false", "select [1] as list", "select 'infinity'::date as id"]
)
def test_init_can_always_count(site, tmp_path, query):
    assert started_from(site.parquet("t.parquet", query), tmp_path)["measures"] == ["count"]


def shop(site, dimension="upper(code)", measure="max(amount)"):
    site.dataset("t", {"code": ["1", "1", "two", None], "amount": [5, 6, 2, 1]})
    site.write(
        "models.yaml",
        f"""
        kind: model
        name: shop
        from: t
        dimensions:
          - t.code
          - {{name: tried, sql: "{dimension}"}}
        measures:
          - {{name: sales, sql: sum(amount)}}
          - {{name: other, sql: "{measure}"}}
        """,
    )


@pytest.mark.parametrize(
    ("fault", "place"),
    [
        ({"dimension": "code::integer"}, 'models.yaml:6: dimension "tried"'),
        ({"measure": "sum(code::integer)"}, 'models.yaml:9: measure "other"'),
        ({"measure": "median(code::integer)"}, 'models.yaml:9: measure "other"'),
    ],
)
def test_check_names_what_fails_on_the_data(site, fault, place):
    shop(site, **fault)
    [problem] = site.problems().splitlines()
    assert problem.startswith(place)
    assert "two" in problem


def cells(table):
    return [re.split(r"\s{2,}", line.strip()) for line in table.splitlines()[2:]]


def test_a_table_has_other_and_totals_and_needs_no_other_model(site):
    shop(site)
    site.define({"kind": "model", "name": "broken", "from": "absent", "measures": []})
    request = {"model": "shop", "dimensions": ["code"], "measures": ["sales"], "totals": True}
    request["top"] = {"dimension": "code", "count": 1}
    table = run("query", site.folder, "--request", "-", stdin=json.dumps(request))
    assert cells(table) == [["1", "11"], ["(other)", "3"], ["(all)", "14"]]

    misspelt = attempt("query", site.folder, "--request", "-", stdin='{"model": "shap"}')
    assert (misspelt.returncode, 'did you mean "shop"' in misspelt.stderr) == (1, True)
    [entry] = cells(run("log", site.folder, "--name", "shop"))
    assert entry[3:7] + entry[-1:] == ["query", "shop", "engine", "1", json.dumps(request)]
    assert cells(run("log", site.folder, "--slow", "--user", "nobody at all")) == []


def test_the_demos_balances_move_by_its_postings(site):
    site.server = site.enter_context(Server("demo", "--rows", 10_000, "--dir", site.folder))
    query = {
        "model": "postings",
        "dimensions": ["Region", {"name": "Date", "grain": "month"}],
        "measures": [
            "NetCredits",
            {
                "model": "balances",
                "name": "Deposits",
                "shift": "end of previous month",
                "change": "difference",
            },
        ],
        "criteria": [
            {"fieldId": "Product", "operator": "ne", "values": ["loan"]},
            {"fieldId": "Date", "operator": "gte", "values": ["2025-01-01"]},
        ],
    }
    rows = site.user(regions=["华东", "西南"]).post("/query", query).json()["rows"]
    assert len(rows) == 2 * 12
    assert [row[2] for row in rows] == [row[3] for row in rows]
    run("check", site.folder)

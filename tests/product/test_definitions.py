"""Joins, conditions, computed columns and functions."""

import datetime as dt

import pytest

from bench.driver import criterion, sort_key

ORDERS = {"id": [1, 2, 3, 4], "customer": ["a", "b", "gone", None], "total": [100, 50, 0, 20]}
PAYMENTS = {"order_id": [1, 1, 2, 9], "paid": [60, 40, 50, 1]}
CUSTOMERS = {"code": ["a", "b", "c"], "name": ["Zhang", None, "Li"], "since": ["20240131", "never", None]}
CUSTOMER = {"dataset": "customers", "as": "c", "condition": "c.code = o.customer"}
PAYMENT = {"dataset": "payments", "as": "p", "condition": "p.order_id = o.id"}


def computed(sql):
    return {"name": "x", "sql": sql}


#: What follows `o.id` in a report on the orders, its other keys, and its rows.
REPORTS = {
    "a left join keeps unmatched rows": (
        ["c.code"],
        {"joins": [CUSTOMER]},
        [[1, "a"], [2, "b"], [3, None], [4, None]],
    ),
    "an inner join drops them": ([], {"joins": [{**CUSTOMER, "type": "inner"}]}, [[1], [2]]),
    "one to many repeats the row": (
        ["p.paid"],
        {"joins": [PAYMENT]},
        [[1, 40], [1, 60], [2, 50], [3, None], [4, None]],
    ),
    "even when none of its fields is shown": ([], {"joins": [PAYMENT]}, [[1], [1], [2], [3], [4]]),
    "two joins to many multiply": (
        ["p.paid", "q.paid"],
        {"joins": [PAYMENT, {**PAYMENT, "as": "q", "condition": "q.order_id = o.id"}], "where": "o.id = 1"},
        [[1, 40, 40], [1, 40, 60], [1, 60, 40], [1, 60, 60]],
    ),
    "a join on part of a condition keeps the left row": (
        ["p.paid"],
        {"joins": [{**PAYMENT, "condition": "p.order_id = o.id and p.paid > 55"}], "where": "o.id < 3"},
        [[1, 60], [2, None]],
    ),
    "a join on an inequality": (
        ["b.id"],
        {"joins": [{"dataset": "orders", "as": "b", "type": "inner", "condition": "b.total > o.total * 2"}]},
        [[3, 1], [3, 2], [3, 4], [4, 1], [4, 2]],
    ),
    "where finds rows without a match": ([], {"joins": [CUSTOMER], "where": "c.code is null"}, [[3], [4]]),
    "an expression sees the nulls of a left join": (
        [computed("coalesce(c.name, 'unknown')")],
        {"joins": [CUSTOMER]},
        [[1, "Zhang"], [2, "unknown"], [3, "unknown"], [4, "unknown"]],
    ),
    "division by zero is null": ([computed("100 / o.total")], {}, [[1, 1], [2, 2], [3, None], [4, 5]]),
    "functions call functions": (
        [computed("yearOf(c.since)")],
        {"joins": [{**CUSTOMER, "type": "inner"}]},
        [[1, 2024], [2, None]],
    ),
    "an argument keeps its precedence": (
        [computed("twice(o.id + 1) * 10")],
        {"where": "o.id = 1"},
        [[1, 40]],
    ),
    "a parameter hides a field of its name": ([], {"where": "twice(o.id) = 4"}, [[2]]),
    "quotes and comments are text": (
        [computed("'it''s -- \"' || o.customer -- a remark")],
        {"where": "o.id = 1"},
        [[1, "it's -- \"a"]],
    ),
    "the order may use a computed column": (
        [computed("o.total % 30")],
        {"orderBy": ["x desc"]},
        [[2, 20], [4, 20], [1, 10], [3, 0]],
    ),
    "case, in, like and between": (
        [computed("case when o.id in (1, 4) then 'in' when o.customer like 'g%' then 'like' end")],
        {"where": "o.total not between 30 and 60"},
        [[1, "in"], [3, "like"], [4, "in"]],
    ),
}


def report_name(title):
    return f"r{list(REPORTS).index(title)}"


@pytest.fixture(scope="module")
def admin(shared_site):
    shared_site.dataset("orders", ORDERS, key=["id"])
    shared_site.dataset("payments", PAYMENTS)
    shared_site.dataset("customers", CUSTOMERS, key=["code"])
    shared_site.function("extractDate", ["digits"], "try_strptime(digits, '%Y%m%d')::date")
    shared_site.function("yearOf", ["digits"], "year(extractDate(digits))")
    shared_site.function("twice", ["total"], "total + total")
    for title, (columns, keys, _) in REPORTS.items():
        shared_site.report(report_name(title), {"dataset": "orders", "as": "o"}, ["o.id", *columns], **keys)
    return shared_site.start()


@pytest.mark.parametrize("title", REPORTS)
def test_rows(admin, title):
    assert admin.rows(report_name(title)) == REPORTS[title][2]


def test_criteria_and_order_apply_to_the_joined_rows(admin):
    report = report_name("one to many repeats the row")
    rows = admin.rows(report, criterion("p.paid", "ne", 40), orderBy=[sort_key("p.paid")])
    assert rows == [[2, 50], [1, 60], [3, None], [4, None]]


def test_criteria_apply_to_a_computed_column(admin):
    report = report_name("an expression sees the nulls of a left join")
    assert admin.column(report, criterion("x", "eq", "unknown")) == [2, 3, 4]


def test_current_date_is_not_frozen_into_a_snapshot(site):
    """The two zones are 25 hours apart, so a restart in the second moves the date on."""
    today = dt.datetime.now(dt.UTC).date()
    days = [today + dt.timedelta(offset) for offset in range(-4, 5)]
    site.dataset("t", {"day": days})
    site.report("r", "t", ["t.day", computed("current_date - t.day")], where="t.day <= current_date")
    for zone, hours in (("Etc/GMT+11", -11), ("Etc/GMT-14", 14)):
        site.settings(timeZone=zone)
        admin = site.start()
        before = dt.datetime.now(dt.timezone(dt.timedelta(hours=hours)))
        rows = admin.rows("r", criterion("x", "lt", 2), orderBy=[sort_key("x")])
        dates = {before.date(), dt.datetime.now(before.tzinfo).date()}
        assert rows in [[[str(date), 0], [str(date - dt.timedelta(1)), 1]] for date in dates]


def test_a_condition_on_now_follows_the_clock_in_the_snapshot_and_the_cache(site):
    now = dt.datetime.now(dt.UTC)
    site.dataset("t", {"id": [1, 2, 3], "due": [now + dt.timedelta(seconds=s) for s in (-60, 3, 3600)]})
    site.report("r", "t", ["t.id"], where="t.due <= now()")
    admin = site.start()
    assert admin.page("r", cached=True)["meta"]["servedBy"] == "snapshot"
    admin.await_page("r", rows=[[1], [2]])
    admin.await_page("r", "snapshot", rows=[[1], [2]])


def test_a_column_on_now_is_computed_for_each_request(site):
    site.dataset("t", {"id": [1]})
    site.report("r", "t", [computed("now()")])
    admin = site.start()
    first, second = (admin.page("r", cached=True)["rows"][0][0] for _ in range(2))
    assert dt.datetime.fromisoformat(first) < dt.datetime.fromisoformat(second)

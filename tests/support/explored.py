"""A model to explore in the browser, and DuckDB's own figures for it."""

import json
from urllib.parse import urlencode

import duckdb

from tests.support.ui import MARKUP

#: A payment every two hours, up to 7 May 2025. Their sums have more digits than a double keeps.
PAYMENTS = f"""
    select i as id, timestamp '2025-05-07 22:30:00' - to_hours(2 * i) as paid_at,
        ['East', 'West', 'East', null, '{MARKUP}', 'Total', 'East'][i % 7 + 1] as region,
        ['web', 'atm', null, 'web', 'counter'][i % 5 + 1] as channel,
        'C' || lpad((i % 1500)::text, 4, '0') as customer,
        (100000000000000 + (i * 7919) % 100003 * 10000000 + i % 97 * 0.01)::decimal(20, 2) as amount
    from range(10000) t(i)"""
MEASURES = {
    "paid": {"sql": "sum(payments.amount)", "label": "Paid"},
    "customers": {"sql": "count(distinct payments.customer)", "label": f"Customers {MARKUP}"},
    "latest": "max(payments.paid_at)",
}


def define(site):
    site.dataset("payments", PAYMENTS, key=["id"], time="paid_at")
    dimensions = [f"payments.{name}" for name in ("paid_at", "region", "channel", "customer")]
    site.model(
        "payments", "payments", dimensions, MEASURES, access={"rows": "payments.region in user.regions"}
    )


def define_balances(site):
    """Ten days of two accounts, one of which is closed after the eighth."""
    site.dataset(
        "ledger",
        """select date '2025-04-25' + i::int as day, account, size * (100 + i) as balance
        from range(10) t(i), (values ('open', 1), ('closed', 10)) a(account, size)
        where account = 'open' or i < 8""",
        time="day",
    )
    site.model(
        "ledger",
        "ledger",
        ["ledger.day", "ledger.account"],
        {"held": {"sql": "sum(ledger.balance)", "last": "day"}},
    )


def rows_of(columns, rest=""):
    return duckdb.sql(f"select {columns} from ({PAYMENTS}) {rest}").fetchall()


def figure(where="true", aggregate="sum(amount)"):
    """As the page writes it."""
    return f"{rows_of(aggregate, f'where {where}')[0][0]:,}"


def place(model="payments", **state):
    return f"explore/{model}?{urlencode({key: json.dumps(value) for key, value in state.items()})}"

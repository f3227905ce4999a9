"""The demo bank."""

import contextlib
import json
from urllib.parse import urlsplit

import pytest

from bench.driver import Server, criterion, run

REPORTS = ["1", "2", "3", "4", "5"]
EVERYTHING = {"maxItemCount": 10_000}


@pytest.fixture(scope="module")
def demo(shared_site):
    shared_site.server = shared_site.enter_context(
        Server("demo", "--rows", 10_000, "--dir", shared_site.folder)
    )
    return shared_site


@pytest.fixture(scope="module")
def admin(demo):
    return demo.user("admin")


def test_the_link_signs_the_user_in(demo):
    link, visitor = urlsplit(demo.server.url), demo.holder_of(None)
    welcome = visitor.get(f"{link.path}?{link.query}")
    assert (link.path, welcome.headers["Location"]) == ("/signin", "/ui/")
    cookie = {"Cookie": welcome.headers["Set-Cookie"].split(";")[0]}
    assert visitor.post("/reports/5", {}, cookie).json()["totalRows"] == 10_000
    assert all(tile["rows"] for tile in visitor.post(link.fragment, {}, cookie).json()["tiles"])


@pytest.mark.parametrize("report", REPORTS)
def test_each_report_has_rows_and_a_policy(demo, admin, report):
    admin.await_page(report, "snapshot")
    rows = admin.page(report, EVERYTHING)["rows"]
    assert rows
    assert rows == admin.page(report, {**EVERYTHING, "accelerate": False})["rows"]
    halves = (["华北", "华东", "华南"], ["华中", "西南", "东北"])
    totals = [demo.user(regions=regions).page(report)["totalRows"] for regions in halves]
    assert (min(totals) > 0, sum(totals)) == (True, len(rows))


def test_the_first_report_takes_criteria_by_declared_ids(admin):
    dates = {**criterion("1111", "between", "20250101", "20250630"), "dataSetId": "dddd01"}
    expected = [row for row in admin.page("1", EVERYTHING)["rows"] if "20250101" <= row[2] <= "20250630"]
    assert expected
    assert admin.page("1", {**EVERYTHING, "criteria": [dates]})["rows"] == expected


def test_the_first_report_is_what_its_sql_says(demo, admin):
    query = """
        select count(*), count(distinct SerialNo)
        from AccountDetail a join DebtDetail b using (AccountNo) join VoucherJournal c using (AccountNo)
        where extractDate(TransactionDate) < extractDate(DueDate) and LoanFlag = 'D' and DebitCredit = 'D'
          and ReversedSerialNo is null and EntryType = 'loss' and EntryDate < TransactionDate"""
    [[rows, withdrawals]] = json.loads(run("sql", demo.folder, query, "--format", "json"))["rows"]
    assert admin.page("1")["totalRows"] == rows > withdrawals


def test_the_same_size_gives_the_same_bank(admin, tmp_path):
    with Server("demo", "--rows", 10_000, "--dir", tmp_path / "again"):
        again = json.loads(run("report", tmp_path / "again", "5", "--all", "--format", "json"))
    assert again["rows"] == admin.page("5", EVERYTHING)["rows"]


def test_the_demo_leaves_another_project_alone(site):
    mine = site.write("reports.yaml", "# mine\n")
    with contextlib.suppress(RuntimeError), Server("demo", "--rows", 10_000, "--dir", site.folder):
        pass
    assert mine.read_text() == "# mine\n"

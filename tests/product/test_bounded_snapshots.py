"""Windows, and the disk that snapshots share."""

import random

import pytest

from bench.driver import criterion, run, wait_for

MONTHS = [f"{year}-{month:02}" for year in (2023, 2024) for month in range(1, 13)]


def month_of_rows(month):
    return (
        f"select timestamp '{month}-01' + to_hours(i * 7) as time, '{month}/' || i as id from range(90) t(i)"
    )


@pytest.fixture(params=["a file a month", "one file, with null times"])
def history(site, request):
    """Two years, of which the snapshot holds October 2024 onwards."""
    if request.param == "a file a month":
        for month in MONTHS:
            site.parquet(f"t/month={month}/0.parquet", month_of_rows(month))
    else:
        site.parquet("t/0.parquet", " union all ".join([*map(month_of_rows, MONTHS), "select null, 'never'"]))
    site.dataset("t", time="time", key=["id"])
    site.report("r", "t", ["t.id", "t.time"], orderBy=["t.time"], accelerate={"window": "2 months"})
    assert site.accelerate()["r"].rows == 3 * 90
    return site


def since(day, until=None):
    return criterion("t.time", "between", day, until)


def test_a_window_serves_the_requests_that_stay_within_it(history):
    admin = history.start()
    assert len(admin.rows("r", since("2024-10-01"))) == 3 * 90
    assert len(admin.rows("r", {"anyOf": [since("2024-12-01"), since("2024-10-01", "2024-10-31")]})) == 2 * 90

    assert len(admin.rows("r", since("2024-09-01"), served_by="engine")) == 4 * 90
    assert len(admin.rows("r", criterion("t.time", "isNotNull"), served_by="engine")) == 24 * 90
    either = {"anyOf": [since("2024-12-01"), criterion("t.id", "eq", "2023-01/0")]}
    assert len(admin.rows("r", either, served_by="engine")) == 91
    assert len(admin.rows("r", criterion("t.time", "ne", "2020-01-01"), served_by="engine")) >= 24 * 90


def test_random_requests_agree_with_the_engine_on_both_sides_of_the_edge(history):
    admin, draw, paths = history.start(), random.Random(1), set()
    for _ in range(60):
        day = draw.choice(["2024-09-30", "2024-09-30T23:59:59", "2024-10-01", "2024-10-01T00:00"])
        request = {"criteria": [criterion("t.time", draw.choice(["gt", "gte", "eq", "lt", "ne"]), day)]}
        ours, engine = admin.page("r", request), admin.page("r", {**request, "accelerate": False})
        assert (ours["totalRows"], ours["rows"]) == (engine["totalRows"], engine["rows"]), request
        paths.add(ours["meta"]["servedBy"])
    assert paths == {"snapshot", "engine"}


def test_a_window_moves_with_the_data(history):
    history.parquet("t/month=2025-01/0.parquet", month_of_rows("2025-01"))
    assert history.accelerate()["r"].rows == 3 * 90
    assert "270 rows in its window" in run("check", history.folder)


def test_a_window_needs_a_time(site):
    site.dataset("t", {"id": [1]})
    site.report("r", "t", ["t.id"], accelerate={"window": "14 months"})
    assert "`time`" in site.problems()


def test_what_does_not_fit_the_disk_budget_goes_to_the_engine(site):
    site.settings(limits={"snapshots": "100 KB"})
    site.dataset("small", {"id": [1, 2]})
    site.dataset("large", "select hash(i) as id from range(50000) t(i)")
    for name in ("small", "large"):
        site.report(name, name, [f"{name}.id"])
    admin = site.start(accelerated=False)

    failure = wait_for(lambda: site.events("snapshot_failed"), "the build to be refused")[0]
    assert (failure["report"], "limits.snapshots" in failure["cause"]) == ("large", True)
    admin.await_page("small", "snapshot", totalRows=2)
    admin.await_page("large", "engine", totalRows=50000)
    assert sum(file.stat().st_size for file in site.snapshots.rglob("*.segment")) < 100_000

    site.settings(limits={"snapshots": "10 MB"})
    wait_for(lambda: site.events("settings_applied"), "the new budget")
    site.user("admin").await_page("large", "snapshot", totalRows=50000)


def test_a_report_that_opts_out_gives_its_disk_back(site):
    site.listing({"id": [1]})
    admin = site.start()
    site.report("r", "t", ["t.id"], accelerate=False)
    assert admin.page("r")["meta"]["servedBy"] == "engine"
    wait_for(lambda: not list(site.snapshots.rglob("*.segment")), "the snapshot to be removed")


def test_where_skips_files_without_changing_rows(site):
    for month in MONTHS[:4]:
        site.parquet(f"t/month={month}/0.parquet", month_of_rows(month))
    site.dataset("t")
    conditions = {
        "t.month >= '2023-03'": 180,
        "t.month in ('2023-01', '2023-04') and t.time > date '2023-01-01'": 179,
        "t.time < '2023-02-01'": 90,
        "t.time <= '2023-02-01'": 91,
        "t.month = '2023-01' or t.month = '2023-02'": 180,
    }
    for number, condition in enumerate(conditions):
        site.report(f"r{number}", "t", ["t.id"], where=condition)
    admin = site.start()
    assert [len(admin.rows(f"r{number}")) for number in range(len(conditions))] == list(conditions.values())


def test_a_large_join_is_not_repeated_for_each_file(site):
    for number in range(3):
        site.parquet(f"t/{number}.parquet", f"select hash(i * 3 + {number}) as id from range(550000) t(i)")
    site.dataset("t")
    site.report("alone", "t", ["t.id"])
    site.report("joined", "t", ["t.id"], joins=[{"dataset": "t", "as": "u", "condition": "u.id = t.id"}])
    builds = site.accelerate()
    assert (builds["alone"].parts, builds["joined"].parts) == (3, 1)

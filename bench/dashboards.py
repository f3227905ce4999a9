"""The six-tile overview: alone, under load, and as the data grows."""

import random
import statistics
from collections.abc import Callable
from functools import partial

from bench.bank import Bank
from bench.driver import NO_CACHE, Client, Json, Project
from bench.figures import (
    SERVER_MEMORY_BYTES,
    Table,
    at_most,
    count,
    duration,
    median_time,
    size,
    timed,
    times,
)
from bench.load import CONNECTIONS, under_load
from bench.processes import own_memory
from bench.queries import check_rows
from bench.query_shapes import ADDITIVE_TILES, RESTRICTED_REGIONS, mid_month, some_values, whole_months

PATH = "/dashboards/overview"
ROUNDS = 41
REQUESTS_DRAWN = 1000
MOST_BYTES = 40_000
MOST_SLOWDOWN = 2

Criteria = tuple[Callable[[random.Random], Json], ...]
#: Each with its goal in seconds.
FILTERS: tuple[tuple[str, Criteria, float], ...] = (
    ("as it opens: all of a year", (), 0.010),
    ("whole months", (whole_months,), 0.010),
    ("whole months, and regions or products", (whole_months, some_values), 0.010),
    ("from mid-month to mid-month", (mid_month,), 0.015),
    ("from mid-month to mid-month, and regions or products", (mid_month, some_values), 0.015),
)


def measure(bank: Bank) -> Table:
    table = Table("The six-tile overview, caches off", ["filters", "figure"])
    project, draw = built_overview(bank), random.Random(bank.seed)
    with project.serve() as server:
        admin = server.client(project.token())
        for name, criteria, goal in FILTERS:
            requests = _requests(draw, criteria, ROUNDS)
            seconds = _median_answer(admin, PATH, requests)
            _check_against_engine(admin, requests[0])
            table.add(name, duration(seconds), goal=at_most(seconds, goal, duration))
        viewer = server.client(
            project.token("viewer", [f"regions={region}" for region in RESTRICTED_REGIONS])
        )
        table.add(
            "as it opens for a user of two regions", duration(_median_answer(viewer, PATH, [{}] * ROUNDS))
        )
        table.add(
            "as it opens, with the cache on", duration(median_time(partial(admin.post, PATH, {}), ROUNDS))
        )
        length = len(admin.post(PATH, {}).ok().body)
        table.add("its response, not compressed", size(length), goal=at_most(length, MOST_BYTES, size))
    return table


def measure_load(bank: Bank) -> Table:
    headings = ["filters", "median", "99th percentile", "figure"]
    table = Table(f"The overview with {CONNECTIONS} connections at once, caches off", headings)
    project, draw = built_overview(bank), random.Random(bank.seed)
    with project.serve() as server:
        for name, criteria, _ in FILTERS[::2]:
            requests = _requests(draw, criteria, REQUESTS_DRAWN)
            rate, latencies = under_load(bank, server.url + PATH, project.token(), requests)
            table.add(name, *latencies, f"{count(rate)} dashboards/s")
        memory = own_memory(server.process.pid)
    goal = at_most(memory, SERVER_MEMORY_BYTES, size)
    table.add("the server's own memory afterwards (RssAnon)", "", "", size(memory), goal=goal)
    return table


def measure_growth(bank: Bank) -> Table:
    banks = Bank(bank.rows // 10, bank.seed, bank.memory), bank
    table = Table("Additive tiles on ten times the rows", ["", *(f"{b.rows:,} rows" for b in banks), "ratio"])
    small, large = map(_tile_times, banks)
    for name in small:
        ratio = large[name] / small[name]
        is_additive = any(name == shape.name for shape in ADDITIVE_TILES)
        goal = at_most(ratio, MOST_SLOWDOWN, times) if is_additive else None
        table.add(name, duration(small[name]), duration(large[name]), times(ratio), goal=goal)
    return table


def _tile_times(bank: Bank) -> dict[str, float]:
    """Every bank gets the same requests."""
    draw = random.Random(bank.seed)
    building, project = timed(partial(built_overview, bank))
    with project.serve() as server:
        client = server.client(project.token())
        seconds = {
            shape.name: _median_answer(client, shape.path, [shape.case(draw)[0] for _ in range(ROUNDS)])
            for shape in ADDITIVE_TILES
        }
        seconds["the whole overview, with its distinct count"] = _median_answer(client, PATH, [{}] * ROUNDS)
        _check_against_engine(client, {})
    return seconds | {"`reckoner accelerate`, from nothing": building}


def built_overview(bank: Bank) -> Project:
    project = bank.project(resources=("activity", "overview"))
    project.accelerate()
    return project


def _requests(draw: random.Random, criteria: Criteria, how_many: int) -> list[Json]:
    return [{"criteria": [make(draw) for make in criteria]} for _ in range(how_many)]


def _median_answer(client: Client, path: str, requests: list[Json]) -> float:
    """Raises if the engine serves any. A small bank has no daily rollups, so the snapshot may."""
    results = [timed(partial(client.post, path, request, NO_CACHE)) for request in requests]
    if any(response.ok().json()["meta"]["servedBy"] == "engine" for _, response in results):
        raise RuntimeError(f"the engine served requests such as {requests[0]}")
    return statistics.median(seconds for seconds, _ in results)


def _check_against_engine(admin: Client, request: Json) -> None:
    ours, engines = (admin.answer(PATH, request | {"accelerate": fast})["tiles"] for fast in (True, False))
    for tile, wanted in zip(ours, engines, strict=True):
        check_rows(tile["rows"], wanted["rows"], request)

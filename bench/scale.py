"""A server that builds its snapshot and then answers from it, within the project's memory setting."""

import random
import statistics
import time
from functools import partial

from bench import peer
from bench.bank import Bank, bytes_under
from bench.driver import Server
from bench.figures import SERVER_MEMORY_BYTES, Table, at_most, duration, size, timed
from bench.processes import peak_memory
from bench.shapes import SHAPES

ROUNDS = 11
UNITS = {"MB": 10**6, "GB": 10**9}


def memory_bytes(setting: str) -> int:
    return int(setting[:-2]) * UNITS[setting[-2:]]


def measure(bank: Bank) -> Table:
    assert bank.memory is not None
    table = Table(f"{bank.rows:,} rows under `limits: {{memory: {bank.memory}}}`", ["", "figure"])
    project, draw, unchecked = bank.project(), random.Random(bank.seed), []
    with project.serve() as server, peak_memory(server.process.pid) as (serving, building):
        table.add("the server building the snapshot", duration(timed(partial(_await_snapshot, server))[0]))
        table.add("snapshot on disk", size(bytes_under(project.snapshots)))
        client = server.client(project.token())
        for shape in SHAPES:
            requests = [shape.request(draw, client) for _ in range(ROUNDS)]
            seconds, responses = zip(
                *(timed(partial(client.ask, "ledger", r)) for r in requests), strict=True
            )
            answers = [response.ok().json() for response in responses]
            table.add(shape.name, duration(statistics.median(seconds)))
            unchecked.append((answers[0], requests[0]))
    # DuckDB takes minutes for a deep page of so many rows, so it checks one answer of each shape.
    with peer.on_raw_files(bank) as raw:
        for answer, request in unchecked:
            raw.answer(request).check(answer, request)

    table.add("the worker's peak RSS, mapped files included", size(building.resident))
    table.add("the server's peak RSS, mapped files included", size(serving.resident))
    table.add("the worker's own memory, at peak", size(building.own))
    table.add(
        "the server's own memory, at peak",
        size(serving.own),
        goal=at_most(serving.own, SERVER_MEMORY_BYTES, size),
    )
    both = building.own + serving.own
    table.add("those two together", size(both), goal=at_most(both, memory_bytes(bank.memory), size))
    return table


def _await_snapshot(server: Server) -> None:
    """Reads the log, because a request would set the engine to work beside the build."""
    while "snapshot_built" not in (log := server.log()):
        if server.process.poll() is not None or "snapshot_failed" in log:
            raise RuntimeError(f"the snapshot was not built: {log}")
        time.sleep(0.2)

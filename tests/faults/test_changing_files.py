"""Files replaced while requests run."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from bench.driver import wait_for
from tests.support.user import engine_twin

GENERATIONS = 5


def rows_of(generation):
    return [[number, generation] for number in range(3000 + generation)]


def write_generation(site, generation):
    """Two files, replaced as Spark does it: the marker goes first and comes back last."""
    (site.folder / "t/_SUCCESS").unlink(missing_ok=True)
    for half in (0, 1):
        ids = [number for number, _ in rows_of(generation)[half::2]]
        site.parquet(f"t/{half}.parquet", {"id": ids, "generation": [generation] * len(ids)})
    site.write("t/_SUCCESS", b"")


def test_every_answer_is_wholly_old_or_wholly_new(site):
    write_generation(site, 0)
    site.dataset("t", key=["id"])
    site.report("r", "t", ["t.id", "t.generation"])
    admin, done = site.start(), threading.Event()

    def keep_asking(user, report, cached):
        generation_of = {}
        while not done.is_set():
            response = user.ask(report, {"maxItemCount": 10_000}, cached)
            if response.status != 503:
                answer = response.ok().json()
                generation = answer["rows"][0][1]
                assert (answer["rows"], answer["totalRows"]) == (rows_of(generation), 3000 + generation)
                assert generation_of.setdefault(answer["meta"]["dataVersion"], generation) == generation
        return set(generation_of.values())

    with ThreadPoolExecutor() as pool:
        paths = [("r", False), ("r", True), (engine_twin("r"), False)]
        readers = [pool.submit(keep_asking, site.holder_of(admin.token), *path) for path in paths]
        try:
            for generation in range(1, GENERATIONS):
                write_generation(site, generation)
                admin.await_page("r", "snapshot" if generation % 2 else None, totalRows=3000 + generation)
        finally:
            done.set()
    assert all(len(reader.result()) > 1 for reader in readers)


def test_answers_advance_while_data_changes_faster_than_it_is_built(site):
    site.dataset("t", "select i as id, i % 7 as kind from range(400000) t(i)")
    site.dataset("kinds", {"kind": [0]}, refresh="20 ms")
    join = {"dataset": "kinds", "type": "inner", "condition": "kinds.kind = t.kind % 1"}
    site.define(
        {"kind": "report", "name": "r", "from": "t", "joins": [join], "columns": ["t.id", "kinds.kind"]}
    )
    admin = site.start()
    first = admin.page("r")["meta"]["dataVersion"]
    files = itertools.count(1)

    def has_advanced():
        site.parquet(f"kinds/{next(files)}.parquet", {"kind": [-1]})
        time.sleep(0.1)
        meta = admin.page("r")["meta"]
        assert meta["servedBy"] == "snapshot"
        return meta["dataVersion"] != first

    wait_for(has_advanced, "a later snapshot to be served")


def test_a_server_adopts_the_newer_snapshot_of_another_process(site):
    site.dataset("t", {"id": [1]}, refresh="1 hour")
    site.report("r", "t", ["t.id"])
    admin = site.start()
    site.parquet("t/1.parquet", {"id": [2]})
    site.accelerate()
    admin.await_page("r", "snapshot", totalRows=2)
    assert site.accelerate()["r"].built == 0


def test_files_that_never_stop_arriving_are_served(site):
    site.write("t/0.csv", "id\n0\n")
    site.dataset("t")
    site.report("r", "t", ["t.id"])
    admin = site.start()
    files = itertools.count(1)
    with ThreadPoolExecutor(1) as asking:
        grown = asking.submit(wait_for, lambda: admin.page("r")["totalRows"] > 1, "a later version")
        while not grown.done():
            site.write(f"t/{next(files)}.csv", "id\n1\n")
            time.sleep(0.1)
        assert grown.result()


def test_a_refreshed_folder_that_is_emptied_keeps_its_last_version(site):
    site.listing({"id": [1]}, refresh="50 ms")
    admin = site.start()
    (site.folder / "t/0.parquet").unlink()
    wait_for(lambda: site.events("project_problem"), "the empty folder to be seen")
    assert admin.page("r")["rows"] == [[1]]
    site.parquet("t/1.parquet", {"id": [2]})
    admin.await_page("r", rows=[[2]])

"""Files replaced while requests run."""

import threading
from concurrent.futures import ThreadPoolExecutor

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

import argparse
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb

import bench
from bench import (
    browser,
    commands,
    dashboards,
    exports,
    load,
    pages,
    queries,
    restricted,
    rollups,
    scale,
    snapshot,
)
from bench.bank import Bank
from bench.driver import PROGRAM
from bench.figures import Table

SECTIONS: dict[str, Callable[[Bank], Table]] = {
    "pages": pages.measure_shapes,
    "parts": pages.measure_overlapping_parts,
    "snapshot": snapshot.measure,
    "load": load.measure,
    "exports": exports.measure,
    "commands": commands.measure,
    "queries": queries.measure_tiles,
    "other-queries": queries.measure_other_shapes,
    "dashboards": dashboards.measure,
    "dashboard-load": dashboards.measure_load,
    "browser": browser.measure,
    "rollups": rollups.measure,
    "restricted": restricted.measure,
    "scale": scale.measure,
    "scale-tiles": dashboards.measure_growth,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench", description=bench.__doc__)
    parser.add_argument(
        "--rows", type=int, default=10_000_000, help="the goals are set for the default, %(default)s"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--memory", help="the project's memory setting, such as 4GB")
    parser.add_argument(
        "--only", nargs="+", choices=SECTIONS, help="by default, all but scale and scale-tiles"
    )
    arguments = parser.parse_args()
    arguments.only = arguments.only or [name for name in SECTIONS if not name.startswith("scale")]
    if arguments.memory and not re.fullmatch(r"\d+[MG]B", arguments.memory):
        parser.error("--memory takes a whole number of MB or GB, such as 4GB")
    if "scale" in arguments.only and not arguments.memory:
        parser.error("scale needs --memory")
    if not PROGRAM.exists():
        parser.error(f"{PROGRAM} is missing: run `make build`, or set RECKONER")
    return arguments


def machine() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {model[1] if model else 'unknown make'}, {memory / 1e9:.0f} GB"


def main() -> int:
    arguments = parse_arguments()
    print(f"{arguments.rows:,} rows, seed {arguments.seed}; {machine()}; DuckDB {duckdb.__version__}.\n")
    bank = Bank(arguments.rows, arguments.seed, arguments.memory)
    misses = []
    for name in arguments.only:
        table = SECTIONS[name](bank)
        print(table.markdown(), flush=True)
        misses += table.misses()
    for miss in misses:
        print(f"Goal missed. {miss}", file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())

"""Commands from start to exit, with the snapshot built and no server running."""

import shlex
import statistics
from functools import partial

from bench.bank import Bank
from bench.driver import run
from bench.figures import Table, duration, timed

ROUNDS = 7
COMMANDS = (
    ("--help",),
    ("token", "DIR", "--role", "viewer"),
    ("check", "DIR"),
    ("report", "DIR", "ledger"),
    ("sql", "DIR", "select count(*) from transactions"),
    ("accelerate", "DIR"),
)


def measure(bank: Bank) -> Table:
    table = Table("The command line, with the snapshot built", ["command", "time"])
    project = bank.project()
    project.accelerate()
    for words in COMMANDS:
        command = partial(run, *(project.folder if word == "DIR" else word for word in words))
        seconds = statistics.median(timed(command)[0] for _ in range(ROUNDS))
        table.add(f"`reckoner {shlex.join(words)}`", duration(seconds))
    return table

"""What Linux says of a running process: its children and its memory."""

import contextlib
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


def _status(pid: int) -> str:
    try:
        return Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def _status_bytes(pid: int, key: str) -> int:
    found = re.search(rf"^{key}:\s+(\d+) kB", _status(pid), re.MULTILINE)
    return int(found[1]) * 1024 if found else 0


def is_running(pid: int) -> bool:
    return re.search(r"^State:\s+[^ZX\s]", _status(pid), re.MULTILINE) is not None


def children(pid: int) -> list[int]:
    pids = (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit())
    return [other for other in pids if f"\nPPid:\t{pid}\n" in _status(other)]


def own_memory(pid: int) -> int:
    """Resident bytes that no file backs."""
    return _status_bytes(pid, "RssAnon")


@dataclass
class Peak:
    own: int = 0
    resident: int = 0

    def include(self, pids: list[int]) -> None:
        self.own = max(self.own, sum(map(own_memory, pids)))
        self.resident = max([self.resident, *(_status_bytes(pid, "VmHWM") for pid in pids)])


@contextlib.contextmanager
def peak_memory(pid: int) -> Iterator[tuple[Peak, Peak]]:
    """The peaks of a process and of its workers, sampled while the block runs."""
    parent, workers, done = Peak(), Peak(), threading.Event()

    def sample() -> None:
        parent.include([pid])
        workers.include(children(pid))

    def keep_sampling() -> None:
        while not done.wait(0.1):
            sample()

    sampler = threading.Thread(target=keep_sampling)
    sampler.start()
    try:
        yield parent, workers
    finally:
        done.set()
        sampler.join()
        sample()

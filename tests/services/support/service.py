"""A server process that the tests start, stop and start again."""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

from bench.driver import ROOT

#: Holds a folder for each of the recipes.
INSTALLED = Path(os.environ.get("SERVICES", ROOT / ".toolchain-services"))
LOOPBACK = "127.0.0.1"
_PATIENCE_SECONDS = 180
_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def run_tool(*command, **options):
    """The standard output of a program that has to succeed. `options` are those of subprocess.run."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class Service(contextlib.AbstractContextManager):
    """Runs while its `with` block does, and never outlives the tests. `options` are those of Popen."""

    def __init__(self, name, command, log, is_ready, stop_signal=signal.SIGTERM, **options):
        self.name, self.command, self.log = name, list(map(str, command)), log
        self.is_ready, self.stop_signal, self.options = is_ready, stop_signal, options
        self.process = None

    def start(self):
        """Returns once the server is ready, and otherwise fails with its log."""
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
                **self.options,
            )
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop(signal.SIGKILL)
                raise RuntimeError(f"{self.name} did not start:\n{self.log.read_text(errors='replace')}")
            time.sleep(0.05)

    def stop(self, stop_signal=None):
        process, self.process = self.process, None
        if process is None:
            return
        process.send_signal(stop_signal or self.stop_signal)
        try:
            process.wait(_PATIENCE_SECONDS)
        finally:
            process.kill()

    @contextlib.contextmanager
    def stopped(self, stop_signal=None):
        """The server is down within the block, and back on the same port after it."""
        self.stop(stop_signal)
        try:
            yield
        finally:
            self.start()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

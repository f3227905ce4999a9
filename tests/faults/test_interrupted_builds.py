"""Builds that are killed, or that run beside each other."""

import hashlib
import os
import shutil
import signal
import subprocess

import pytest

from bench.driver import builds_in, command_line, criterion, wait_for
from bench.processes import children, is_running

FILES, ROWS_A_FILE = 4, 150_000
ROWS = FILES * ROWS_A_FILE


@pytest.fixture(scope="module")
def lake(shared_site):
    """Files large enough to be a part each."""
    for number in range(FILES):
        ids = f"range({number * ROWS_A_FILE}, {(number + 1) * ROWS_A_FILE})"
        shared_site.parquet(f"{number}.parquet", f"select i as id, md5(i::varchar) as digest from {ids} t(i)")
    return shared_site.folder


@pytest.fixture
def large(site, lake):
    shutil.copytree(lake, site.folder / "t")
    site.dataset("t", key=["id"])
    site.report("r", "t", ["t.id", "t.digest"], orderBy=["t.digest"])
    return site


def start_build(site):
    process = subprocess.Popen(command_line("accelerate", site.folder), stdout=subprocess.PIPE, text=True)
    site.enter_context(process)
    site.callback(process.kill)
    return process


def workers_in_mid_build(site, pid):
    wait_for(lambda: any(site.snapshots.glob("*/*.segment")), "the first part", pause=0.002)
    workers = children(pid)
    assert workers, "the build ended before it could be interrupted"
    return workers


def assert_whole(admin, served_by=None):
    ids = [0, ROWS // 2, ROWS - 1]
    answer = admin.page("r", {"criteria": [criterion("t.id", "in", *ids)]})
    assert sorted(answer["rows"]) == [[i, hashlib.md5(str(i).encode()).hexdigest()] for i in ids]
    assert admin.page("r")["totalRows"] == ROWS
    assert served_by in (None, answer["meta"]["servedBy"])


@pytest.mark.parametrize("command", ["accelerate", "serve"])
def test_a_killed_build_takes_its_worker_along_and_the_next_one_completes(large, command):
    process = start_build(large) if command == "accelerate" else large.enter_context(large.serve()).process
    workers = workers_in_mid_build(large, process.pid)
    process.kill()
    wait_for(lambda: not any(map(is_running, workers)), "the worker to exit")

    admin = large.start(accelerated=False)
    assert_whole(admin)
    admin.await_page("r", "snapshot")
    assert_whole(admin, "snapshot")
    assert len(list(large.snapshots.glob("*/*.segment"))) == FILES


def test_a_server_outlives_its_killed_worker_and_builds_again(large):
    token = large.token()
    large.server = large.enter_context(large.serve())
    for worker in workers_in_mid_build(large, large.server.process.pid):
        os.kill(worker, signal.SIGKILL)
    admin = large.holder_of(token)
    assert_whole(admin)
    admin.await_page("r", "snapshot")
    assert_whole(admin, "snapshot")


def test_accelerate_fails_when_its_worker_is_killed(large):
    build = start_build(large)
    for worker in workers_in_mid_build(large, build.pid):
        os.kill(worker, signal.SIGKILL)
    assert build.wait() > 0
    assert large.accelerate()["r"].rows == ROWS


def test_two_builds_at_once_build_each_part_once(large):
    processes = [start_build(large) for _ in range(2)]
    builds = [builds_in(process.communicate()[0])["r"] for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert ([build.rows for build in builds], sum(build.built for build in builds)) == ([ROWS, ROWS], FILES)
    assert_whole(large.start(accelerated=False), "snapshot")


def test_a_file_replaced_in_mid_build_is_not_served_as_it_was(large):
    admin = large.start(accelerated=False)
    wait_for(lambda: any(large.snapshots.glob("*/*.segment")), "the first part", pause=0.002)
    for number in range(FILES):
        large.parquet(f"t/{number}.parquet", {"id": [number], "digest": ["new"]})
    admin.await_page("r", "snapshot", rows=[[number, "new"] for number in range(FILES)])

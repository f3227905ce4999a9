"""Requests that fail part-way, take too long or lose their client, and a server that is told to stop."""

import http.client
import select
import signal
import subprocess

import pytest

from bench.driver import PATIENCE_SECONDS, attempt, command_line, wait_for
from tests.support.user import engine_twin, error_of

ROWS = 400_000


@pytest.fixture
def slow(site):
    """`wide` is more than sockets buffer, `endless` takes the engine many minutes, `failing` fails late."""
    site.dataset("t", f"select i as id from range({ROWS}) t(i)", key=["id"])
    site.report("wide", "t", ["t.id", {"name": "padding", "sql": "repeat('x', 200)"}])
    every_pair = {
        "dataset": "t",
        "as": "u",
        "type": "inner",
        "condition": "(t.id * u.id + t.id) % 1000003 = 7",
    }
    site.report("endless", "t", ["t.id", "u.id"], joins=[every_pair], accelerate=False)
    last_is_text = f"(case when t.id = {ROWS - 1} then 'oops' else '1' end)::integer"
    site.report("failing", "t", ["t.id", {"name": "n", "sql": last_is_text}], accelerate=False)
    return site


def await_running(admin, requests):
    wait_for(lambda: admin.metric("reckoner_requests_running") == requests, f"{requests} running requests")


def stalled_export(site, report="wide"):
    """A user, and the response of an export that they have begun to read."""
    user = site.user("admin")
    user.begin_export(report, "csv")
    response = user.connection.getresponse()
    assert response.status == 200
    return user, response


def test_an_export_that_fails_never_looks_complete(slow):
    admin = slow.start()
    try:
        assert "oops" in error_of(admin.export("failing", "csv"))[1]
    except http.client.IncompleteRead:
        admin.close()
    assert admin.page("wide")["totalRows"] == ROWS


def test_a_failed_export_leaves_the_output_file_as_it_was(slow):
    output = slow.write("out/report.csv", "yesterday's\n")
    done = attempt("report", slow.folder, "failing", "--all", "--format", "csv", "--output", output)
    assert done.returncode > 0
    assert "oops" in done.stderr
    assert [file.read_text() for file in output.parent.iterdir()] == ["yesterday's\n"]


def test_a_full_disk_is_an_error(slow):
    with open("/dev/full", "w") as full:
        command = command_line("report", slow.folder, "wide", "--format", "csv")
        assert subprocess.run(command, stdout=full).returncode > 0


def test_an_export_breaks_off_visibly_when_the_server_dies(slow):
    slow.start()
    _, response = stalled_export(slow)
    slow.server.process.kill()
    with pytest.raises((http.client.IncompleteRead, ConnectionError)):
        response.read()


def test_an_export_breaks_off_visibly_at_its_time_limit(slow):
    slow.settings(limits={"exportTime": "1 s"})
    admin = slow.start()
    _, response = stalled_export(slow)
    await_running(admin, 0)
    with pytest.raises((http.client.IncompleteRead, ConnectionError)):
        response.read()


def test_an_export_keeps_its_version_while_the_data_changes(slow):
    admin = slow.start()
    _, response = stalled_export(slow)
    slow.parquet("t/0.parquet", {"id": [1]})
    admin.await_page("wide", "snapshot", totalRows=1)
    assert response.read().count(b"\n") == 1 + ROWS


def test_a_request_ends_at_its_time_limit(slow):
    slow.settings(limits={"requestTime": "1 s"})
    admin = slow.start()
    assert error_of(admin.ask("endless", {}))[0] == (504, "timed_out")
    await_running(admin, 0)
    assert admin.page("wide")["totalRows"] == ROWS


def test_work_stops_when_its_client_leaves(slow):
    slow.settings(limits={"requestTime": "1 hour", "exportTime": "1 hour"})
    admin, leaver = slow.start(), slow.user("admin")
    for route in (
        "endless",
        "endless/export?format=csv",
        "wide/export?format=csv",
        f"{engine_twin('wide')}/export?format=csv",
    ):
        leaver.begin("POST", f"/reports/{route}", {})
        await_running(admin, 1)
        leaver.close()
        await_running(admin, 0)


def test_a_full_queue_is_refused_while_snapshots_still_answer(slow):
    slow.settings(limits={"queue": 1, "requestTime": "1 hour"})
    admin = slow.start()
    crowd = []

    def refused():
        crowd.append(slow.holder_of(admin.token))
        crowd[-1].begin("POST", "/reports/endless", {"pageNumber": len(crowd)})
        answered = select.select([user.connection.sock for user in crowd], [], [], 0.05)[0]
        return next((user for user in crowd if user.connection.sock in answered), None)

    assert error_of(wait_for(refused, "the queue to fill").receive())[0] == (429, "overloaded")
    assert admin.page("wide")["meta"]["servedBy"] == "snapshot"


@pytest.mark.parametrize("request_to_stop", [signal.SIGTERM, signal.SIGINT])
def test_a_server_that_is_told_to_stop_finishes_its_requests(slow, request_to_stop):
    idle = slow.start()
    idle.page("wide")
    _, response = stalled_export(slow)
    slow.server.process.send_signal(request_to_stop)
    wait_for(lambda: idle.connection.sock.recv(1) == b"", "idle connections to be closed")
    assert response.read().count(b"\n") == 1 + ROWS
    assert slow.server.process.wait(PATIENCE_SECONDS) == 0

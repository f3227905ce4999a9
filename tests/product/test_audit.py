"""What the audit log records, and who can read it."""

import getpass
import json
import signal
from urllib.parse import urlencode

import pytest

from bench.driver import attempt, criterion, run, wait_for
from tests.support.resources import refusal
from tests.support.user import error_of

QUERY = {"model": "m", "measures": ["total"]}


@pytest.fixture
def admin(site):
    site.listing({"region": ["East", "East", "West"], "amount": [1, 2, 3]})
    fields = {"dimensions": ["t.region"], "measures": [{"name": "total", "sql": "sum(t.amount)"}]}
    site.define({"kind": "model", "name": "m", "from": "t", **fields})
    tile = {"chart": "number", "measures": ["total"]}
    site.define({"kind": "dashboard", "name": "d", "model": "m", "tiles": [tile]})
    return site.start(accelerated=False)


def search(admin, **parameters):
    return admin.get(f"/audit?{urlencode(parameters)}").ok().json()


def user_named(site, name, role="viewer"):
    return site.holder_of(run("token", site.folder, "--role", role, "--user", name).strip())


def summaries(events):
    return [(each["action"], each["subject"], each["outcome"]) for each in reversed(events)]


def test_each_reading_is_recorded(site, admin):
    reader = user_named(site, "reader", "admin")
    east = {"criteria": [criterion("t.region", "eq", "East")]}
    reader.page("r", east)
    reader.export("r", "csv").ok()
    for path in ("/query", "/query", "/query/explain", "/query/export?format=csv"):
        reader.post(path, QUERY).ok()
    reader.post("/dashboards/d", {}).ok()
    reader.post("/models/m/values", {"fieldId": "region"}).ok()
    reader.post("/models/m/rows", {}).ok()
    reader.ask("missing", {})
    reader.get("/reports").ok()

    events = search(admin, user="reader")["events"]
    assert summaries(events) == [
        ("page", "report r", "ok"),
        ("export", "report r", "ok"),
        *((action, "model m", "ok") for action in ("query", "query", "explain", "export")),
        ("dashboard", "dashboard d", "ok"),
        ("values", "model m", "ok"),
        ("detail", "model m", "ok"),
        ("page", "report missing", "not_found"),
    ]
    assert events[-1]["detail"] == {"rows": 2, "request": json.dumps(east)}
    assert events[-2]["detail"]["rows"] == 3
    assert {each["address"] for each in events} == {"127.0.0.1"}
    assert all(each["server"].endswith(f":{site.server.process.pid}") for each in events)


def test_no_request_escapes_by_its_bytes(admin):
    admin.ask("r", b'{"\x00\xff')
    request = {"criteria": [criterion("t.region", "in", *(f"东{n}" * 5 for n in range(9000)))]}
    admin.page("r", request)
    long, odd = search(admin, action="page")["events"]
    assert odd["detail"] == {"rows": None, "request": '{"\x00\ufffd'}
    assert json.loads(long["detail"]["request"]) == request


def test_only_a_raised_limit_lets_in_a_request_too_long_to_keep(site):
    site.settings(limits={"requestBytes": "4 MB"})
    site.listing({"id": [1]})
    admin = site.start(accelerated=False)
    admin.ask("r", b" " * 3_000_000 + b'{"pageNumber": 2}')
    admin.ask("r", b"x" * 3_000_000)
    cut, spaced = (event["detail"] for event in search(admin, action="page")["events"])
    assert spaced["request"] == ' {"pageNumber": 2}'
    assert (cut["requestCut"], len(cut["request"])) == (True, 2 << 20)


def test_long_events_come_in_shorter_pages(admin):
    for _ in range(70):
        admin.ask("r", b"x" * 400_000)
    first = search(admin, action="page")
    second = search(admin, action="page", cursor=first["next"])
    assert len({event["time"] for event in first["events"] + second["events"]}) == 70
    assert second["events"]


def test_users_read_nothing_that_the_log_has_no_room_for(site):
    site.settings(audit={"reserve": "900 TB"})
    site.listing({"id": [1]})
    admin, editor = site.start(accelerated=False), site.user("editor")
    for path, body in (
        ("/reports/r", {}),
        ("/sql", {"sql": "from t"}),
        ("/resources/report/new/preview", {"document": {"from": "t"}}),
    ):
        assert "the audit log has no room" in refusal(editor.post(path, body), 503)
        admin.post(path, body).ok()
    assert admin.metric("reckoner_audit_has_room") == 0
    assert wait_for(lambda: site.events("audit_disk_full"), "the log to say so")

    site.settings(audit={"reserve": "1 MB"})
    wait_for(lambda: site.events("settings_applied"), "the settings to be applied")
    assert site.user("editor").page("r")["rows"] == [[1]]


def test_pages_follow_on_and_filters_narrow(admin):
    for number in range(1, 6):
        admin.page("r", {"pageNumber": number})
    first = search(admin, subject="report r", action="page", limit=3)
    admin.page("r")
    second = search(admin, subject="report r", action="page", limit=3, cursor=first["next"])
    events = first["events"] + second["events"]
    assert [json.loads(each["detail"]["request"])["pageNumber"] for each in events] == [5, 4, 3, 2, 1]
    assert second["next"] is None
    span = {"from": events[3]["time"], "to": events[1]["time"]}
    assert search(admin, action="page", **span)["events"] == events[1:4]


def test_only_admins_search_and_mistakes_are_named(site, admin):
    assert site.user("editor").get("/audit").status == 403
    for name, value in {"limit": 0, "from": "soon", "cursor": "x", "usr": "a"}.items():
        kind, message = error_of(admin.get(f"/audit?{name}={value}"))
        assert kind == (400, "invalid_request")
        assert name in message


def test_commands_are_recorded_and_a_clean_stop_loses_nothing(site, admin):
    for _ in range(200):
        admin.page("r", cached=True)
    site.server.process.send_signal(signal.SIGTERM)
    site.server.process.wait()
    run("report", site.folder, "r", "--all")
    run("sql", site.folder, "from t")
    attempt("sql", site.folder, "from nowhere")

    def listed(*options):
        return json.loads(run("audit", site.folder, "--format", "json", "--limit", 1000, *options))["events"]

    assert len(listed("--action", "page")) == 200
    failed, sql, export = listed("--user", getpass.getuser())[:3]
    assert summaries([sql, export]) == [("export", "report r", "ok"), ("sql", None, "ok")]
    assert sql["detail"] == {"rows": 3, "request": "from t"}
    assert failed["outcome"] != "ok"
    assert "from nowhere" in run("audit", site.folder, "--action", "sql")

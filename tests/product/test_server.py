"""The HTTP server around the reports."""

import gzip
import json
from urllib.parse import urlsplit

import pytest

from bench.driver import attempt, criterion, wait_for
from tests.support.user import error_of


@pytest.fixture(scope="module")
def admin(shared_site):
    shared_site.settings(limits={"requestBytes": "100KB"})
    shared_site.listing("from range(5000) t(n)")
    shared_site.report("贷款 余额", "t", ["t.n"])
    return shared_site.start()


def test_one_connection_serves_pages_errors_and_exports(admin):
    admin.page("r")
    socket = admin.connection.sock
    assert [admin.ask("r", []).status, admin.export("r", "csv").status, admin.ask("r", {}).status] == [
        400,
        200,
        200,
    ]
    assert admin.connection.sock is socket


def test_large_answers_are_compressed_on_request(admin):
    response = admin.post("/reports/r", {"maxItemCount": 5000}, {"Accept-Encoding": "gzip"})
    assert response.headers["Content-Encoding"] == "gzip"
    assert json.loads(gzip.decompress(response.body))["rows"] == [[n] for n in range(5000)]


def test_a_report_may_have_any_name(admin):
    assert admin.column("贷款 余额", criterion("t.n", "eq", 7)) == [7]


def test_a_request_over_the_limit_is_refused(admin):
    assert error_of(admin.ask("r", b" " * 110_000))[0] == (413, "too_large")
    assert admin.ask("r", b" " * 90_000).status == 200


def test_unknown_routes_and_methods_are_errors(admin):
    assert error_of(admin.get("/nothing"))[0] == (404, "not_found")
    assert error_of(admin.get("/reports/r/export"))[0] == (405, "method_not_allowed")


def test_the_root_leads_to_the_page(admin):
    assert admin.get("/").headers["Location"] == "/ui/"


def test_openapi_describes_the_routes(admin):
    assert {"/reports/{name}", "/reports/{name}/export"} <= admin.get("/openapi.json").json()["paths"].keys()


def test_metrics_count_requests(admin):
    before = admin.metric("reckoner_http_requests_total")
    admin.page("r")
    wait_for(lambda: admin.metric("reckoner_http_requests_total") > before, "the count to grow")


def test_the_log_is_json_lines_without_tokens_or_criteria_values(shared_site, admin):
    admin.page("r", {"criteria": [criterion("t.n", "eq", 6222021234567890)]})
    wait_for(lambda: shared_site.events("request"), "a request in the log")
    assert admin.token not in shared_site.server.log()
    assert "6222021234567890" not in shared_site.server.log()


@pytest.mark.usefixtures("admin")
def test_a_port_in_use_is_an_error_that_names_it(shared_site):
    address = urlsplit(shared_site.server.url).netloc
    done = attempt("serve", shared_site.folder, "--listen", address)
    assert done.returncode > 0
    assert address in done.stderr


def test_a_base_path_prefixes_every_route(site):
    site.settings(basePath="/bi")
    site.listing({"n": [1]})
    admin = site.start()
    assert admin.post("/bi/reports/r", {}).json()["rows"] == [[1]]
    assert [admin.get(path).status for path in ("/bi/health", "/bi/ui/", "/reports")] == [200, 200, 404]

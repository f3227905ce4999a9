"""Signing in, TLS, time limits, and what a session may do."""

import pytest

from bench.driver import attempt, wait_for
from tests.services.support.certificates import Certificates
from tests.services.support.databases import PASSWORD
from tests.services.support.service import free_port

SLEEP = {"mysql": "select sleep(600) as n", "postgres": "select 1 as n from pg_sleep(600)"}
ENCRYPTED = {
    "mysql": "select count(*) as n from performance_schema.session_status"
    " where variable_name = 'Ssl_cipher' and variable_value <> ''",
    "postgres": "select count(*) as n from pg_stat_ssl where pid = pg_backend_pid() and ssl",
}


def is_sleeping(database):
    return SLEEP[database.type] in database.running_queries()


def test_check_says_what_answered(site, database):
    site.define(database.source())
    done = attempt("check", site.folder)
    assert done.returncode == 0
    assert {"mysql": "MySQL 9.", "postgres": "PostgreSQL 18."}[database.type] in done.stdout + done.stderr


def test_check_names_a_source_that_is_down(site, database):
    port = free_port()
    site.define(database.source(port=port))
    assert f'source "db" (127.0.0.1:{port})' in site.problems()


def test_a_wrong_password_is_reported_but_not_shown(site, database):
    site.define(database.source(password="not-the-password"))
    problems = site.problems()
    assert {"mysql": "Access denied", "postgres": "password authentication failed"}[database.type] in problems
    assert "not-the-password" not in problems


def test_a_password_comes_from_the_environment_only_if_named(site, database, monkeypatch):
    for name in ("DB_PASSWORD", "MYSQL_PWD", "PGPASSWORD"):
        monkeypatch.setenv(name, PASSWORD)
    monkeypatch.setenv("PGOPTIONS", "-c no_such_setting=1")
    monkeypatch.setenv("MARIADB_PLUGIN_DIR", str(site.folder))
    site.define(database.source(password="${DB_PASSWORD}"))
    assert attempt("check", site.folder).returncode == 0
    site.define({key: value for key, value in database.source().items() if key != "password"})
    assert "password" in site.problems()


@pytest.mark.parametrize(("tls", "encrypted"), [(None, 0), ("unverified", 1), ("verify", 1)])
def test_tls_is_used_as_asked(site, database, pull, tls, encrypted):
    site.write("ca.pem", database.certificates.authority.read_bytes())
    settings = {None: {}, "unverified": {"tls": tls}, "verify": {"caFile": "ca.pem"}}[tls]
    pull(database.source(**settings), ["n"], sql=ENCRYPTED[database.type])
    assert site.start().column("r") == [encrypted]


def test_a_certificate_of_another_authority_is_refused(site, database, tmp_path):
    site.define(database.source(caFile=str(Certificates(tmp_path / "other").authority)))
    assert "certificate" in site.problems()


def test_a_certificate_for_another_host_is_refused(site, database):
    site.define(database.source(host="localhost", caFile=str(database.certificates.authority)))
    expected = {"mysql": "Hostname verification failed", "postgres": "does not match host name"}
    assert expected[database.type] in site.problems()


@pytest.mark.parametrize("tls", ["off", "unverified"])
def test_a_query_that_stays_silent_is_given_up_and_stopped(site, database, pull, tls):
    pull(database.source(timeout="1 s", tls=tls), ["n"], sql=SLEEP[database.type])
    assert "no answer in 1 s" in site.problems()
    wait_for(lambda: not is_sleeping(database), "the query to end")


@pytest.mark.parametrize("tls", ["off", "unverified"])
def test_a_slow_query_holds_up_neither_other_reports_nor_shutdown(site, database, pull, tls):
    pull(database.source(timeout="1 hour", tls=tls), ["n"], sql=SLEEP[database.type])
    site.dataset("local", {"n": [1]})
    site.report("other", "local", ["local.n"])
    admin = site.start(accelerated=False)
    wait_for(lambda: is_sleeping(database), "the query to start")
    admin.await_page("other", "snapshot", rows=[[1]])
    site.server.process.terminate()
    wait_for(lambda: site.server.process.poll() == 0, "the server to exit")
    wait_for(lambda: not is_sleeping(database), "the query to end")


@pytest.mark.parametrize("sql", ["delete from kept", "drop table kept", "select 1 as n; delete from kept"])
def test_a_dataset_cannot_change_the_database(site, database, pull, sql):
    database.execute("drop table if exists kept; create table kept (n int); insert into kept values (1)")
    pull(database.source(), ["n"], sql=sql)
    assert 'source "db"' in site.problems()
    assert database.execute("select n from kept") == [["1"]]

"""A cluster secured by Kerberos and TLS."""

import json
import shutil
import time

import pytest

from bench.driver import ROOT, run, wait_for
from tests.services.support.bank import answers_of
from tests.services.support.databases import PASSWORD
from tests.services.support.hdfs import SecureHdfs
from tests.services.support.kerberos import REALM
from tests.services.support.metadata import record_bank
from tests.services.support.service import LOOPBACK
from tests.services.support.storage_cases import Lake, parquet

TICKET_SECONDS = 4


@pytest.fixture(scope="module")
def store(tmp_path_factory, kdc):
    with SecureHdfs(tmp_path_factory.mktemp("hdfs"), kdc) as cluster:
        yield cluster


@pytest.fixture
def lake(store, site, request):
    lake = Lake(store, site, request.node.name)
    lake.put({"part-0": parquet({"n": [1]})})
    return lake


@pytest.fixture
def source_for(kdc, store):
    """Creates a principal, and a source that signs in as it."""

    def create(user, **options):
        return store.source(principal=f"{user}@{REALM}", keytab=str(kdc.keytab(user, [user], **options)))

    return create


def test_the_demo_outlives_its_ticket(store, kdc, source_for, site, mysql, bank):
    bank.upload(store, "first")
    source = source_for("brief", ticket_seconds=TICKET_SECONDS)
    admin = bank.serve(site, source, mysql, f"{store.prefix}first/")
    assert answers_of(admin, "snapshot") == bank.answers
    version, sign_ins = admin.page("5")["meta"]["dataVersion"], kdc.sign_ins("brief")

    time.sleep(TICKET_SECONDS + 2)  # every ticket so far has now expired
    bank.upload(store, "second")
    mysql.execute("update bi_dataset set folder = replace(folder, '/first/', '/second/')")
    wait_for(lambda: admin.page("5")["meta"]["dataVersion"] != version, "the files to be read again")
    assert answers_of(admin) == answers_of(admin, "engine") == bank.answers
    assert kdc.sign_ins("brief") > sign_ins


def test_an_outage_of_the_kdc_passes(kdc, source_for, lake):
    admin = lake.serve(["n"], source=source_for("patient", ticket_seconds=TICKET_SECONDS))
    with kdc.stopped():
        assert "Cannot contact any KDC" in lake.site.problems()
        wait_for(lambda: "cannot sign in to Kerberos" in lake.site.server.log(), "the ticket to expire")
        lake.put({"part-1": parquet({"n": [2]})})
        assert admin.page("r")["rows"] == [[1]]
    admin.await_page("r", "snapshot", rows=[[1], [2]])


def test_two_sources_keep_their_own_principals(store, source_for, lake):
    store.restrict(lake.folder, "audit")
    lake.site.define(source_for("sales") | {"name": "other"})
    lake.site.dataset("u", source="other", path=lake.folder)
    lake.site.report("denied", "u", ["u.n"])
    lake.define(["n"], source_for("audit"))
    admin = lake.site.start(accelerated=False)
    admin.await_page("r", rows=[[1]])
    assert "Permission denied: user=sales" in admin.await_error("denied", 503)


def test_each_mistake_in_signing_in_is_named(store, source_for, lake):
    good, other = source_for("right"), source_for("wrong")
    mistakes = [
        (store.source(user="right"), "set `principal` and `keytab`"),
        (good | {"keytab": other["keytab"]}, f"no suitable keys for right@{REALM}"),
        (good | {"keytab": "missing.keytab"}, "missing.keytab"),
        ({key: value for key, value in good.items() if key != "caFile"}, "`caFile`"),
    ]
    for source, cause in mistakes:
        lake.define(["n"], source)
        assert cause in lake.site.problems()


def test_the_example_project(store, source_for, site, mysql, bank, monkeypatch):
    bank.upload(store, "example")
    record_bank(mysql, f"{store.prefix}example/")
    source = source_for("example")
    variables = {
        **{
            "NAME_NODE_1": source["url"][0],
            "NAME_NODE_2": source["url"][0],
            "HDFS_CA_FILE": source["caFile"],
        },
        **{"HDFS_PRINCIPAL": source["principal"], "HDFS_KEYTAB": source["keytab"]},
        **{"MYSQL_HOST": LOOPBACK, "MYSQL_PORT": str(mysql.port), "MYSQL_PASSWORD": PASSWORD},
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    shutil.copytree(ROOT / "examples/hadoop", site.folder, dirs_exist_ok=True)
    run("check", site.folder)
    site.start()
    answer = site.user(regions=["华东"]).page("1", json.loads((site.folder / "request.json").read_text()))
    assert answer["meta"]["servedBy"] == "snapshot"
    assert {(row[5], "20250101" <= row[2] <= "20250630") for row in answer["rows"]} == {("华东", True)}

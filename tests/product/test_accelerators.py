"""What `GET /accelerators` tells of snapshots and rollups."""

from bench.bank import bytes_under
from bench.driver import wait_for
from tests.support import postings
from tests.support.analyst import query_of, snapshot_twin
from tests.support.user import engine_twin


def listing(admin):
    return admin.get("/accelerators").ok().json()


def settled(admin):
    return wait_for(lambda: None if (now := listing(admin))["busy"] else now, "the builds")


def snapshots_in(listed):
    return {(each["kind"], each["name"]): each for each in listed["snapshots"]}


def test_what_is_built_has_its_size_its_origin_and_its_hits(site):
    postings.define(site, 1000)
    site.report("m", "t", ["t.id"])
    site.settings(limits={"snapshots": "5 GB", "rollups": "1 GB"})
    admin = site.start(accelerated=False)
    listed = settled(admin)
    assert {key: each["state"] for key, each in snapshots_in(listed).items()} == {
        ("report", "m"): "ready",
        ("report", engine_twin("m")): "off",
        ("model", "m"): "ready",
        ("model", snapshot_twin("m")): "ready",
        ("model", engine_twin("m")): "off",
    }
    assert "accelerate: false" in snapshots_in(listed)["report", engine_twin("m")]["cause"]
    assert listed["disk"] == {
        "snapshots": {"bytes": bytes_under(site.state / "snapshots"), "limit": 5_000_000_000},
        "rollups": {"bytes": bytes_under(site.rollups), "limit": 1_000_000_000},
    }
    assert {(each["model"], each["state"], each["origin"]) for each in listed["rollups"]} == {
        ("m", "ready", "dashboard d")
    }
    sizes = {(each["grain"], *each["dimensions"], each["stored"]["rows"]) for each in listed["rollups"]}
    assert sizes == {("month", "kind", 6), ("day", "kind", 150)}

    page = [admin.page("m", cached=cached) for cached in (False, False, True, True)][-1]
    assert page["meta"]["servedBy"] == "cache"
    stored = snapshots_in(listed)["report", "m"]["stored"]
    assert (stored["rows"], stored["parts"], stored["dataAsOf"]) == (1000, 1, page["meta"]["dataAsOf"])
    admin.answer("/dashboards/d", {})
    admin.answer("/query", query_of("m", ["account"], ["n"]))
    served = [entry["servedBy"] for entry in admin.get("/queries").json()["queries"]]
    listed = listing(admin)
    assert {key: each["hits"] for key, each in snapshots_in(listed).items() if each["hits"]} == {
        ("report", "m"): served[2:].count("snapshot"),
        ("model", "m"): 1,
    }
    assert [(each["grain"], each["hits"]) for each in listed["rollups"] if each["hits"]] == [("month", 1)]

    postings.add_file(site, 1000, 1010)
    admin.await_page("m", "snapshot", totalRows=1010)
    refreshed = snapshots_in(settled(admin))["model", "m"]
    assert (refreshed["stored"]["rows"], refreshed["hits"]) == (1010, 1)


def test_a_build_shows_its_progress(site):
    site.dataset("t", "from range(2000000) t(id)")
    site.define(
        {"kind": "report", "name": "r", "from": "t", "columns": [{"name": "h", "sql": "md5(id::text)"}]}
    )
    admin = site.start(accelerated=False)

    def under_way():
        listed = listing(admin)
        (snapshot,) = listed["snapshots"]
        assert listed["busy"], "the build ended, and had shown no rows"
        return snapshot if snapshot["progress"] and snapshot["progress"]["rows"] else None

    snapshot = wait_for(under_way, "some rows to be read")
    assert (snapshot["state"], snapshot["stored"], snapshot["progress"]["parts"]) == ("building", None, 1)


def test_what_does_not_fit_says_so(site):
    postings.define(site, 1000)
    site.settings(limits={"rollups": "0 B"})
    rollups = settled(site.start(accelerated=False))["rollups"]
    assert {(each["state"], each["cause"], each["origin"], each["stored"]) for each in rollups} == {
        ("off", "it does not fit in limits.rollups", "dashboard d", None)
    }
    site.stop()

    site.settings(limits={"snapshots": "100 B"})
    listed = settled(site.start(accelerated=False))
    snapshot = snapshots_in(listed)["model", "m"]
    assert (snapshot["state"], snapshot["stored"], listed["rollups"]) == ("failed", None, [])
    assert "limits.snapshots" in snapshot["cause"]

"""No edit, however faulty, may show a user more than the project's files allow."""

import pytest

from bench.driver import wait_for
from tests.support.user import error_of

ROWS = {"id": [1, 2, 3], "region": ["East", "West", "East"]}
BY_REGION = {"rows": "t.region in user.regions"}


def ids(user, report):
    return [row[0] for row in user.page(report, cached=True)["rows"]]


def test_a_function_edit_binds_while_other_data_is_broken(site):
    site.dataset("t", ROWS)
    site.dataset("other", ROWS)
    site.function("allowed", ["value", "values"], "value in values or true")
    site.report("r", "t", ["t.id"], access={"rows": "allowed(t.region, user.regions)"})
    site.report("elsewhere", "other", ["other.id"])
    admin, west = site.start(), site.user(regions=["West"])
    assert west.column("r") == [1, 2, 3]

    (site.folder / "other/0.parquet").unlink()
    wait_for(lambda: admin.ask("elsewhere", {}).status == 500, "the missing file to be noticed")
    site.function("allowed", ["value", "values"], "value in values")
    assert ids(west, "r") == [2]


def test_a_function_edit_binds_though_it_breaks_another_report(site):
    site.dataset("t", ROWS)
    site.function("same", ["a", "b"], "a = b or true")
    site.report("r", "t", ["t.id"], access={"rows": "same(t.region, user.region)"})
    site.report("other", "t", [{"name": "seven", "sql": "same(t.id, 7)"}])
    site.start()
    west = site.user(region=["West"])
    site.function("same", ["a", "b"], "lower(a) = lower(b)")
    assert ids(west, "r") == [2]


def test_a_new_policy_binds_when_the_rest_of_its_edit_is_faulty(site):
    site.listing(ROWS)
    site.dataset("zones", {"region": ["East", "West"], "zone": ["e", "w"]})
    admin, west = site.start(), site.user(regions=["West"], zone=["w"])

    site.report("r", "t", ["t.idd"], access=BY_REGION)
    assert ids(west, "r") == [2]

    joins = [{"dataset": "zones", "condition": "zones.region = t.region"}]
    site.report("r", "t", ["t.idd"], joins=joins, access={"rows": "zones.zone = user.zone"})
    assert ids(west, "r") == []
    assert ids(admin, "r") == [1, 2, 3]


def test_a_faulty_policy_keeps_the_earlier_one_or_gives_no_rows(site):
    site.dataset("t", ROWS)
    site.report("guarded", "t", ["t.id"], access=BY_REGION)
    site.report("open", "t", ["t.id"])
    site.start()
    west = site.user(regions=["West"])
    for name in ("guarded", "open"):
        site.report(name, "t", ["t.id"], access={"rows": "t.regoin in user.regions"})
    assert (ids(west, "guarded"), ids(west, "open")) == ([2], [])


def test_a_faulty_edit_of_what_a_policy_reads_gives_no_rows(site):
    def define(first, zone):
        site.report("r", "t", [first, {"name": "zone", "sql": zone}], access={"rows": "zone in user.regions"})

    site.dataset("t", ROWS)
    define("t.id", "'West'")
    admin, west = site.start(), site.user(regions=["West"])
    define("t.idd", "'West'")
    assert ids(west, "r") == [1, 2, 3]
    define("t.idd", "t.region")
    assert (ids(west, "r"), ids(admin, "r")) == ([], [1, 2, 3])
    define("t.id", "t.region")
    assert ids(west, "r") == [2]


@pytest.mark.parametrize("settings", [{"exportByDefault": False}, {"timeZone": "Asia/Shanghai"}])
def test_new_settings_keep_the_last_good_version_and_its_policy(site, settings):
    site.dataset("t", ROWS)
    site.report("r", "t", ["t.id"], access=BY_REGION)
    site.report("unreadable", "t", ["t.id"], access=BY_REGION)
    site.start().page("r")
    site.report("r", "t", ["t.idd"])
    site.write("report-unreadable.yaml", "{ broken")
    site.settings(**settings)
    wait_for(lambda: site.events("settings_applied"), "the settings to be applied")
    west = site.user(regions=["West"])
    assert ids(west, "r") == ids(west, "unreadable") == [2]


def test_renaming_a_field_that_a_report_uses_leaves_it_serving(site):
    site.listing(ROWS)
    admin = site.start()
    site.dataset("t", fields=[{"name": "number", "column": "id"}])
    assert ids(admin, "r") == [1, 2, 3]


@pytest.mark.parametrize(
    ("policy", "advice"),
    [
        ("user.region in t.region", "string_split"),
        ("t.id = trim(user.id)", "cast"),
        ("nullif(t.id, user.id) is null", "cast"),
        ("t.id in string_split(user.ids, ',')", "contains"),
        ("t.id < user.id * 2", "VARCHAR"),
    ],
)
def test_a_policy_that_would_match_parts_or_round_is_refused(site, policy, advice):
    site.dataset("t", ROWS)
    site.report("r", "t", ["t.id"], access={"rows": policy})
    assert advice in site.problems()


def test_a_policy_added_behind_a_link_binds_the_next_request(site, tmp_path):
    site.listing(ROWS)
    link, target = site.folder / "dataset-t.yaml", tmp_path / "shared.yaml"
    link.rename(target)
    link.symlink_to(target)
    site.start()
    west = site.user(regions=["West"])
    target.write_text("{kind: dataset, name: t, path: t, access: {rows: region in user.regions}}")
    assert ids(west, "r") == [2]


def test_only_a_protected_report_hides_the_cause_of_a_fault(site):
    site.write("t/a.csv", "id,region\n1,East\n2,West,secret\n")
    site.dataset("t")
    site.report("open", "t", ["t.id"])
    site.report("guarded", "t", ["t.id"], access=BY_REGION)
    site.start(accelerated=False)
    west = site.user(regions=["West"])
    assert "a.csv" in error_of(west.ask("open", {}))[1]
    assert "a.csv" not in error_of(west.ask("guarded", {}))[1]

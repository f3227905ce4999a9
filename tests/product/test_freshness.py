"""A running server follows its data files and its YAML."""

import shutil

import pytest

from bench.driver import wait_for
from tests.support.user import error_of


def settles_on(user, rows):
    """Waits for the rows, then for their snapshot, and checks every path."""
    user.await_page("r", rows=rows)
    user.await_page("r", "snapshot", rows=rows)
    assert user.rows("r") == rows


def answers_until_noticed(site, user):
    """The answers for `r` until the server has surely looked at its files, as a change to another shows."""
    answers = []
    for beat in (1, 2):
        site.parquet("beat/0.parquet", {"n": [beat]})

        def noticed(beat=beat):
            answers.append(user.ask("r", {}))
            return user.page("beat")["rows"] == [[beat]]

        wait_for(noticed, "the server to look at its files")
    return [answer.json()["rows"] if answer.status == 200 else answer.status for answer in answers]


@pytest.fixture
def admin(site):
    site.listing({"id": [1, 2]}, key=["id"])
    site.write("t/_SUCCESS", b"")
    site.dataset("beat", {"n": [0]})
    site.report("beat", "beat", ["beat.n"])
    return site.start()


def test_files_are_added_replaced_and_removed(site, admin):
    site.parquet("t/1.parquet", {"id": [0]})
    settles_on(admin, [[0], [1], [2]])
    site.parquet("t/1.parquet", {"id": [3]})
    settles_on(admin, [[1], [2], [3]])
    (site.folder / "t/0.parquet").unlink()
    settles_on(admin, [[3]])


def test_a_new_file_costs_one_new_part(site, admin):
    site.parquet("t/1.parquet", {"id": [3]})
    (built,) = wait_for(lambda: [e for e in site.events("snapshot_built") if e["report"] == "r"], "a build")
    assert (built["partsBuilt"], built["partsReused"]) == (1, 1)


def test_a_csv_rewritten_in_place_at_the_same_size(site):
    file = site.write("t.csv", "id\n1\n")
    site.dataset("t", path="t.csv")
    site.report("r", "t", ["t.id"])
    admin = site.start()
    assert admin.column("r") == [1]
    with file.open("r+") as opened:
        opened.write("id\n2\n")
    settles_on(admin, [[2]])


def test_a_change_to_a_joined_dataset_or_a_function(site):
    site.dataset("t", {"id": [1, 2]})
    site.dataset("names", {"id": [1], "name": ["Old"]}, key=["id"])
    site.function("styled", ["text"], "lower(text)")
    join = {"dataset": "names", "condition": "names.id = t.id"}
    site.report("r", "t", ["t.id", {"name": "name", "sql": "styled(names.name)"}], joins=[join])
    admin = site.start()
    assert admin.rows("r") == [[1, "old"], [2, None]]
    site.parquet("names/0.parquet", {"id": [2], "name": ["New"]})
    settles_on(admin, [[1, None], [2, "new"]])
    site.function("styled", ["text"], "upper(text)")
    settles_on(admin, [[1, None], [2, "NEW"]])


def test_a_data_version_gives_the_same_data_or_a_conflict(site, admin):
    pinned = {"dataVersion": admin.page("r")["meta"]["dataVersion"]}
    assert admin.page("r", {**pinned, "accelerate": False})["rows"] == [[1], [2]]
    assert admin.page("r", pinned, cached=True)["meta"]["dataVersion"] == pinned["dataVersion"]
    site.parquet("t/0.parquet", {"id": [7]})
    assert admin.await_page("r", rows=[[7]])["meta"]["dataVersion"] != pinned["dataVersion"]
    for response in (admin.ask("r", pinned), admin.ask("r", pinned, cached=True)):
        assert response.status == 409 or response.json()["rows"] == [[1], [2]]
    assert admin.refusal("r", {"dataVersion": "unheard-of"})[0] == (409, "data_version_gone")


def test_a_data_version_outlasts_a_restart_and_changes_to_other_data(site, admin):
    pinned = {"dataVersion": admin.page("r")["meta"]["dataVersion"]}
    answers_until_noticed(site, admin)
    assert site.start().page("r", pinned)["rows"] == admin.page("r", pinned)["rows"] == [[1], [2]]


def test_a_refilled_folder_counts_once_its_marker_is_back(site, admin):
    shutil.rmtree(site.folder / "t")
    site.parquet("t/a.parquet", {"id": [7]})
    assert all(answer in ([[1], [2]], 503) for answer in answers_until_noticed(site, admin))
    site.parquet("t/b.parquet", {"id": [8]})
    site.write("t/_SUCCESS", b"")
    settles_on(admin, [[7], [8]])


def test_a_parquet_file_counts_once_it_has_its_footer(site, admin):
    whole = site.parquet("elsewhere.parquet", {"id": [3]}).read_bytes()
    site.write("t/1.parquet", whole[:-20])
    site.parquet("t/2.parquet", {"id": [4]})
    assert all(answer == [[1], [2]] for answer in answers_until_noticed(site, admin))
    site.write("t/1.parquet", whole)
    settles_on(admin, [[1], [2], [3], [4]])


def test_a_file_that_stays_broken_is_an_error_that_names_it(site):
    site.listing({"id": [1]})
    site.write("t/torn.parquet", b"PAR1 and no more")
    assert "torn.parquet" in site.problems()


def test_a_duplicate_key_in_new_data_is_never_served(site, admin):
    site.parquet("t/1.parquet", {"id": [2, 3]})
    assert all(answer in ([[1], [2]], 500) for answer in answers_until_noticed(site, admin))
    site.parquet("t/1.parquet", {"id": [3]})
    settles_on(admin, [[1], [2], [3]])


def test_a_dataset_with_refresh_keeps_its_version_between_checks(site, admin):
    site.dataset("t", refresh="1 hour", fields=[{"name": "id", "label": "hourly"}])
    wait_for(lambda: admin.page("r")["headers"][0]["displayName"] == "hourly", "the edit")
    site.parquet("t/1.parquet", {"id": [3]})
    assert all(answer == [[1], [2]] for answer in answers_until_noticed(site, admin))
    site.dataset("t", refresh="1 s")
    settles_on(admin, [[1], [2], [3]])
    site.parquet("t/2.parquet", {"id": [4]})
    settles_on(admin, [[1], [2], [3], [4]])


def test_reports_are_edited_added_and_removed(site, admin):
    assert admin.column("r") == [1, 2]
    site.report("r", "t", ["t.id"], orderBy=["t.id desc"])
    settles_on(admin, [[2], [1]])
    site.report("r", "t", [{"field": "t.id", "label": "编号"}], orderBy=["t.id desc"])
    wait_for(lambda: admin.page("r", cached=True)["headers"][0]["displayName"] == "编号", "the new label")
    site.report("added", "t", ["t.id"], where="t.id > 1")
    admin.await_page("added", "snapshot", rows=[[2]])
    (site.folder / "report-r.yaml").unlink()
    admin.await_error("r", 404)
    assert error_of(admin.export("r", "csv"))[0] == (404, "not_found")


@pytest.mark.parametrize("edit", ["kind: [report", "{kind: report, name: r, from: t, columns: [t.idd]}"])
def test_a_bad_edit_leaves_the_last_good_version_serving(site, admin, edit):
    site.write("report-r.yaml", edit)
    wait_for(lambda: "report-r.yaml:" in site.server.log(), "the error to be logged")
    assert admin.page("r")["rows"] == [[1], [2]]
    site.parquet("t/1.parquet", {"id": [3]})
    admin.await_page("r", rows=[[1], [2], [3]])
    site.report("r", "t", ["t.id"], where="t.id = 2")
    settles_on(admin, [[2]])


def test_a_server_builds_in_the_background_and_a_restart_reuses_the_snapshot(site):
    site.listing({"id": [1]})
    admin = site.start(accelerated=False)
    assert admin.page("r")["rows"] == [[1]]
    settles_on(admin, [[1]])
    site.server.process.terminate()
    site.server.process.wait()
    assert site.start(accelerated=False).page("r")["meta"]["servedBy"] == "snapshot"
    assert site.accelerate()["r"].built == 0

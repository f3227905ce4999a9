"""A cluster with no Kerberos, whose first name node is on standby."""

import pytest

from tests.services.support.hdfs import FILES_PER_PAGE, Hdfs
from tests.services.support.storage_cases import StorageCases, parquet


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Hdfs(tmp_path_factory.mktemp("hdfs")) as cluster:
        yield cluster


class TestHdfs(StorageCases):
    files_per_page = FILES_PER_PAGE

    def test_a_failover_needs_no_restart(self, store, lake):
        lake.put({"part-0": parquet({"n": [1]})})
        admin = lake.serve(["n"])
        store.fail_over()
        lake.put({"part-1": parquet({"n": [2]})})
        admin.await_page("r", "snapshot", rows=[[1], [2]])

    def test_files_are_read_as_the_user(self, store, lake):
        lake.put({"part-0": parquet({"n": [1]})})
        store.restrict(lake.folder, "auditor")
        lake.define(["n"])
        assert "AccessControlException: Permission denied: user=reports" in lake.site.problems()
        assert lake.serve(["n"], source=store.source(user="auditor")).column("r") == [1]

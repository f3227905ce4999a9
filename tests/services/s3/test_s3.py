"""MinIO."""

import pytest

from bench.driver import wait_for
from tests.services.support.minio import BUCKET, Minio
from tests.services.support.storage_cases import StorageCases, parquet


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as server:
        server.create_bucket()
        yield server


class TestS3(StorageCases):
    files_per_page = 1000

    @pytest.mark.parametrize(
        ("settings", "cause"),
        [
            ({"secretKey": "not-the-secret"}, "SignatureDoesNotMatch"),
            ({"accessKey": "nobody"}, "InvalidAccessKeyId"),
            ({"bucket": "missing"}, "NoSuchBucket"),
        ],
    )
    def test_a_refusal_gives_its_cause_and_no_secret(self, store, lake, settings, cause):
        source = store.source(**settings)
        lake.define(["n"], source)
        problems = lake.site.problems()
        assert (cause in problems, source["secretKey"] in problems) == (True, False)

    def test_keys_in_the_environment_are_not_used(self, store, lake, monkeypatch):
        source = store.source()
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", source.pop("accessKey"))
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", source.pop("secretKey"))
        lake.define(["n"], source)
        assert "AccessDenied" in lake.site.problems()

    def test_a_partition_with_its_own_marker_is_awaited_while_it_is_refilled(self, lake):
        lake.put(
            {
                f"day={day}/{name}": b"" if name == "_SUCCESS" else parquet({"n": [day]})
                for day in (1, 2)
                for name in ("part-0", "_SUCCESS")
            }
        )
        admin = lake.serve(["n"])
        for name in ("_SUCCESS", "part-0"):
            lake.remove(f"day=2/{name}")
        wait_for(lambda: "half written" in str(lake.site.events("project_problem")), "the gap to be seen")
        assert admin.page("r")["rows"] == [[1], [2]]
        lake.put({"day=2/part-0": parquet({"n": [3]}), "day=2/_SUCCESS": b""})
        admin.await_page("r", rows=[[1], [3]])

    def test_a_path_may_name_the_bucket(self, store, lake):
        lake.put({"part-0": parquet({"n": [1]})})
        lake.define(["n"], {key: value for key, value in store.source().items() if key != "bucket"})
        lake.site.dataset("t", source="lake", path=f"s3://{BUCKET}/{lake.folder}")
        assert lake.site.start().column("r") == [1]

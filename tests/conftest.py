import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.site import Site  # noqa: E402


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "project") as empty:
        yield empty


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    """For the tests of one file that change nothing."""
    with Site(tmp_path_factory.mktemp("project")) as empty:
        yield empty

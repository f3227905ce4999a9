import socket

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import small_bank  # noqa: E402
from tests.support.site import Site  # noqa: E402


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "project") as empty:
        yield empty


@pytest.fixture
def dead_address():
    """HOST:PORT of a server that is down: the port is held, so nothing else can answer there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    """For the tests of one file that change nothing."""
    with Site(tmp_path_factory.mktemp("project")) as empty:
        yield empty


@pytest.fixture(scope="session")
def served_bank(tmp_path_factory):
    """The small bank, for tests that change neither its data nor its models."""
    with Site(tmp_path_factory.mktemp("bank")) as bank:
        small_bank.define(bank)
        bank.start()
        yield bank


@pytest.fixture(scope="session")
def analyst(served_bank):
    """An admin of the small bank."""
    return served_bank.user("admin")


@pytest.fixture(scope="session")
def east(served_bank):
    return served_bank.user(regions=["East"])


@pytest.fixture(scope="session")
def west(served_bank):
    return served_bank.user(regions=["West"])

"""Servers that several groups use. Each starts when a test first needs it."""

import pytest

pytest.register_assert_rewrite("tests.services.support")

from tests.services.support.bank import Bank  # noqa: E402
from tests.services.support.databases import MySql, running  # noqa: E402


@pytest.fixture(scope="session")
def mysql():
    with running(MySql) as server:
        yield server


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    return Bank(tmp_path_factory.mktemp("bank"))

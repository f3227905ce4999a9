"""Servers that several groups use. Each starts when a test first needs it."""

import pytest

from tests.services.support.databases import MySql, running


@pytest.fixture(scope="session")
def mysql():
    with running(MySql) as server:
        yield server

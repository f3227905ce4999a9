import pytest

from tests.services.support.databases import Postgres, running


@pytest.fixture(scope="session")
def postgres():
    with running(Postgres) as server:
        yield server


@pytest.fixture(params=["mysql", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)

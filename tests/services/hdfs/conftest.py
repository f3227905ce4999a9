import pytest

from tests.services.support.kerberos import Kdc


@pytest.fixture(scope="module")
def kdc(tmp_path_factory):
    with Kdc(tmp_path_factory.mktemp("kdc")) as server, pytest.MonkeyPatch.context() as environment:
        environment.setenv("KRB5_CONFIG", str(server.settings))
        environment.setenv("KRB5CCNAME", f"FILE:{server.folder}/shared-cache")
        yield server
        assert not (server.folder / "shared-cache").exists()

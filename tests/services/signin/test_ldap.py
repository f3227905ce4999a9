import select
import socket

import pytest

from bench.driver import wait_for
from tests.services.support.certificates import Certificates
from tests.services.support.service import LOOPBACK
from tests.services.support.slapd import AWKWARD_NAME, GROUPS, PASSWORD, PEOPLE, READER, Slapd
from tests.support.browser import Browser
from tests.support.outside import add_branches, list_staff

USER = {"unit": "departmentnumber", "roles": {"viewer": "tellers", "admin": "it"}}
SEARCH = {"bindDn": READER, "bindPassword": "${READER_PASSWORD}", "base": PEOPLE}
TEMPLATE = {"userDn": f"uid={{user}},{PEOPLE}"}


@pytest.fixture(scope="module")
def referred():
    """Where the directory refers searches to."""
    with socket.create_server((LOOPBACK, 0)) as listener:
        yield listener


@pytest.fixture(scope="module")
def slapd(tmp_path_factory, referred):
    with Slapd(
        tmp_path_factory.mktemp("slapd"), f"ldap://{LOOPBACK}:{referred.getsockname()[1]}/dc=abroad"
    ) as server:
        yield server


@pytest.fixture
def serve(site, slapd, monkeypatch):
    monkeypatch.setenv("READER_PASSWORD", PASSWORD)
    monkeypatch.setenv("WRONG_PASSWORD", "wrong")

    def start(settings=None, **keys):
        ldap = {
            "url": slapd.ldaps,
            "caFile": str(slapd.certificates.authority),
            "groupBase": GROUPS,
            "user": USER,
        }
        site.settings(signIn={"ldap": {**ldap, **keys}}, **add_branches(site), **settings or {})
        site.start()

    return start


def status_of(site, name, password=PASSWORD):
    return Browser().sign_in(site, name, password).status


def signed_in(site, name):
    browser = Browser()
    browser.sign_in(site, name, PASSWORD).ok()
    return browser


def logged_failure(site):
    return wait_for(lambda: site.events("ldap_failed"), "the cause")[0]["error"]


@pytest.mark.parametrize("scheme", ["ldaps", "ldap"])
@pytest.mark.parametrize(
    "keys",
    [SEARCH, TEMPLATE, {**SEARCH, "groupFilter": "(member={dn})"}, {**TEMPLATE, "base": PEOPLE}],
    ids=["search", "template", "group search", "template and search"],
)
def test_staff_get_their_own_name_role_and_unit(site, slapd, serve, referred, scheme, keys):
    logged = len(slapd.log.read_text())
    serve(url=getattr(slapd, scheme), **keys)
    teller = signed_in(site, " T100")
    assert (teller.me(site)["name"], teller.me(site)["role"]) == ("t100", "viewer")
    assert teller.rows(site) == ["east", "harbour"]
    assert signed_in(site, "a100").me(site)["role"] == "admin"
    assert signed_in(site, AWKWARD_NAME).rows(site) == ["west"]
    assert status_of(site, "g100") == 403  # a group called "it", but not under groupBase
    assert slapd.log.read_text()[logged:].count("TLS established") == 4
    assert not select.select([referred], [], [], 0)[0]
    assert "pass phrase" not in site.server.log()


@pytest.mark.parametrize("keys", [SEARCH, TEMPLATE], ids=["search", "template"])
def test_nothing_but_the_password_signs_in(site, serve, keys):
    serve(**keys)
    assert status_of(site, "t100", "") in (400, 401)
    assert status_of(site, "t100", "wrong") == 401
    for name in (
        "absent",
        "twin",
        "\uff54100",
        "t10*",
        "t100)(uid=t100",
        "t100\0x",
        "t\\3100",
        f"t100,{PEOPLE}",
    ):
        assert status_of(site, name) == 401, name


def test_guessing_is_throttled_before_it_reaches_the_directory(site, slapd, serve):
    serve(**SEARCH)
    assert any(status_of(site, name, "wrong") == 429 for name in ["t100", "T100"] * 10)
    connections = slapd.log.read_text().count("ACCEPT")
    assert status_of(site, "t100") == 429
    assert slapd.log.read_text().count("ACCEPT") == connections


@pytest.mark.parametrize("scheme", ["ldaps", "ldap"])
@pytest.mark.parametrize("flaw", ["authority", "name"])
def test_no_password_goes_to_an_unproven_server(site, slapd, serve, tmp_path, monkeypatch, scheme, flaw):
    monkeypatch.setenv("LDAPTLS_REQCERT", "never")
    monkeypatch.setenv("LDAPTLS_REQSAN", "never")
    url, binds = getattr(slapd, scheme), slapd.log.read_text().count("BIND")
    if flaw == "name":
        serve(url=url.replace(LOOPBACK, "localhost"), **SEARCH)
    else:
        serve(url=url, caFile=str(Certificates(tmp_path / "other").authority), **SEARCH)
    assert status_of(site, "t100") == 503
    assert "certificate" in logged_failure(site)
    assert slapd.log.read_text().count("BIND") == binds


def test_plain_text_is_used_when_asked_for(site, slapd, serve):
    handshakes = slapd.log.read_text().count("TLS established")
    serve(url=slapd.ldap, startTls=False, base=PEOPLE)
    assert signed_in(site, "t100").rows(site) == ["east", "harbour"]
    assert slapd.log.read_text().count("TLS established") == handshakes


def test_a_dead_or_silent_server_gives_way_to_the_next(site, slapd, serve, dead_address):
    with socket.create_server((LOOPBACK, 0)) as silent:
        urls = [f"ldaps://{LOOPBACK}:{silent.getsockname()[1]}", f"ldaps://{dead_address}"]
        serve(url=[*urls, slapd.ldaps], timeout="2 s", **SEARCH)
        assert status_of(site, "t100") == 200
    assert "no answer within `timeout`" in logged_failure(site)


def test_a_refused_service_account_is_not_the_users_fault(site, serve):
    serve(**{**SEARCH, "bindPassword": "${WRONG_PASSWORD}"})
    assert status_of(site, "t100") == 503
    assert "bindPassword" in logged_failure(site)


def test_a_session_follows_the_directory_and_outlasts_an_outage(site, slapd, serve):
    serve(list_staff(site, t100="west"), user={"directory": True}, **SEARCH)
    teller = signed_in(site, "T100")
    assert status_of(site, "a100") == 403
    with slapd.stopped():
        assert teller.rows(site) == ["west"]
        assert status_of(site, "t100") == 503
    list_staff(site, t100="harbour")
    wait_for(lambda: teller.rows(site) == ["harbour"], "the move")
    list_staff(site, a100="west")
    wait_for(lambda: teller.open(f"{site.server.url}/reports").status == 403, "the refusal")

"""What strangers, neighbouring hosts and a failing LDAP server cannot do to signing in."""

import contextlib
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.driver import PATIENCE_SECONDS
from tests.support.people import PASSWORD, add_user, browser_on, in_catalog, signed_in, start_sales
from tests.support.resources import refusal
from tests.support.user import error_of


def start_with_ldap(site, address, **keys):
    ldap = {"url": f"ldap://{address}", "base": "dc=bank", "user": {"defaultRole": "viewer"}, **keys}
    add_user(start_sales(site, signIn={"ldap": ldap}), "ann")


@pytest.mark.parametrize(("base", "suffix"), [("", ""), ("/bi/east", "!bi!east")])
def test_over_https_only_this_host_can_have_set_the_cookie(site, base, suffix):
    start_sales(site, basePath=base)
    token = site.token("viewer", user="ann")
    browser = browser_on(site, X_Forwarded_Proto="https")
    setting = browser.get(f"{base}/signin?token={token}").headers["Set-Cookie"]
    name = f"__Host-reckoner_session{suffix}"
    assert re.fullmatch(rf"{name}={token}; Path=/; HttpOnly; SameSite=Strict; Secure", setting)
    for cookie, status in ((name, 200), ("reckoner_session", 401)):
        other = browser_on(site, X_Forwarded_Proto="https", Cookie=f"{cookie}={token}")
        assert other.get(f"{base}/me").status == status


def test_a_stranger_may_send_only_a_small_body(site):
    admin = start_sales(site)
    assert "16,384 bytes" in refusal(browser_on(site).sign_in("ann", "x" * 17_000), 413)
    assert browser_on(site).sign_in("ann", "x" * 1000).status == 401
    admin.post("/reports/r", b" " * 17_000 + b"{}").ok()


def test_a_change_of_password_is_throttled_and_a_weak_one_costs_no_try(site):
    add_user(start_sales(site), "ann")
    ann = signed_in(site, "ann")

    def change(current, password):
        return ann.post("/me/password", {"current": current, "password": password}).status

    assert [change("wrong", "short") for _ in range(6)] == [400] * 6
    assert change("wrong", PASSWORD + "!") == 403
    in_catalog(site, "update reckoner_sign_in_tries set tries = 1000")
    assert change(PASSWORD, PASSWORD + "!") == 429


def test_an_outage_of_ldap_does_not_tell_which_names_are_local(site, dead_address):
    start_with_ldap(site, dead_address)

    def guesses(name):
        return [error_of(browser_on(site).sign_in(name, "wrong")) for _ in range(5)]

    local = guesses("ann")
    assert local == guesses("bob")
    assert {status for (status, _), _ in local} == {503}
    in_catalog(site, "update reckoner_sign_in_tries set tries = 1000 where tries = 5")
    assert [browser_on(site).sign_in(name).status for name in ("ann", "bob")] == [429, 429]
    in_catalog(site, "delete from reckoner_sign_in_tries")
    signed_in(site, "ann")


def test_a_local_user_signs_in_while_ldap_hangs(site):
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor(8) as pool:
        silent.settimeout(PATIENCE_SECONDS)
        start_with_ldap(site, f"127.0.0.1:{silent.getsockname()[1]}", timeout="60 s")
        waiting = [pool.submit(browser_on(site).sign_in, f"user{n}") for n in range(8)]
        with contextlib.ExitStack() as calls:
            for _ in waiting:
                calls.enter_context(silent.accept()[0])
            signed_in(site, "ann")
            assert not any(each.done() for each in waiting)
        assert {each.result().status for each in waiting} == {503}

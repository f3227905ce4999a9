import json

import pytest

USER = {"defaultRole": "viewer"}
JWT = {"issuer": "idp", "audience": "bi", "jwks": "https://127.0.0.1:1/jwks", "user": USER}
OIDC = {
    "issuer": "https://127.0.0.1:1",
    "clientId": "bi",
    "redirectUrl": "https://bi.bank.example/signin/oidc/callback",
    "user": USER,
}
LDAP = {"url": "ldaps://127.0.0.1:1", "base": "dc=bank", "user": USER}
SECRET = "a secret that no message may show"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("LONG", SECRET)
    monkeypatch.setenv("SHORT", SECRET[:31])
    monkeypatch.setenv("EMPTY", "")


@pytest.mark.parametrize(
    ("method", "settings", "cause"),
    [
        ("jwt", {**JWT, "audience": None}, "`audience` needs"),
        ("jwt", {**JWT, "issuer": "${EMPTY}"}, "`issuer` is empty"),
        ("jwt", {**JWT, "jwks": "http://idp.bank.example/jwks"}, "https"),
        ("jwt", {**JWT, "secret": "${LONG}"}, "exactly one of"),
        ("jwt", {**JWT, "jwks": None, "secret": SECRET}, "is a secret"),
        ("jwt", {**JWT, "jwks": None, "secret": "${SHORT}"}, "at least 32"),
        ("jwt", {**JWT, "jwks": None, "secret": "${UNSET_NAME}"}, "UNSET_NAME is not set"),
        ("jwt", {**JWT, "jwks": None, "publicKey": "reckoner.yaml"}, "PEM file of public keys"),
        ("jwt", [JWT, JWT], "listed twice"),
        ("jwt", {**JWT, "user": {"groups": "groups"}}, "nobody would get a role"),
        ("jwt", {**JWT, "user": {"groups": "g", "roles": {"admn": "it"}}}, 'did you mean "admin"'),
        ("jwt", {**JWT, "user": {**USER, "attributes": {"units": "u"}}}, "cannot be among"),
        ("jwt", {**JWT, "user": {**USER, "directory": True}}, "takes only `name`"),
        ("gateway", {"secret": "${SHORT}"}, "at least 32"),
        ("gateway", {"userHeader": "X-User"}, "needs `secret`"),
        ("gateway", {"secret": "${LONG}"}, "the setting `directory`"),
        ("oidc", {**OIDC, "issuer": "http://127.0.0.1.bank.example"}, "https"),
        ("oidc", {**OIDC, "redirectUrl": "https://bi.bank.example/"}, "must be " + OIDC["redirectUrl"]),
        ("oidc", {**OIDC, "caFile": "absent.pem"}, "No such file"),
        ("ldap", {**LDAP, "url": "dc1.bank.example"}, "ldaps://HOST"),
        ("ldap", {**LDAP, "bindDn": "cn=a", "bindPassword": "${EMPTY}"}, "is empty"),
        ("ldap", {**LDAP, "bindDn": "cn=a"}, "go together"),
        ("ldap", {**LDAP, "filter": "(uid=%s)"}, "must hold {user}"),
        ("ldap", {**LDAP, "base": "bank.example"}, "is not a DN"),
    ],
)
def test_a_wrong_setting_is_named_with_its_line(site, method, settings, cause):
    site.write("reckoner.yaml", f"timeZone: UTC\nsignIn:\n  {method}: {json.dumps(settings)}\n")
    site.listing({"id": [1]})
    problems = site.problems()
    assert any("reckoner.yaml:3: " in line and cause in line for line in problems.splitlines()), problems
    assert SECRET[:20] not in problems


def test_a_server_starts_while_its_providers_are_down(site, dead_address):
    site.listing({"id": [1]})
    providers = json.dumps({"jwt": JWT, "oidc": OIDC, "ldap": LDAP}).replace("127.0.0.1:1", dead_address)
    site.settings(signIn=json.loads(providers))
    assert site.start().page("r")["rows"] == [[1]]

import json

import pytest

from bench.driver import wait_for
from tests.support.outside import add_branches, list_staff
from tests.support.people import audited, browser_on

SECRET, NEXT_SECRET = "gateway-" * 4, "replaced" * 4
PORTAL = "https://portal.bank.example"
PROOF = ("X-Gateway-Secret", SECRET)
NAME = ("X-Staff-Id", "t100")


@pytest.fixture
def send(site, monkeypatch):
    monkeypatch.setenv("SECRET", SECRET)
    monkeypatch.setenv("NEXT_SECRET", NEXT_SECRET)
    site.settings(
        signIn={"gateway": {"userHeader": "X-Staff-Id", "secret": ["${SECRET}", "${NEXT_SECRET}"]}},
        cors={"origins": PORTAL},
        **add_branches(site),
        **list_staff(site, t100="east", t200="west"),
    )
    site.start()
    gateway = site.holder_of(None)

    def request(*headers, method="POST", path="/reports/r"):
        gateway.connection.putrequest(method, path)
        for header in headers:
            gateway.connection.putheader(*header)
        gateway.connection.endheaders()
        return gateway.receive()

    return request


def test_each_user_gets_what_the_directory_says(site, send):
    assert send(NAME, PROOF).ok().json()["rows"] == [["east"], ["harbour"]]
    assert send((NAME[0], "t200"), (PROOF[0], NEXT_SECRET)).ok().json()["rows"] == [["west"]]
    assert send((NAME[0], "t300"), PROOF).status == 403
    list_staff(site, t100="west")
    wait_for(lambda: send(NAME, PROOF).json().get("rows") == [["west"]], "the move")
    assert send((NAME[0], "t200"), PROOF).status == 403
    assert SECRET not in site.server.log()


def embedded_by(site, name):
    user = browser_on(site, X_Staff_Id=name, X_Gateway_Secret=SECRET)
    return user.post("/embed-tokens", {"report": "r"}).ok().json()["token"]


def test_embed_tokens_end_with_their_users_place_in_the_directory(site, send):
    admin = site.holder_of(site.token("admin", user="root"))
    tokens = [embedded_by(site, "t100"), embedded_by(site, "t200")]
    tokens.append(admin.post("/embed-tokens", {"report": "r", "user": "t200"}).ok().json()["token"])
    holders = [site.holder_of(token) for token in tokens]
    assert [each.ask("r", {}).status for each in holders] == [200] * 3
    list_staff(site, t100="west")
    wait_for(lambda: send(NAME, PROOF).json().get("rows") == [["west"]], "the move")
    assert [each.ask("r", {}).status for each in holders] == [401, 403, 403]


@pytest.mark.usefixtures("send")
def test_a_withdrawn_gateway_does_not_wait_for_a_broken_report(site):
    token = embedded_by(site, "t100")
    site.report("r", "t", ["t.absent"], access={"rows": "t.id in user.units"})
    wait_for(lambda: site.events("project_problem"), "the fault")
    settings = json.loads((site.folder / "reckoner.yaml").read_text())
    del settings["signIn"]
    site.settings(**settings)
    wait_for(lambda: site.events("settings_applied"), "the new settings")
    assert browser_on(site, X_Staff_Id="t100", X_Gateway_Secret=SECRET).get("/me").status == 401
    assert site.holder_of(token).ask("r", {}).status == 401
    assert site.user(unit=["west"]).page("r")["rows"] == [["west"]]


def test_a_wrong_secret_is_audited(site, send):
    assert send(NAME, (PROOF[0], "wrong")).status == 401
    [event] = audited(site.holder_of(site.token("admin")), "refuse")
    assert (event["subject"], event["outcome"]) == ("POST /reports/{name}", "unauthenticated")


def test_a_name_counts_only_once_and_beside_the_secret(send):
    send(NAME, PROOF).ok()
    for headers in [
        [NAME],
        [PROOF],
        [NAME, (PROOF[0], "")],
        [NAME, (PROOF[0], SECRET[:-1])],
        [NAME, (PROOF[0], SECRET + "x")],
        [NAME, (NAME[0].lower(), "t200"), PROOF],
        [(NAME[0], ""), NAME, PROOF],
        [NAME, PROOF, PROOF],
        [NAME, PROOF, ("Authorization", "Bearer wrong")],
    ]:
        assert send(*headers).status == 401, headers


def test_pages_of_other_origins_cannot_ride_on_the_gateway(send):
    send(NAME, PROOF, ("Sec-Fetch-Site", "same-origin")).ok()
    for header in [("Sec-Fetch-Site", "cross-site"), ("Sec-Fetch-Site", "same-site"), ("Origin", PORTAL)]:
        assert send(NAME, PROOF, header).status == 403
    read = send(NAME, PROOF, ("Origin", PORTAL), method="GET", path="/reports").ok()
    assert "Access-Control-Allow-Origin" not in read.headers

"""Session cookies, service tokens, viewing as a user, and what is recorded of them."""

import re
import time

import pytest

from bench.driver import attempt, run
from tests.support.people import (
    PASSWORD,
    SALES,
    add_user,
    audited,
    browser_on,
    ids_seen,
    in_catalog,
    send,
    signed_in,
    start_sales,
)

EAST = {"regions": ["East"]}


def test_a_session_is_a_guarded_cookie_that_sign_out_revokes(site):
    add_user(start_sales(site), "ann")
    browser = browser_on(site, "rks_chosen-by-someone-else")
    cookie = browser.sign_in("ann").headers["Set-Cookie"]
    assert re.fullmatch(r"reckoner_session=rks_[\w-]{43}; Path=/; HttpOnly; SameSite=Strict", cookie)
    assert site.holder_of(browser.cookie).get("/me").status == 401
    assert browser_on(site).get(f"/signin?token={browser.cookie}").status == 401

    replaced = browser_on(site, browser.cookie)
    browser.sign_in("ann").ok()
    copy = browser_on(site, browser.cookie)
    assert (replaced.get("/me").status, copy.get("/me").status) == (401, 200)
    browser.post("/signout", {}).ok()
    assert (browser.cookie, copy.get("/me").status) == ("", 401)


@pytest.mark.parametrize(
    "origin", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}]
)
def test_another_sites_page_can_neither_use_a_session_nor_start_one(site, origin):
    admin = start_sales(site)
    add_user(admin, "ann", role="admin")
    browser = signed_in(site, "ann")
    code = admin.post("/users/ann/link", {}).json()["code"]
    for method, path, body in [
        ("POST", "/reports/r", {}),
        ("PATCH", "/users/ann", {"disabled": True}),
        ("DELETE", "/users/ann", None),
        ("POST", "/signout", {}),
        ("POST", "/signin", {"name": "ann", "password": PASSWORD}),
        ("POST", "/signin/link", {"code": code, "password": PASSWORD}),
    ]:
        assert send(browser, method, path, body, origin).status == 403, path
    link = send(browser, "GET", f"/signin?token={admin.token}", None, origin)
    assert (link.headers["Location"], link.headers["Set-Cookie"]) == (f"/ui/#token={admin.token}", None)
    assert browser.post("/reports/r", {}, {"Origin": site.server.url}).status == 200


def test_a_session_ends_when_idle_and_at_last_however_busy(site):
    add_user(start_sales(site, sessions={"idle": "2 s", "lifetime": "5 s"}), "ann")
    idle = signed_in(site, "ann")
    started = time.monotonic()
    busy = signed_in(site, "ann")
    while time.monotonic() < started + 3:
        busy.get("/me").ok()
        time.sleep(0.05)
    assert idle.get("/me").status == 401
    while busy.get("/me").status == 200:
        assert time.monotonic() < started + 60
        time.sleep(0.05)
    assert time.monotonic() >= started + 5


def test_requests_write_nothing_and_sessions_outlast_a_restart(site):
    add_user(start_sales(site), "ann", attributes=EAST)
    browser = signed_in(site, "ann")

    def is_use_saved():
        [(saved,)] = in_catalog(site, "select used_at > made_at from reckoner_credentials")
        return saved

    assert [ids_seen(browser) for _ in range(20)] == [[1, 2]] * 20
    assert not is_use_saved()
    site.server.process.terminate()
    site.server.process.wait()
    assert is_use_saved()
    site.start(accelerated=False)
    assert ids_seen(browser_on(site, browser.cookie)) == [1, 2]


def test_a_service_token_is_shown_once_and_revoked_at_once(site):
    admin = start_sales(site)
    made = admin.post("/service-tokens", {"name": "portal", "attributes": EAST}).ok().json()
    token = made.pop("token")
    assert (made["name"], made["role"], made["createdBy"], made["usedAt"]) == (
        "portal",
        "viewer",
        "root",
        None,
    )
    assert admin.get("/service-tokens").json() == {"serviceTokens": [made]}
    program = site.holder_of(token)
    assert (ids_seen(program), program.get("/me").json()["name"]) == ([1, 2], "service:portal")
    assert browser_on(site, token).get("/me").status == 403
    assert site.holder_of(token[:-4]).get("/me").status == 401
    send(admin, "DELETE", f"/service-tokens/{made['id']}").ok()
    assert program.get("/me").status == 401
    assert send(admin, "DELETE", f"/service-tokens/{made['id']}").status == 404


def test_a_service_token_expires(site):
    admin = start_sales(site)
    assert admin.post("/service-tokens", {"name": "etl", "expires": "soon"}).status == 400
    token = admin.post("/service-tokens", {"name": "etl", "expires": "1 s"}).ok().json()["token"]
    time.sleep(1)
    assert site.holder_of(token).get("/me").status == 401
    assert admin.get("/service-tokens").json() == {"serviceTokens": []}


def test_a_command_makes_lists_and_revokes_service_tokens_beside_a_server(site):
    admin = start_sales(site)
    token = run("service-token", site.folder, "--name", "etl", "--role", "viewer", "--attr", "regions=West")
    program = site.holder_of(token.strip())
    assert ids_seen(program) == [3]
    [entry] = admin.get("/service-tokens").json()["serviceTokens"]
    assert re.search(rf"{entry['id']}\W+etl\W+viewer", run("service-token", site.folder))
    run("service-token", site.folder, "--revoke", entry["id"])
    assert program.get("/me").status == 401
    assert "--name" in attempt("service-token", site.folder, "--role", "viewer").stderr


def test_an_admin_views_exactly_as_a_user_and_changes_nothing(site):
    admin = start_sales(site)
    add_user(admin, "ann", attributes=EAST)
    add_user(admin, "张逸", role="admin")
    add_user(admin, "off", disabled=True)
    ann, as_ann, as_admin = (
        signed_in(site, "ann"),
        {"Reckoner-View-As": "ANN"},
        {"Reckoner-View-As": "%E5%BC%A0%E9%80%B8"},
    )
    assert [ids_seen(admin), ids_seen(admin, as_ann), ids_seen(admin)] == [[1, 2, 3, 4], [1, 2], [1, 2, 3, 4]]
    assert send(admin, "GET", "/me", None, as_ann).json() == {**ann.get("/me").json(), "actor": "root"}
    for method, path, body in [
        ("GET", "/users", None),
        ("GET", "/reports", None),
        ("POST", "/reports/r", {"accelerate": False}),
    ]:
        assert send(admin, method, path, body, as_ann).body == send(ann, method, path, body).body
    for method, path, body in [
        ("POST", "/users", {"name": "new"}),
        ("DELETE", "/users/ann", None),
        ("POST", "/embed-tokens", {"report": "r"}),
        ("POST", "/me/password", {"current": PASSWORD, "password": PASSWORD}),
    ]:
        assert send(admin, method, path, body, as_admin).status == 403, path
    statuses = [
        admin.post("/reports/r", {}, {"Reckoner-View-As": name}).status for name in ("nobody", "", "off")
    ]
    assert statuses == [404, 404, 403]
    assert ann.post("/reports/r", {}, as_admin).status == 403
    views = {(each["user"], each["actor"] or None, each["outcome"]) for each in audited(admin, "view-as")}
    assert views == {
        ("ann", "root", "ok"),
        ("root", None, "forbidden"),
        ("root", None, "not_found"),
        ("ann", None, "forbidden"),
    }


def test_everything_is_audited_and_no_secret_is_kept_or_shown(site):
    admin = start_sales(site)
    changed, linked = "a changed password", "a password by link"
    add_user(admin, "ann", attributes=EAST)
    browser = browser_on(site)
    answers = [browser.sign_in("ann", changed), browser.sign_in(PASSWORD, "ann"), browser.sign_in("ann")]
    secrets = [PASSWORD, changed, linked, admin.token, browser.cookie]
    answers += [
        browser.post("/signin", f'{{"name": "ann", "password": "{PASSWORD}'.encode()),
        browser.ask("r", {}),
    ]
    answers += [browser.post("/me/password", {"current": PASSWORD, "password": changed})]
    secrets += [browser.cookie, code := admin.post("/users/ann/link", {}).json()["code"]]
    answers += [browser.post("/signin/link", {"code": code, "password": linked})]
    secrets += [browser.cookie, embed := browser.post("/embed-tokens", {"report": "r"}).json()["token"]]
    secrets += [service := admin.post("/service-tokens", {"name": "etl"}).json()["token"]]
    answers += [site.holder_of(token).ask("r", {}) for token in (embed, service, service + "x")]
    answers += [admin.get("/service-tokens"), send(admin, "DELETE", f"/service-tokens/{service}")]
    answers += [browser.post("/signout", {}), browser.get(f"/signin?token={admin.token}")]
    answers += [
        send(admin, "PATCH", "/users/ann", {"role": "editor"}),
        admin.get("/users"),
        send(admin, "DELETE", "/users/ann"),
    ]
    answers += [admin.get(path) for path in ("/queries", "/metrics", "/audit?limit=1000")]

    events = [(each["action"], each["user"] or "", each["outcome"]) for each in audited(admin)]
    by_root = (
        "create-user",
        "make-link",
        "create-token",
        "revoke-token",
        "sign-in",
        "edit-user",
        "delete-user",
    )
    assert set(events) >= {
        ("create-token", "command:token", "ok"),
        ("sign-in", "ann", "unauthenticated"),
        ("sign-in", "", "unauthenticated"),
        *((action, "root", "ok") for action in by_root),
        *((action, "ann", "ok") for action in ("sign-in", "set-password", "create-embed-token", "sign-out")),
    }
    site.server.process.terminate()
    site.server.process.wait()
    files = [path.read_bytes() for path in site.state.rglob("*") if path.is_file()]
    everything = b"\n".join([site.server.log().encode(), *files, *(answer.body for answer in answers)])
    assert b"create-embed-token" in everything
    assert [secret for secret in secrets if secret[-20:].encode() in everything] == []
    assert not any(b"argon2" in answer.body for answer in answers)


def test_a_password_is_stored_as_argon2id(site):
    add_user(start_sales(site), "ann")
    [(stored,)] = in_catalog(site, "select password_hash from reckoner_users")
    assert stored.startswith("$argon2id$v=19$m=65536,t=3,p=1$")


def test_tokens_of_a_shared_secret_and_of_the_folders_key_are_both_revocable(site, monkeypatch):
    monkeypatch.setenv("SIGNING", "s" * 32)
    earlier = site.token("viewer", user="ann")
    start_sales(site, signIn={"secret": "${SIGNING}"})
    one, other = (site.holder_of(site.token("viewer", user="ann")) for _ in range(2))
    holders = [site.holder_of(earlier), one, other]
    run("token", site.folder, "--revoke", one.token)
    assert [each.get("/me").status for each in holders] == [200, 401, 200]
    run("token", site.folder, "--revoke-user", "ann")
    assert [each.get("/me").status for each in holders] == [401] * 3
    later = site.holder_of(site.token("viewer", user="ann"))
    (site.state / "token-key.json").unlink()
    later.get("/me").ok()


def test_units_follow_the_tree_for_users_tokens_and_people_of_the_directory(site):
    site.listing(SALES, access={"rows": "region in user.units"})
    site.dataset("staff", {"login": ["bob"], "office": ["East"]})
    site.settings(directory={"dataset": "staff", "name": "login", "unit": "office"})
    admin = site.start()
    admin.post("/units", {"units": [{"id": "East"}, {"id": "North-East"}]})
    add_user(admin, "ann", unit="East")
    tokens = [
        admin.post("/service-tokens", {"name": "etl", "unit": "East"}).json()["token"],
        admin.post("/embed-tokens", {"report": "r", "user": "bob"}).json()["token"],
        admin.post("/embed-tokens", {"report": "r", "user": "ann"}).json()["token"],
    ]
    holders = [signed_in(site, "ann"), site.user(unit=["East"]), *map(site.holder_of, tokens)]

    def views():
        return [
            *map(ids_seen, holders),
            *(ids_seen(admin, {"Reckoner-View-As": name}) for name in ("ann", "bob")),
        ]

    assert views() == [[1, 2]] * 7
    send(admin, "PATCH", "/units/North-East", {"parent": "East"}).ok()
    assert views() == [[1, 2, 4]] * 7

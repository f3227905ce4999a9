"""Local users, their passwords and their links."""

import os
import pty
import re
import subprocess
from urllib.parse import quote

import pytest

from bench.driver import attempt, command_line, run, wait_for
from tests.support.people import (
    PASSWORD,
    add_user,
    browser_on,
    ids_seen,
    in_catalog,
    send,
    signed_in,
    start_sales,
)
from tests.support.user import error_of

NEW_PASSWORD = "another long password"


def code_in(link):
    return link.strip().split("=")[-1]


def use_link(site, code, password=NEW_PASSWORD, **keys):
    return browser_on(site).post("/signin/link", {"code": code, "password": password, **keys})


def test_a_user_is_made_listed_and_known_in_any_letter_case(site):
    admin = start_sales(site)
    made = add_user(
        admin, "Zoë 张", role="editor", groups=["risk"], attributes={"regions": "East", "limit": 5}
    )
    person = {
        "name": "Zoë 张",
        "role": "editor",
        "groups": ["risk"],
        "unit": None,
        "attributes": {"regions": ["East"], "limit": ["5"]},
    }
    assert made == {**person, "disabled": False, "hasPassword": True}
    assert admin.get("/users").json() == {"users": [made]}
    assert admin.get(f"/users/{quote('ZOË 张')}").json() == made
    assert admin.post("/users", {"name": "zoË 张"}).status == 409
    user = signed_in(site, " ZOË 张 ")
    settings = {"timeZone": "UTC", "exportByDefault": True}
    assert user.get("/me").json() == {**person, "method": "password", "actor": None, **settings}
    assert ids_seen(user) == [1, 2]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"name": ""}, "a name must"),
        ({"name": "service:etl"}, "no colon"),
        ({"name": "a\nb"}, "control"),
        ({"name": "x" * 201}, "200 bytes"),
        ({"password": "十一个字符的密码不够长"}, "12 to 256"),
        ({"password": "x" * 257}, "12 to 256"),
        ({"role": "owner"}, "viewer, editor or admin"),
        ({"rol": "admin"}, 'did you mean "role"'),
        ({"attributes": ["East"]}, "must be an object"),
        ({"attributes": {"regions": [{}]}}, "regions"),
        ({"attributes": {"units": "1"}}, "follow from the unit"),
        ({"disabled": "no"}, "true or false"),
    ],
)
def test_a_faulty_user_is_refused(shared_site, keys, cause):
    admin = shared_site.user("admin") if shared_site.server else start_sales(shared_site)
    kind, message = error_of(admin.post("/users", {"name": "ann", **keys}))
    assert kind == (400, "invalid_request")
    assert cause in message
    assert admin.get("/users").json() == {"users": []}


def test_an_edit_binds_the_next_request_in_every_session(site):
    admin = start_sales(site)
    add_user(admin, "ann", groups="risk", attributes={"regions": ["East"]})
    sessions = [signed_in(site, "ann"), signed_in(site, "ann")]

    def edit(**keys):
        return send(admin, "PATCH", "/users/ann", keys).ok().json()

    assert [ids_seen(session) for session in sessions] == [[1, 2]] * 2
    assert edit(attributes={"regions": ["West"]})["groups"] == ["risk"]
    assert [ids_seen(session) for session in sessions] == [[3]] * 2
    edit(role="admin")
    assert [session.get("/users").status for session in sessions] == [200] * 2
    edit(role="viewer", attributes=None)
    assert [(session.get("/users").status, ids_seen(session)) for session in sessions] == [(403, [])] * 2
    edit(disabled=True)
    assert browser_on(site).sign_in("ann").status == 401
    edit(disabled=False)
    assert [session.get("/me").status for session in sessions] == [401] * 2


def test_a_deleted_users_session_does_not_pass_to_a_namesake(site):
    admin = start_sales(site)
    add_user(admin, "ann")
    session = signed_in(site, "ann")
    code = admin.post("/users/ann/link", {}).json()["code"]
    send(admin, "DELETE", "/users/ann").ok()
    assert admin.get("/users/ann").status == 404
    add_user(admin, "ann", role="admin")
    assert (session.get("/me").status, use_link(site, code).status) == (401, 401)


def test_every_wrong_sign_in_gets_the_same_answer(site):
    admin = start_sales(site)
    add_user(admin, "ann")
    add_user(admin, "off", disabled=True)
    add_user(admin, "new", password=None)
    tries = [("ann", "wrong"), ("ann", ""), ("off", PASSWORD), ("new", ""), ("nobody", PASSWORD), ("", "")]
    tries += [("a\0b", PASSWORD), ("x" * 5000, "y" * 5000)]
    answers = [browser_on(site).sign_in(name, password) for name, password in tries]
    assert {(each.status, each.body, each.headers["Set-Cookie"]) for each in answers} == {
        (401, answers[0].body, None)
    }


def test_changing_a_password_ends_the_other_sessions(site):
    admin = start_sales(site)
    add_user(admin, "ann")
    here, there = signed_in(site, "ann"), signed_in(site, "ann")
    stolen = browser_on(site, here.cookie)
    assert here.post("/me/password", {"current": "wrong", "password": NEW_PASSWORD}).status == 403
    assert here.post("/me/password", {"current": PASSWORD, "password": "short"}).status == 400
    there.get("/me").ok()
    here.post("/me/password", {"current": PASSWORD, "password": NEW_PASSWORD}).ok()
    assert [each.get("/me").status for each in (here, there, stolen)] == [200, 401, 401]
    assert browser_on(site).sign_in("ann").status == 401
    signed_in(site, "ann", NEW_PASSWORD)

    namesake = site.holder_of(site.token("viewer", user="ann"))
    assert namesake.post("/me/password", {"current": NEW_PASSWORD, "password": PASSWORD}).status == 403


def test_only_the_latest_link_sets_a_password_and_only_once(site):
    admin = start_sales(site)
    add_user(admin, "ann")
    session = signed_in(site, "ann")
    earlier = admin.post("/users/ann/link", {}).json()
    assert earlier["path"] == f"/ui/#password={earlier['code']}"
    code = code_in(run("user", site.folder, "ANN"))
    assert use_link(site, earlier["code"]).status == 401
    assert use_link(site, code, "short").status == 400
    assert use_link(site, code, name="other").status == 400
    assert use_link(site, code).ok().json()["name"] == "ann"
    assert (use_link(site, code).status, session.get("/me").status) == (401, 401)
    signed_in(site, "ann", NEW_PASSWORD)


def test_a_link_expires(site):
    start_sales(site)
    code = code_in(run("user", site.folder))
    in_catalog(site, "update reckoner_password_links set ends_at = ends_at - 3600 * 1000000")
    assert use_link(site, code, name="ann").status == 401


def test_the_first_admins_link_works_only_while_there_is_none(site):
    admin = start_sales(site)
    wait_for(lambda: site.events("no_local_admin"), "the hint")
    assert "rkl_" not in site.server.log()
    link = run("user", site.folder, "--url", "https://bi.test/")
    assert link.startswith("https://bi.test/ui/#first-admin=")
    assert use_link(site, code_in(link)).status == 400
    assert use_link(site, code_in(link), name="ann").ok().json()["role"] == "admin"
    assert use_link(site, code_in(link), name="bob").status == 401
    assert "there is an admin already" in attempt("user", site.folder).stderr

    send(admin, "DELETE", "/users/ann").ok()
    unused = code_in(run("user", site.folder))
    add_user(admin, "cy", role="admin")
    assert use_link(site, unused, name="bob").status == 401


def test_serve_shows_the_first_admins_link_on_a_terminal_only(site):
    site.listing({"id": [1]})
    screen, terminal = pty.openpty()
    command = command_line("serve", site.folder, "--listen", "127.0.0.1:0")
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, text=True) as server,
        open(screen) as shown,
    ):
        try:
            os.close(terminal)
            url = server.stdout.readline().strip()
            link = next(line for line in shown if "#first-admin=" in line)
        finally:
            server.terminate()
        assert re.fullmatch(rf"{url}/ui/#first-admin=rkl_[\w-]{{43}}\n", link)
        assert server.stdout.read() == ""

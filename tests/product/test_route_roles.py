"""Every operation of the OpenAPI document, as nobody, with an embed token, and in each role."""

import re

import pytest

from tests.support.people import add_user, send, start_sales

RANKS = ["public", "embedded", "viewer", "editor", "admin"]
PUBLIC = {
    ("GET", "/"),
    ("GET", "/health"),
    ("GET", "/signin"),
    ("POST", "/signin"),
    ("POST", "/signin/link"),
    ("GET", "/signin/oidc"),
    ("GET", "/signin/oidc/callback"),
    ("GET", "/signin/ways"),
    ("POST", "/signout"),
}
EMBEDDED = {
    ("POST", "/reports/{name}"),
    ("POST", "/reports/{name}/export"),
    ("POST", "/reports/{name}/values"),
    ("GET", "/reports/{name}"),
    ("POST", "/dashboards/{name}"),
    ("GET", "/dashboards/{name}"),
    ("POST", "/models/{name}/values"),
}
ADMINS_AREAS = ("/users", "/service-tokens", "/audit", "/queries", "/accelerators", "/grants")


@pytest.fixture(scope="module")
def admin(shared_site):
    return start_sales(shared_site)


@pytest.fixture(scope="module")
def roles(admin):
    paths = admin.get("/openapi.json").ok().json()["paths"]
    return {
        (method.upper(), path): operation["x-role"]
        for path, operations in paths.items()
        for method, operation in operations.items()
        if method != "parameters"
    }


def walk(client, roles, headers=None):
    """The operations that the client is stopped at before their handlers, and the statuses that stop it."""
    stopped = {}
    for method, path in roles:
        response = send(client, method, re.sub(r"{\w+}", "absent", path), None, headers)
        refusals = (
            "Authorization: Bearer",
            f"may use {method} {path}",
            "an embed token reaches only its",
            "while viewing as",
        )
        if any(refusal.encode() in response.body for refusal in refusals) and response.status >= 400:
            stopped[method, path] = response.status
    return stopped


def test_only_the_listed_routes_are_open_to_strangers_and_embed_tokens(roles):
    assert {route for route, role in roles.items() if role == "public"} == PUBLIC
    assert {route for route, role in roles.items() if role == "embedded"} == EMBEDDED
    assert {
        role for (_, path), role in roles.items() if path.startswith(ADMINS_AREAS) or "explain" in path
    } == {"admin"}
    assert all(
        role in ("editor", "admin")
        for (_, path), role in roles.items()
        if path.startswith(("/resources", "/sql", "/datasets"))
    )


@pytest.mark.parametrize("rank", RANKS)
def test_each_caller_is_stopped_at_exactly_the_routes_above_them(shared_site, admin, roles, rank):
    if rank == "embedded":
        client = shared_site.holder_of(admin.post("/embed-tokens", {"report": "r"}).ok().json()["token"])
    else:
        client = shared_site.holder_of(None) if rank == "public" else shared_site.user(rank)
    above = [route for route, role in roles.items() if RANKS.index(role) > RANKS.index(rank)]
    assert walk(client, roles) == dict.fromkeys(above, 401 if rank == "public" else 403)


def test_viewing_as_a_user_reaches_only_what_reads(admin, roles):
    add_user(admin, "ann", role="admin")
    reached = roles.keys() - walk(admin, roles, {"Reckoner-View-As": "ann"}).keys() - PUBLIC
    asking = r"/(query|sql|(reports|dashboards|models)/{name})(/(export|explain|values|rows))*|.*/preview"
    assert reached == {
        (method, path)
        for method, path in roles.keys() - PUBLIC
        if method == "GET" or (method == "POST" and re.fullmatch(asking, path))
    }

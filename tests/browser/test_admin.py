"""The admin's pages. Each change is checked by what it does to the user whom it concerns."""

import json
import re
from datetime import datetime
from urllib.parse import quote
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from bench.driver import criterion, wait_for
from tests.support import postings
from tests.support.analyst import query_of
from tests.support.people import PASSWORD, SALES, audited, browser_on, ids_seen, send, signed_in, start_sales
from tests.support.ui import MARKUP, assert_accessible, assert_fits_a_phone, button, open_as

BIG = 401501121320267725


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


def rows(page, table):
    return page.get_by_role("table", name=table).locator("tbody tr")


def act_on(page, name, action):
    button(page, f"Actions for {name}").click()
    button(page.get_by_role("group", name=f"Actions for {name}"), action).click()
    return page.get_by_role("dialog")


def confirm(dialog, action):
    button(dialog, action).click()
    expect(dialog).to_be_hidden()


def add_attribute(scope, name, typed):
    button(scope, "Add attribute").click()
    field(scope, "Attribute name").fill(name)
    field(scope, "Values").fill(typed)


def take_secret(page, label):
    secret = field(page.get_by_role("dialog"), label).input_value()
    button(page, "Done").click()
    expect(page.locator("dialog")).to_have_count(0)
    assert secret not in page.content()
    return secret


def test_a_user_from_first_password_to_deletion(site, page):
    admin = start_sales(site)
    name = "Zoë <b>张/&amp;"
    open_as(page, site, "admin/users")
    expect(page.get_by_text("No users yet")).to_be_visible()
    button(page, "Add user").click()
    dialog = page.get_by_role("dialog")
    field(dialog, "Name").fill("no:colon")
    field(dialog, "Groups").fill("risk, audit")
    add_attribute(dialog, "regions", f"West，{MARKUP}")
    button(dialog, "Add").click()
    expect(dialog.get_by_role("alert")).to_contain_text("colon")
    assert_accessible(page)
    field(dialog, "Name").fill(name)
    confirm(dialog, "Add")
    expect(row(page, name)).to_contain_text(f"risk, auditregions: West, {MARKUP}No password yet")

    button(act_on(page, name, "Password link"), "Make link").click()
    code = re.search(r"[\w-]{20,}", take_secret(page, "Password link"))[0]
    browser_on(site).post("/signin/link", {"code": code, "password": PASSWORD}).ok()
    user = signed_in(site, name)
    assert ids_seen(user) == [3]

    button(page, name).click()
    send(admin, "PATCH", f"/users/{quote(name, safe='')}", {"groups": ["audit"]}).ok()
    button(dialog, "Remove West").click()
    field(dialog, "Values").fill("East")
    confirm(dialog, "Save")
    assert ids_seen(user) == [1, 2]
    assert admin.get("/users").json()["users"][0]["groups"] == ["audit"]

    act_on(page, name, "View as")
    page.get_by_role("link", name="r", exact=True).first.click()
    expect(page.get_by_role("status")).to_have_text("2 rows")
    page.get_by_role("button", name="Stop").click()

    confirm(act_on(page, name, "End sessions"), "End sessions")
    assert user.get("/me").status == 401
    user = signed_in(site, name)
    confirm(act_on(page, name, "Disable"), "Disable")
    assert user.get("/me").status == 401
    field(page, "Search").fill("audit disabled")
    page.reload()
    expect(row(page, name)).to_be_visible()
    assert_accessible(page)
    assert_fits_a_phone(page)
    confirm(act_on(page, name, "Delete"), "Delete")
    assert admin.get("/users").json()["users"] == []


def test_moving_a_unit_moves_its_rows(site, page):
    site.listing({"id": [1, 2], "branch": ["007", "008"]}, access={"rows": "branch in user.units"})
    admin = site.start(accelerated=False)
    units = [{"id": "hq"}, {"id": "east", "parent": "hq"}, {"id": "west", "parent": "hq"}]
    assert admin.post("/units", {"units": [*units, {"id": "008", "parent": "east"}]}).status == 201
    manager = site.user(unit=["east"])
    open_as(page, site, "admin/organisations")
    expect(rows(page, "Organisations")).to_have_count(3)

    dialog = act_on(page, "east", "Add a unit beneath")
    field(dialog, "Id").fill("007")
    field(dialog, "Name").fill(MARKUP)
    confirm(dialog, "Add")
    expect(row(page, MARKUP)).to_be_visible()
    assert ids_seen(manager) == [1, 2]

    field(act_on(page, "east", "Move"), "Beneath").fill("007")
    button(dialog, "Move").click()
    expect(dialog.get_by_role("alert")).to_be_visible()
    page.keyboard.press("Escape")
    field(act_on(page, MARKUP, "Move"), "Beneath").fill("west")
    confirm(dialog, "Move")
    assert ids_seen(manager) == [2]

    field(page, "Search").fill("007")
    expect(rows(page, "Organisations").locator("code")).to_have_text(["hq", "west", "007"])
    assert_accessible(page)
    assert_fits_a_phone(page)

    field(act_on(page, MARKUP, "Rename"), "Name").fill("Harbour")
    confirm(dialog, "Save")
    confirm(act_on(page, "Harbour", "Delete"), "Delete")
    expect(row(page, "Harbour")).to_be_hidden()
    assert {unit["id"] for unit in admin.get("/units").json()["units"]} == {"hq", "east", "west", "008"}


def test_units_from_a_dataset_can_only_be_read(site, page):
    site.dataset("offices", {"id": ["hq", "007"], "above": [None, "hq"], "title": ["Head office", MARKUP]})
    site.settings(organisations={"dataset": "offices", "id": "id", "parent": "above", "label": "title"})
    site.start(accelerated=False)
    open_as(page, site, "admin/organisations")
    expect(rows(page, "Organisations")).to_contain_text(["Head office", MARKUP])
    expect(page.get_by_text("reckoner.yaml")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("^(Add unit|Actions for)"))).to_have_count(0)


def test_grants_bind_at_once_and_overwrite_nothing(site, page):
    site.dataset("t", SALES, label=MARKUP)
    site.define({"kind": "report", "name": "r", "from": "t", "columns": ["t.id", "t.region", "t.amount"]})
    admin = site.start(accelerated=False)
    teller, stranger = site.user(groups=["tellers"], regions=["East"]), site.user()
    open_as(page, site, "admin/grants")
    dialog = page.get_by_role("dialog")

    button(page, MARKUP).click()
    field(dialog, "Choose who may view it").check()
    field(dialog, "Or in these groups").fill("tellers")
    field(dialog, "Choose who may export it").check()
    grant = dialog.get_by_role("group", name="Export grant 1")
    field(grant, "By role").select_option("viewer")
    field(grant, "Most rows in an export").fill("1")
    button(dialog, "Add column rule").click()
    field(dialog, "Field").fill("amount")
    field(dialog, "Show only the rows where").fill("regoin in user.regions")
    button(dialog, "Publish").click()
    expect(dialog.get_by_role("alert")).to_contain_text("regoin")
    assert_accessible(page)
    field(dialog, "Show only the rows where").fill("region in user.regions")
    field(dialog, "Reason for the change").fill("Tellers only")
    confirm(dialog, "Publish")

    assert stranger.post("/reports/r", {}).status == 404
    assert teller.post("/reports/r", {}).ok().json()["rows"] == [[1, "East"], [2, "East"]]
    assert teller.post("/reports/r/export?format=csv", {}).status == 403
    teller.post("/reports/r/export?format=csv", {"criteria": [criterion("t.id", "eq", 1)]}).ok()
    assert admin.get("/resources/dataset/t/versions").json()["versions"][0]["note"] == "Tellers only"
    inherited = ["Group tellers", "Everyone: up to 1 row", "region in user.regions", "amount"]
    cells = row(page, "Report · r").get_by_role("cell")
    expect(cells).to_contain_text([f"{rule}from {MARKUP}" for rule in inherited])

    button(page, "r").click()
    field(dialog, "Choose who may view it").check()
    field(dialog, "By role").select_option("viewer")
    state = admin.get("/resources/report/r").json()
    relabelled = {"version": state["version"], "document": state["document"] | {"label": "Theirs"}}
    admin.post("/resources/report/r/publish", relabelled).ok()
    button(dialog, "Publish").click()
    expect(dialog.get_by_role("alert")).to_contain_text("is at version")
    button(dialog, "Cancel").click()
    button(row(page, "Report · r"), re.compile(".")).click()
    field(dialog, "Choose who may view it").check()
    field(dialog, "By role").select_option("viewer")
    confirm(dialog, "Publish")
    assert stranger.get("/reports/r").ok().json()["label"] == "Theirs"
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_grants_tell_of_a_closed_dataset_a_setting_and_a_faulty_file(site, page):
    policy = {"rows": "region in user.regions"}
    site.settings(exportByDefault=False)
    site.dataset("t", SALES)
    site.report("r", "t", ["t.id"], access=policy)
    admin = site.start(accelerated=False)
    wait_for(lambda: admin.get("/resources/report/r").json()["version"], "the first version")
    site.report("r", "t", ["t.absent"], access=policy)
    wait_for(lambda: any(each["unsettled"] for each in admin.get("/grants").json()["resources"]), "the edit")
    open_as(page, site, "admin/grants")
    expect(row(page, "Dataset · t")).to_contain_text("Admins onlyby the setting exportByDefault")
    dialog = page.get_by_role("dialog")
    button(page, "t").click()
    expect(dialog).to_contain_text("Editors cannot use this dataset directly now")
    confirm(dialog, "Publish")
    assert admin.get("/resources/dataset/t").json()["version"] == 1
    button(row(page, "Unsettled edit"), "r").click()
    expect(dialog).to_contain_text("An edit of report-r.yaml is faulty")
    expect(button(dialog, "Publish")).to_be_hidden()


def test_tokens_show_once_and_give_what_was_chosen(site, page):
    start_sales(site)
    open_as(page, site, "admin/tokens")
    button(page, "Make token").click()
    dialog = page.get_by_role("dialog")
    field(dialog, "Name").fill("portal")
    add_attribute(dialog, "regions", "West")
    button(dialog, "Make token").click()
    program = site.holder_of(take_secret(page, "Token"))
    assert ids_seen(program) == [3]
    expect(row(page, "portal")).to_contain_text("regions: West")
    assert_accessible(page)
    confirm(act_on(page, "portal", "Revoke"), "Revoke")
    assert program.get("/me").status == 401

    button(page, "Embed tokens").click()
    field(page, "Shows").select_option("report r")
    field(page, "As seen by").select_option("user")
    button(page, "Make token").click()
    expect(page.get_by_role("alert")).to_contain_text("user")
    field(page, "As seen by").select_option("visitor")
    field(page, "Visitor's name").fill("customer-42")
    add_attribute(page, "regions", "East, West")
    button(page, "Add filter").click()
    button(page, "region").click()
    page.get_by_role("checkbox", name=re.compile("^East")).check()
    page.keyboard.press("Escape")
    assert_accessible(page)
    assert_fits_a_phone(page)
    button(page, "Make token").click()
    request = json.loads(field(dialog, "What your server sends to POST /embed-tokens").input_value())
    assert (request["user"], request["attributes"]) == ("customer-42", {"regions": ["East", "West"]})
    link = field(dialog, "Address for a frame").input_value()
    assert ids_seen(site.holder_of(take_secret(page, "Token"))) == [1, 2]
    page.goto(link)
    expect(page.get_by_role("status")).to_have_text("2 rows")


def test_accelerators_and_why_a_query_passed_them_over(site, page):
    postings.define(site, 1000)
    site.settings(limits={"rollups": "1 GB"})
    admin = site.start(accelerated=False)
    open_as(page, site, "admin/accelerators")
    expect(rows(page, "Rollups")).to_contain_text(["Up to date"] * 2)
    expect(page.get_by_role("meter", name="Disk for rollups")).to_have_attribute(
        "aria-valuetext", re.compile("of 1 GB$")
    )
    expect(row(page, "accelerate: false")).to_contain_text("Off")

    admin.answer("/query", query_of("m", ["account"], ["n"], criteria=[criterion("account", "ne", BIG)]))
    postings.add_file(site, 1000, 1010)
    snapshot = rows(page, "Snapshots").filter(has=page.get_by_role("link", name="m", exact=True))
    expect(snapshot.get_by_role("cell").nth(3)).to_have_text("1,010")
    expect(snapshot.get_by_role("cell").last).to_have_text("1")
    assert_accessible(page)
    assert_fits_a_phone(page)

    with page.expect_response("**/queries?slow=true&*"):
        page.get_by_role("link", name="Slow queries").click()
    button(page, "All").click()
    button(page, "Query · m").click()
    dialog = page.get_by_role("dialog")
    expect(field(dialog, "Request")).to_contain_text(str(BIG))
    with page.expect_request("**/query/explain") as asked:
        button(dialog, "Run again and explain").click()
    assert asked.value.post_data_json["criteria"][0]["values"] == [BIG]
    expect(dialog.get_by_role("group", name="Step 1")).to_contain_text(
        re.compile("Snapshot.*Could not use.*account")
    )
    assert_accessible(page)
    page.keyboard.press("Escape")
    field(page, "User").fill("nobody")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    assert_fits_a_phone(page)


def test_a_report_and_a_dashboard_are_explained_and_a_failure_is_named(site, page):
    site.dataset("t", SALES)
    site.report("r", "t", ["t.id"])
    site.model("m", "t", ["t.region"], {"n": "count(*)"})
    site.dashboard("d", "m", [{"dimensions": ["region"], "measures": ["n"]}])
    admin = site.start(accelerated=False)
    assert [admin.post(path, {}).status for path in ("/reports/r", "/dashboards/d")] == [200, 200]
    assert admin.post("/reports/gone", {}).status == 404
    open_as(page, site, "admin/queries")
    button(page, "All").click()
    expect(row(page, "gone")).to_contain_text("Not found")
    for asked, subject in (("Report · r", "r"), ("Dashboard · d", "m")):
        button(page, asked).click()
        button(page, "Run again and explain").click()
        expect(page.get_by_role("group", name="Step 1")).to_contain_text(f"Step 1 · {subject}")
        page.keyboard.press("Escape")


def test_searching_and_paging_the_audit_log(site, new_page):
    zone = "Pacific/Kiritimati"
    admin = start_sales(site, timeZone=zone)
    for number in range(60):
        assert admin.post("/units", {"units": [{"id": f"u{number}"}]}).status == 201
    admin.post("/reports/r/export?format=csv", {"criteria": [criterion("t.region", "ne", MARKUP)]}).ok()
    (export,) = wait_for(lambda: audited(admin, "export"), "the export's event")
    local = datetime.fromisoformat(export["time"]).astimezone(ZoneInfo(zone))

    page = new_page(timezone_id="Pacific/Pago_Pago")
    open_as(page, site, "admin/audit")
    field(page, "Action").select_option("add-unit")
    events = rows(page, "Audit log")
    expect(events.first).to_contain_text("u59")
    button(page, "Next page").click()
    expect(events).to_have_count(10)
    page.reload()
    expect(events.first).to_contain_text("u9")
    expect(button(page, "Next page")).to_be_disabled()
    button(page, "Previous page").click()
    expect(events).to_have_count(50)

    button(page, "Clear").click()
    field(page, "User").fill("root")
    field(page, "Subject").fill("report r")
    field(page, "From").fill(f"{local:%Y-%m-%d}")
    expect(events).to_have_text([re.compile(f"Exported.*{local:%Y-%m-%d %H:%M:%S}.*4$")])
    button(page, "Exported").click()
    expect(field(page.get_by_role("dialog"), "Request")).to_contain_text(json.dumps(MARKUP))
    assert_accessible(page)
    page.keyboard.press("Escape")
    assert_fits_a_phone(page)
    field(page, "From").fill("2999-01-01")
    expect(page.get_by_text("No events match")).to_be_visible()

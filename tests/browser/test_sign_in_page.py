"""Signing in, and the frame around every page."""

from playwright.sync_api import expect

from bench.driver import run
from tests.support.people import PASSWORD, add_user, start_sales
from tests.support.ui import assert_accessible, assert_fits_a_phone, open_as


def choose_password(page, password=PASSWORD, again=None, action="Save and sign in"):
    page.get_by_label("New password").fill(password)
    page.get_by_label("The same again").fill(again or password)
    page.locator("form").get_by_role("button", name=action).click()


def sign_in(page, name, password):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_role("button", name="Sign in", exact=True).click()


def open_account(page, name):
    page.get_by_role("button", name="Account and preferences").click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def test_the_first_admin_and_a_user_choose_passwords_and_sign_in_and_out(site, page):
    admin = start_sales(site)
    page.goto(run("user", site.folder, "--url", site.server.url).strip())
    page.get_by_label("Your name").fill("boss")
    choose_password(page, again="something else entirely")
    expect(page.get_by_text("The two passwords differ.")).to_be_visible()
    assert "rkl_" not in page.url
    choose_password(page)
    open_account(page, "boss")

    page.get_by_role("button", name="Sign out").click()
    sign_in(page, "boss", "not the password")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    expect(page.get_by_role("link", name="Use single sign-on")).to_be_hidden()
    assert_accessible(page)
    sign_in(page, "boss", PASSWORD)
    open_account(page, "boss")

    add_user(admin, "ann", password=None, attributes={"regions": "East"})
    page.goto(site.server.url + admin.post("/users/ann/link", {}).json()["path"])
    choose_password(page)
    open_account(page, "ann")
    expect(page.get_by_role("link", name="Admin")).to_be_hidden()


def test_a_user_changes_their_password_and_a_wrong_one_does_not_sign_them_out(site, page):
    add_user(start_sales(site), "ann")
    page.goto(site.server.url)
    sign_in(page, "ann", PASSWORD)
    open_account(page, "ann")
    page.get_by_role("button", name="Change password").click()
    page.get_by_label("Current password").fill("not the password")
    choose_password(page, "another long password", action="Change password")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("wrong")
    page.get_by_label("Current password").fill(PASSWORD)
    choose_password(page, "another long password", action="Change password")
    expect(page.get_by_text("Your password has been changed.")).to_be_visible()


def test_a_link_on_another_site_signs_in_only_after_asking(site, page):
    start_sales(site)
    token = site.token("viewer", ["regions=West"], user="<b>bob</b>")
    page.set_content(f'<a href="{site.server.url}/signin?token={token}">Reports</a>')
    page.get_by_role("link").click()
    expect(page.get_by_role("heading")).to_have_text("Sign in as <b>bob</b> (Viewer)?")
    assert page.context.cookies() == []
    page.get_by_role("button", name="Continue").click()
    open_account(page, "<b>bob</b>")


def test_language_and_theme_are_remembered_and_closed_pages_say_so(site, new_page):
    site.settings(basePath="/bi")
    site.listing({"id": [1]})
    site.start()
    page = new_page(locale="zh-CN")
    page.goto(f"{site.server.url}/bi/signin?token={site.token('viewer')}#/admin/users")
    expect(page.get_by_text("您的角色无权打开此页面")).to_be_visible()
    page.get_by_role("button", name="账户与偏好").click()
    assert_accessible(page)
    page.get_by_label("主题").select_option("dark")
    page.get_by_label("语言").select_option("en")
    page.reload()
    expect(page.get_by_text("Your role does not open this page")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert_fits_a_phone(page)


def test_an_ended_session_asks_for_a_sign_in_and_keeps_the_place(site, page):
    admin = start_sales(site)
    add_user(admin, "ann")
    open_as(page, site, "nowhere", user="bob")
    expect(page.get_by_text("There is no such page")).to_be_visible()
    run("token", site.folder, "--revoke-user", "bob")
    page.reload()
    sign_in(page, "ann", PASSWORD)
    expect(page.get_by_text("There is no such page")).to_be_visible()


def test_no_tab_keeps_a_users_rows_once_the_session_is_anothers_or_ended(site, page):
    site.listing({"region": ["East", "West"]}, access={"rows": "region in user.regions"})
    site.start(accelerated=False)
    open_as(page, site, "reports/r", role="viewer", attributes=["regions=East"], user="ann")
    expect(page.get_by_role("gridcell")).to_have_text(["East"])
    other = page.context.new_page()
    open_as(other, site, role="viewer", attributes=["regions=West"], user="bob")
    expect(page.get_by_role("gridcell")).to_have_text(["West"])
    open_account(other, "bob")
    other.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password", exact=True)).to_be_visible()

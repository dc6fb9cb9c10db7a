import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.models import Confirmation
from tests import workspace
from tests.accounts.provider import running_provider
from tests.accounts.test_codes import code_for
from tests.browser.desk import Desk, the_decision


def test_a_link_signs_in_once_and_leads_to_the_first_claim(window, claims, reviewer):
    link = urlsplit(issue_link(actor=OPERATOR, person=reviewer.actor)).path
    desk = Desk(window.new_page())
    desk.page.goto(link)
    desk.expect_claim(claims[0])
    desk.settle().press("a")
    assert the_decision().reviewer == reviewer.actor

    window.clear_cookies()
    desk.page.goto(link)
    expect(desk.page.get_by_text("This link has been used")).to_be_visible()


def test_single_sign_on_and_signing_in_again_pass_the_csp(window, live_server, settings):
    settings.PUBLIC_URL = live_server.url
    page = window.new_page()

    def sign_in_at_the_provider():
        page.get_by_role("link", name="Continue with single sign-on").click()
        page.get_by_placeholder("sub").fill("u1")
        page.get_by_role("button", name="Authorize").click()

    with running_provider() as provider:
        provider.know("u1", "ada", "leads")
        page.goto("/account/")
        sign_in_at_the_provider()
        expect(page.get_by_role("heading", name="ada")).to_be_visible()
        page.goto("/account/confirm/?next=/account/")
        sign_in_at_the_provider()
        expect(page.get_by_role("heading", name="ada")).to_be_visible()
    assert Confirmation.objects.get().method == "single sign-on"


def test_an_admin_invites_someone_who_must_then_set_up_an_app(window):
    admin = workspace.person("the admin", "admin").actor
    page = window.new_page()
    page.goto(urlsplit(issue_link(actor=OPERATOR, person=admin)).path)
    page.goto("/admin/")
    page.get_by_label("Name", exact=True).fill("Ada")
    page.get_by_label("Librarian: manages").check()
    page.get_by_role("button", name="Make their link").click()
    link = urlsplit(page.locator(".secret").inner_text()).path
    page.get_by_role("link", name="Sign-in").click()
    page.get_by_role("button", name="Require codes").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    page.goto(link)
    expect(page.get_by_role("img", name="QR code").locator("svg")).to_be_visible()
    page.get_by_label("The code that").fill(code_for(page.locator(".secret").inner_text()))
    page.get_by_role("button", name="Turn on codes").click()
    page.get_by_role("link", name="I have stored them").click()
    page.get_by_label("New password", exact=True).fill("another invented phrase")
    page.get_by_label("New password confirmation").fill("another invented phrase")
    page.get_by_role("button", name="Save password").click()
    expect(page).to_have_url(re.compile("/library/$"))

from django.conf import settings
from playwright.sync_api import expect

from tests.workspace import FARE_RULE


def test_a_lead_turns_asking_on_and_reads_a_quotation(window, live_server, travel, lead):
    name = settings.SESSION_COOKIE_NAME
    window.add_cookies(
        [{"name": name, "value": lead.pages.cookies[name].value, "url": live_server.url}]
    )
    page = window.new_page()
    page.goto("/ask/")
    page.get_by_label("At once, marked as not reviewed").check()
    page.get_by_role("button", name="Turn on asking").click()
    page.get_by_label("Your question").fill("Do I need approval for an economy flight?")

    # Held back once, to see the page as it is while a model works.
    page.evaluate("addEventListener('submit', (event) => event.preventDefault(), {once: true})")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("button", name="Ask")).to_be_disabled()
    expect(page.get_by_text("Finding passages…")).to_be_visible()
    page.evaluate("document.querySelector('#ask').submit()")

    expect(page.locator(".statement")).to_contain_text(FARE_RULE)
    page.get_by_role("link", name="See what was found").click()
    expect(page.get_by_text("a record of the search")).to_be_visible()

from django.conf import settings
from playwright.sync_api import expect

from tests.answers.helpers import first, in_days
from tests.workspace import claim


def test_a_lead_narrows_the_figures_and_opens_a_claim_behind_one(
    window, live_server, helpdesk, lead
):
    lead.decide(first(helpdesk.submit(model="small", answered_at=in_days(-20))))
    lead.reject(first(helpdesk.submit(claim("Fly as you like."), model="large")))
    name = settings.SESSION_COOKIE_NAME
    window.add_cookies(
        [{"name": name, "value": lead.pages.cookies[name].value, "url": live_server.url}]
    )
    page = window.new_page()
    page.goto("/insights/")
    expect(page.locator(".chart")).to_contain_text("Model large")
    page.get_by_text("As a table").click()
    expect(page.get_by_role("cell", name="Model large")).to_be_visible()

    page.get_by_label("All models").select_option("large")
    page.wait_for_url("**/insights/?model=large")
    page.get_by_role("link", name="Omits a condition").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Claims at their first review: 1")
    page.get_by_role("link", name="Fly as you like.").click()
    expect(page.get_by_text("Only below $500.").first).to_be_visible()

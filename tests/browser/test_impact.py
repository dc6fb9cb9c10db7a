import pytest
from django.conf import settings
from playwright.sync_api import expect

from reviewer.jobs import outbox
from reviewer.library.links import passage_path
from tests.review.impacts import BOTH, FARES, LOWER_FARE, RECEIPTS, address, approved, stage
from tests.workspace import RECEIPT_RULE, document


@pytest.fixture
def page(window, live_server, lead):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": lead.pages.cookies[name].value, "url": live_server.url}
    window.add_cookies([cookie])
    return window.new_page()


def test_a_lead_previews_publishes_retires_and_reviews(page, helpdesk, reviewer, lead):
    fares, receipts = (approved(helpdesk, reviewer, each) for each in (FARES, RECEIPTS))
    stage(lead, BOTH)
    page.goto("/library/add/")
    page.get_by_role("link", name="Preview the changes").click()
    expect(page.locator("#approvals")).to_contain_text("would be undone 2")
    expect(page.locator("ins").first).to_contain_text("$300")

    page.get_by_role("link", name="Back to publish").click()
    page.get_by_role("button", name="Publish all").click()
    page.get_by_role("link", name="Changes and their impact").click()
    expect(page.get_by_text("The file is being read")).to_be_visible()
    outbox.run_due()
    expect(page.locator("#waiting-claims .big")).to_have_text("2")

    ticked = page.get_by_role("button", name="Retire the ticked answers")
    expect(ticked).to_be_hidden()
    page.get_by_role("checkbox", name=FARES["text"]).check()
    ticked.click()
    page.get_by_role("button", name="Retire 1 answer").click()
    expect(page.locator("#waiting-claims .big")).to_have_text("1")
    assert helpdesk.answer(fares)["status"] == "retired"

    page.get_by_role("link", name="Review these").click()
    expect(page.locator(f'[data-claim-id="{receipts["claims"][0]["id"]}"]').first).to_be_visible()


def test_an_old_link_leads_to_the_change_and_to_other_comparisons(page, travel):
    document("travel", LOWER_FARE)
    document("travel", BOTH)
    start = travel.content.text.index(RECEIPT_RULE)
    page.goto(passage_path(travel, start, start + len(RECEIPT_RULE)))

    expect(page.locator(".fate")).to_contain_text("Passage edited in version 3")
    page.get_by_role("link", name="See the change", exact=True).click()
    expect(page.locator("del")).to_have_text("30")

    page.goto(address(3))
    page.get_by_label("Compared with").select_option("1")
    expect(page.locator("#changes .big")).to_have_text("2")

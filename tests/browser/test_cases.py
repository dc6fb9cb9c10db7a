from django.conf import settings
from playwright.sync_api import expect

from tests.answers.helpers import exported
from tests.workspace import RECEIPT_RULE, claim


def test_a_lead_tags_cases_together_and_gives_one_other_evidence(
    helpdesk, lead, window, live_server
):
    texts = ["Fly freely.", "fly freely", "Receipts can wait.", "Take the train."]
    for each in helpdesk.submit(*map(claim, texts))["claims"]:
        lead.reject(each)
    name = settings.SESSION_COOKIE_NAME
    session = lead.pages.cookies[name].value
    window.add_cookies([{"name": name, "value": session, "url": live_server.url}])
    page = window.new_page()
    page.goto("/cases/")
    expect(page.get_by_text("4 cases")).to_be_visible()
    expect(page.get_by_role("button", name="Add tag")).to_be_hidden()

    page.get_by_label("Select: Receipts").click()
    page.get_by_label("Select: fly").click(modifiers=["Shift"])
    expect(page.get_by_text("2 selected")).to_be_visible()
    page.get_by_label("Tags, separated").fill("Travel")
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 cases tagged")).to_be_visible()

    page.locator(".case", has_text="Receipts can wait.").get_by_role("link").first.click()
    page.get_by_label("What should it say?").fill("Send them within 30 days.")
    page.get_by_role("button", name="Choose other evidence").click()
    page.get_by_label("Search the library").fill("receipts submitted")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Show in document").first).to_be_visible()
    page.get_by_role("checkbox", name=RECEIPT_RULE).check()
    page.get_by_role("button", name="Use the ticked sentences").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("region", name="History")).to_contain_text("lead rewrote")

    *_, edited = exported(lead, tag="travel")
    assert edited["correction"] == "Send them within 30 days."
    assert [each["quote"] for each in edited["evidence"]] == [RECEIPT_RULE]

import pytest
from playwright.sync_api import expect

from reviewer.answers.models import Citation
from tests import workspace
from tests.browser.desk import in_view, the_decision
from tests.workspace import RECEIPT_RULE, claim, uncited

CLAIM = "Receipts must be submitted within 30 days of the trip."


def test_a_digit_attaches_a_passage_of_the_named_document(observed, open_desk):
    workspace.document("memo", CLAIM)
    observed.submit(claim(CLAIM, {"document": "travel"}))
    desk = open_desk()
    assert in_view(desk.page.locator("#likely-1"))
    expect(desk.page.locator(".likely p")).to_contain_text([RECEIPT_RULE, CLAIM])
    desk.press("a")
    desk.expect_not_saved("evidence")

    desk.press("1")
    expect(desk.marks).to_have_text(RECEIPT_RULE)
    desk.settle().press("a")
    desk.expect_saved()
    assert Citation.objects.get(decision_id=the_decision().id).quote == RECEIPT_RULE


@pytest.mark.parametrize("sent", [uncited(CLAIM), claim(CLAIM, {"url": "https://example.com/a"})])
def test_a_click_attaches_a_suggestion_and_it_can_be_taken_back(observed, open_desk, sent):
    workspace.document("secret", CLAIM, groups=["board"])
    observed.submit(sent)
    desk = open_desk()
    desk.page.locator(".likely [data-key]").first.click()
    expect(desk.marks).to_have_text(RECEIPT_RULE)
    desk.settle().click("use the assistant's")
    expect(desk.page.locator(".likely [data-key]").first).to_be_visible()
    assert not Citation.objects.exclude(decision_id=None).exists()


def test_a_claim_with_a_passage_gets_no_suggestions(desk):
    expect(desk.marks).to_have_count(1)
    expect(desk.page.locator(".likely")).to_have_count(0)

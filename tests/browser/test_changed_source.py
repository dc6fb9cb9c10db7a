from playwright.sync_api import expect

from tests import workspace
from tests.answers.helpers import REVISED, citation_of, exported, first
from tests.browser.desk import decided, in_view
from tests.workspace import FARE_RULE, claim


def test_a_reviewer_reads_a_change_three_ways_and_confirms_the_claim(helpdesk, reviewer, open_desk):
    answer = helpdesk.submit(claim("Flights below $500 need no approval."))
    reviewer.decide(first(answer))
    workspace.document("travel", REVISED)
    desk = open_desk()
    shown = desk.page.locator("mark:visible")
    assert in_view(desk.page.locator("mark ins"))
    assert desk.page.locator(".exhibit .head").bounding_box()["height"] < 90  # Two rows.
    desk.press("v")
    expect(shown).to_have_text(FARE_RULE)
    desk.press("v")
    expect(shown).to_have_text(FARE_RULE.replace("$500", "$300"))
    expect(desk.button("Still holds")).to_be_visible()
    desk.press("a")
    desk.expect_saved()
    assert citation_of(helpdesk.answer(answer))["version"] == 2


def test_a_decline_is_answered_by_keyboard(travel, reviewer, lead, open_desk):
    cautious = workspace.assistant("cautious", sample_percent=100)
    cautious.send(question="May economy flights be booked without approval?")
    desk = open_desk()
    desk.page.get_by_role("link", name="Check 1 declined answer").click()
    desk.page.wait_for_url("**/?lane=declined")
    desk.press("r")
    expect(desk.option(FARE_RULE)).to_be_attached()
    desk.press("ArrowDown", "Enter")
    desk.type("Yes, below $500.")
    desk.press("Enter")
    desk.expect_saved()
    assert decided() == [(0, "reject")]
    assert exported(lead)[0]["evidence"][0]["quote"] == FARE_RULE

from playwright.sync_api import expect

from tests import workspace
from tests.approval.pages import PASSWORD, give_password
from tests.browser.desk import Desk


def test_a_high_risk_answer_goes_through_disagreement_and_a_ruling_to_a_signature(
    helpdesk, open_desk, reviewer, teammate, lead
):
    answer, signer = helpdesk.submit(risk="high"), workspace.person("signer", "lead")
    give_password(signer)
    open_desk(reviewer).press("a")

    desk = open_desk(teammate)
    expect(desk.page.get_by_text("reviewer accepted")).to_have_count(0)
    desk.press("r", "1")
    desk.correction.fill("Only economy flights below $500 need no approval.")
    desk.press("Control+Enter")
    desk.expect_saved()

    page = open_desk(lead).page
    page.get_by_role("link", name="Queue", exact=True).click()
    page.get_by_role("link", name="Disagreements 1").click()
    page.get_by_role("link", name="Review these").click()
    expect(page.get_by_text("Only economy flights below $500")).to_be_visible()
    page.wait_for_load_state()  # The keys need its scripts.
    desk = Desk(page).settle()
    desk.press("a")
    desk.expect_saved()
    page.goto(f"/answers/{answer['id']}/")
    expect(
        page.get_by_text("You decided one of its claims. It can be signed by signer.")
    ).to_be_visible()
    expect(page.get_by_role("link", name="Read and sign")).to_have_count(0)

    page = open_desk(signer).page
    page.get_by_role("link", name="Queue", exact=True).click()
    page.get_by_role("link", name="Awaiting sign-off 1").click()
    page.get_by_role("link", name="Read and sign").click()
    expect(page.get_by_text("Overruled")).to_be_visible()
    page.get_by_role("button", name="Sign in again to sign").click()
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Confirm").click()
    assert not helpdesk.answer(answer)["releasable"]
    page.get_by_role("button", name="Sign as signer").click()
    expect(page.get_by_text("Signed by signer")).to_be_visible()
    assert helpdesk.answer(answer)["releasable"]

from django.conf import settings
from playwright.sync_api import expect

from tests import workspace
from tests.browser.desk import Desk
from tests.intake.corrections import CORRECTION, RECEIPTS, rejected_answer

TYPED = "Economy flights below $500 need no approval, except for client travel."
EXCEPTION = "This does not apply to client travel."


def test_a_rejected_answer_is_corrected_released_and_read(
    helpdesk, reviewer, open_desk, window, live_server
):
    answer = rejected_answer(helpdesk, reviewer, requester={"id": "ana"})
    page = open_desk().page
    page.goto(f"/answers/{answer['id']}/correct/")
    first = page.get_by_role("region", name="Claim 1")
    expect(first.get_by_role("textbox")).to_have_value(CORRECTION)

    first.get_by_role("textbox").fill(TYPED)
    first.get_by_role("button", name="Choose other evidence").click()
    page.get_by_role("checkbox", name=workspace.FARE_RULE).check()
    page.get_by_label("Search the library").fill("client travel")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Show in document").first).to_be_visible()
    page.get_by_role("checkbox", name=EXCEPTION).check()
    page.get_by_role("button", name="Use the ticked sentences").click()
    expect(first.locator("blockquote")).to_have_text(f"{workspace.FARE_RULE} {EXCEPTION}")
    first.get_by_role("button", name="Move down").click()
    expect(first.get_by_role("textbox")).to_have_value(RECEIPTS)
    page.get_by_label("What remains unknown").fill("Rail is not covered.")
    page.get_by_role("button", name="Issue corrected answer").click()

    desk = Desk(page).settle()
    expect(desk.claim).to_contain_text(TYPED)
    page.wait_for_load_state()
    desk.press("a")
    desk.expect_saved()
    corrected = helpdesk.answer({"id": helpdesk.answer(answer)["replaced_by"]})
    assert corrected["released_text"] == f"{RECEIPTS} {TYPED}"

    name, reader = settings.SESSION_COOKIE_NAME, workspace.person("Ana", "reader", groups=())
    session = reader.pages.cookies[name].value
    window.add_cookies([{"name": name, "value": session, "url": live_server.url}])
    page.goto(f"/answers/{answer['id']}/read/")
    page.get_by_role("link", name="Read the corrected answer").click()
    expect(page.get_by_role("main")).to_contain_text("Rail is not covered.")
    page.get_by_role("region", name="Statement 1").get_by_role("link").click()
    expect(page.locator("mark")).to_have_text(workspace.RECEIPT_RULE)

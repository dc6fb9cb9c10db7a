from playwright.sync_api import expect

from reviewer.answers.models import Citation
from tests import workspace
from tests.browser.desk import decided, in_view, the_decision
from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, uncited

EXCEPTION = "This does not apply to client travel."


def attached():
    quotes = Citation.objects.filter(decision_id=the_decision().id).order_by("start")
    return list(quotes.values_list("quote", flat=True))


def test_sentences_of_the_open_document_are_chosen_by_keyboard(desk):
    desk.press("/", "ArrowDown")
    expect(desk.option(FARE_RULE)).to_be_focused()
    desk.press("Space", "ArrowDown", "Space", "ArrowDown", "Enter")
    expect(desk.marks).to_have_text([f"{FARE_RULE} {EXCEPTION}"])
    assert in_view(desk.marks)
    assert decided() == []
    desk.press("a")
    assert attached() == [f"{FARE_RULE} {EXCEPTION}"]


def test_an_uncited_claim_is_accepted_only_with_evidence_found_by_search(observed, open_desk):
    payout = "Unused days are paid out in January."
    workspace.document("leave", f"# Leave\n\nAsk early. {payout}\n")
    observed.submit(uncited("Leftover holiday becomes money."))
    desk = open_desk()
    desk.press("a")
    desk.expect_not_saved("attach evidence")

    desk.type("/unused days january\n")
    expect(desk.option(payout)).to_be_focused()
    desk.press("Enter", "a")
    assert decided() == [(1, "accept")]
    assert attached() == [payout]


def test_keys_ahead_of_a_slow_search_never_tick_what_was_listed_before(desk):
    desk.press("/")
    expect(desk.option(FARE_RULE)).to_be_attached()
    with desk.slow("**/options/?q=receipts*"):
        desk.type("receipts submitted")
        desk.press("ArrowDown", "Enter")
        assert desk.search.is_visible()
    expect(desk.option(RECEIPT_RULE)).to_be_focused()
    desk.press("Enter", "a")
    assert attached() == [RECEIPT_RULE]


def test_a_sentence_outside_the_library_is_chosen_by_keyboard(helpdesk, open_desk):
    rule = "Rail 🚆 is booked  by the office."
    source = {"id": "1", "title": "Wiki", "text": f"Welcome 👋 aboard.\r\n{rule} Ask them."}
    helpdesk.submit(claim("The office books trains.", {"source": "1"}), sources=[source])
    desk = open_desk()
    desk.press("/", "ArrowDown")
    expect(desk.option("Welcome")).to_be_focused()
    desk.press("ArrowDown", "Enter")
    assert desk.marks.all_text_contents() == [rule]
    desk.press("a")
    assert attached() == [rule]


def test_the_reason_wrong_citation_asks_for_the_right_evidence(desk):
    desk.type("r4photograph\n")
    expect(desk.option("A photograph is enough.")).to_be_focused()
    desk.press("Enter")
    assert decided() == []
    desk.press("Enter")
    assert the_decision().reason == "wrong_citation"
    assert attached() == ["A photograph is enough."]


def test_a_rejection_with_evidence_and_failing_words_is_made_by_mouse(desk):
    desk.click("✕ Reject")
    desk.page.get_by_text("Omits a condition").click()
    words = desk.page.locator("#claim-text")  # From inside the first word to inside the second.
    words.drag_to(words, source_position={"x": 14, "y": 12}, target_position={"x": 52, "y": 12})
    desk.click("change")
    desk.page.locator("#options").get_by_text(EXCEPTION).click()
    desk.search.fill("receipts submitted")
    expect(desk.option(FARE_RULE)).to_have_count(0)
    desk.button("Show in document").first.click()
    expect(desk.option(EXCEPTION)).to_be_checked()
    desk.page.locator("#options").get_by_text(RECEIPT_RULE).click()
    desk.click("Done")
    expect(desk.marks).to_have_text([EXCEPTION, RECEIPT_RULE])

    desk.correction.fill("Not for client travel.")
    desk.click("Reject and add")
    assert the_decision().failing_words == "Any flight"
    assert attached() == [EXCEPTION, RECEIPT_RULE]


def test_the_correction_can_be_typed_while_evidence_is_being_chosen(desk):
    desk.press("r", "4")
    desk.page.locator("#options").get_by_text(EXCEPTION).click()
    desk.correction.select_text()
    desk.type("Staff and/or clients.\n")
    assert the_decision().correction == "Staff and/or clients."
    assert attached() == [EXCEPTION]


def test_the_assistants_evidence_can_be_taken_back(desk):
    desk.press("/")
    desk.page.locator("#options").get_by_text(EXCEPTION).click()
    desk.press("Escape")
    expect(desk.marks).to_have_text([EXCEPTION])
    desk.click("use the assistant's")
    expect(desk.marks).to_have_text([FARE_RULE])
    desk.press("a")
    assert attached() == []


def test_no_key_accepts_chosen_evidence_that_has_not_been_shown(desk):
    desk.press("/")
    desk.page.locator("#options").get_by_text(EXCEPTION).click()
    desk.page.route("**/evidence/*", lambda route: route.abort(), times=1)
    desk.press("Escape")
    expect(desk.status).to_contain_text("Failed")
    expect(desk.search).to_be_focused()

    with desk.slow("**/evidence/*"):
        desk.page.keyboard.press("Escape")
        desk.page.keyboard.press("a")
    expect(desk.marks).to_have_text([EXCEPTION])
    expect(desk.status).not_to_contain_text("Failed")
    assert decided() == []


def test_a_failed_search_says_so_until_one_succeeds(desk):
    desk.page.route("**/options/*", lambda route: route.abort(), times=1)
    desk.press("/")
    expect(desk.status).to_contain_text("Failed")
    desk.press("Enter")
    expect(desk.option(FARE_RULE)).to_be_focused()
    expect(desk.status).not_to_contain_text("Failed")

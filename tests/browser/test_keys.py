import pytest
from playwright.sync_api import expect

from tests.browser.desk import decided, the_decision
from tests.workspace import FARE_RULE, RECEIPT_RULE

EVERY_SHORTCUT = "a r n e s u / ? 1 4"


def test_one_key_decides_and_brings_the_next_claim_until_none_is_left(desk, claims):
    expect(desk.marks).to_have_text([FARE_RULE])
    desk.press("a")
    desk.expect_saved()
    desk.expect_claim(claims[1])
    expect(desk.marks).to_have_text([RECEIPT_RULE])
    expect(desk.page.locator("#waiting")).to_have_text("2")

    desk.press("n", "A", "a", "r", "/", "ArrowDown")
    expect(desk.page.get_by_role("heading")).to_have_text("Nothing is waiting for you")
    assert decided() == [(1, "accept"), (2, "not_a_claim"), (3, "accept")]


def test_a_counts_in_the_first_frame_after_a_claim_is_painted(desk):
    desk.page.evaluate("""() => document.addEventListener("htmx:afterSwap", () =>
        requestAnimationFrame(() => requestAnimationFrame(() =>
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "a", bubbles: true})))),
        {once: true})""")
    desk.page.keyboard.press("a")
    expect(desk.status).to_contain_text("2 decided today")
    assert decided() == [(1, "accept"), (2, "accept")]


def test_a_rejection_typed_in_one_burst_arrives_whole(desk, claims):
    desk.type(f"r2Only below $500: {EVERY_SHORTCUT}\n")
    desk.expect_saved()
    desk.expect_claim(claims[1])
    assert decided() == [(1, "reject")]
    assert the_decision().reason == "contradicted"
    assert the_decision().correction == f"Only below $500: {EVERY_SHORTCUT}"


def test_the_correction_starts_as_the_claim_and_must_be_changed(desk, claims):
    desk.press("r", "Enter")
    desk.expect_not_saved("Choose a reason")
    desk.press("1", "Enter")
    desk.expect_not_saved("Write what the claim should say")
    assert decided() == []

    desk.press("End", "Shift+Enter")
    desk.type("If it is below $500.\n")
    assert the_decision().correction == f"{claims[0]['text']}\nIf it is below $500."


def test_a_rejection_can_say_that_the_sources_do_not_answer(desk):
    desk.press("r", "3", "Tab", "Space", "Enter")
    decision = the_decision()
    assert (decision.reason, decision.unanswerable) == ("not_in_source", True)
    assert decision.correction == ""


def test_shortcuts_typed_in_a_note_are_only_text(desk):
    desk.type(f"e{EVERY_SHORTCUT}")
    expect(desk.note).to_have_value(EVERY_SHORTCUT)
    assert decided() == []
    desk.press("Enter")
    assert decided() == [(1, "escalate")]
    assert the_decision().note == EVERY_SHORTCUT


def test_escape_keeps_the_typing_and_r_asks_for_the_reason_again(desk):
    desk.type("r1Only below $500.")
    desk.press("Escape")
    expect(desk.correction).to_be_hidden()
    desk.type("r2\n")
    decision = the_decision()
    assert (decision.reason, decision.correction) == ("contradicted", "Only below $500.")


def test_u_undoes_one_decision_after_another(desk, claims):
    desk.press("a", "a", "u")
    expect(desk.status).to_contain_text("Undone")
    desk.expect_claim(claims[1])
    assert decided() == [(1, "accept")]
    desk.press("u")
    desk.expect_claim(claims[0])
    desk.press("n")
    assert decided() == [(1, "not_a_claim")]


def test_skipped_claims_stay_undecided_and_can_be_called_back(desk, claims):
    desk.press("s")
    desk.expect_claim(claims[1])
    desk.press("s", "s")
    desk.click("Review the 3 claims you skipped")
    desk.expect_claim(claims[0])
    assert decided() == []


def test_no_key_decides_while_the_shortcuts_are_shown(desk):
    desk.press("?", "a")
    expect(desk.page.get_by_role("dialog", name="Shortcuts")).to_be_visible()
    assert decided() == []
    desk.press("Escape", "a")
    assert decided() == [(1, "accept")]


def test_the_browsers_own_shortcuts_decide_nothing(desk):
    desk.press("Control+a", "Meta+a", "Alt+a")
    assert decided() == []


def test_a_held_key_decides_once(desk, claims):
    desk.hold("a")
    desk.expect_claim(claims[1])
    desk.type("r1Within 30 days.")
    desk.hold("Enter")
    desk.expect_claim(claims[2])
    assert decided() == [(1, "accept"), (2, "reject")]


def test_a_held_shortcut_does_not_type_into_the_field_it_opens(desk, claims):
    desk.hold("e")
    assert desk.note.input_value() == ""
    desk.hold("e")
    assert desk.note.input_value() == "eeee"
    desk.press("Escape", "r")
    desk.hold("1")
    assert desk.correction.input_value() == claims[0]["text"]


def test_keys_pressed_while_the_reply_is_slow_are_dropped(desk, claims):
    with desk.slow("**/decide/"):
        desk.page.keyboard.type("aansr")
        expect(desk.status).to_contain_text("Saving…")
    desk.expect_claim(claims[1])
    expect(desk.correction).to_be_hidden()
    assert decided() == [(1, "accept")]


@pytest.mark.parametrize("name", ["Accept", "Skip"])
def test_the_second_click_of_a_double_click_misses_the_next_claim(desk, claims, name):
    for count in (1, 2):
        desk.button(name).hover()  # The worst case: the next claim's button is in the same place.
        desk.page.mouse.down(click_count=count)
        desk.page.mouse.up(click_count=count)
        desk.settle()
    desk.expect_claim(claims[1])
    assert decided() == ([(1, "accept")] if name == "Accept" else [])


def test_a_double_click_on_reject_chooses_no_reason(desk):
    desk.button("✕ Reject").dblclick(position={"x": 20, "y": 12})
    expect(desk.correction).to_be_visible()
    assert desk.page.get_by_role("radio", checked=True).count() == 0
    desk.page.get_by_text("Omits a condition").click()
    expect(desk.correction).to_be_focused()


def test_the_count_of_waiting_claims_follows_a_decision(desk):
    expect(desk.page.locator("#waiting")).to_have_text("3")
    desk.press("a")
    expect(desk.page.locator("#waiting")).to_have_text("2")


def test_words_typed_with_no_field_open_decide_nothing(desk):
    desk.press(*"the annual allowance")
    assert decided() == []


def test_a_correction_typed_without_a_reason_is_kept_whole(desk):
    desk.press("r")
    desk.type("Report within 1 hour")
    desk.press("Enter")
    desk.expect_not_saved("Choose a reason")
    desk.press("2", "Enter")
    assert (the_decision().reason, the_decision().correction) == (
        "contradicted",
        "Report within 1 hour",
    )


def test_typing_replaces_the_correction_that_an_undo_brought_back(desk, claims):
    desk.press("r", "1")
    desk.type("First try.")
    desk.press("Enter", "u", "r", "2")
    desk.type("Second try.")
    expect(desk.correction).to_have_value("Second try.")


def test_undo_keeps_the_correction_and_takes_back_a_skip(desk, claims):
    desk.press("r", "1")
    desk.type("Only below $500")
    desk.press("Enter", "u")
    expect(desk.correction).to_have_value("Only below $500")
    desk.press("a", "s", "u")
    desk.expect_claim(claims[1])
    assert decided() == [(1, "accept")]

from datetime import timedelta
from unittest.mock import Mock

from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from reviewer.review import leases
from reviewer.review.models import Slot
from tests import workspace
from tests.browser.desk import decided, in_view, the_decision


def test_a_lost_reply_is_not_called_saved_and_the_retry_counts_once(desk, claims):
    desk.lose_next_reply("**/decide/")
    desk.type("r1Only below $500.\n")
    desk.expect_not_saved("Send it again")
    desk.expect_claim(claims[0])

    desk.press("Enter")
    desk.expect_saved()
    desk.expect_claim(claims[1])
    assert the_decision().correction == "Only below $500."


def test_after_a_lost_reply_u_does_not_undo_the_decision_before_it(desk):
    desk.press("a")
    desk.lose_next_reply("**/decide/")
    desk.press("a", "u", "r", "Escape", "u")
    assert decided() == [(1, "accept"), (2, "accept")]


def test_an_undo_whose_reply_was_lost_can_be_sent_again(desk, claims):
    desk.press("a", "a")
    desk.lose_next_reply("**/undo/")
    desk.press("u")
    desk.expect_not_saved("Send it again")
    assert desk.button("Undo").is_visible()
    desk.press("u")
    desk.expect_claim(claims[1])
    assert decided() == [(1, "accept")]


def test_an_old_tab_can_repeat_a_decision_but_not_change_it(desk, open_desk, claims):
    open_desk().press("a", "a")
    desk.page.bring_to_front()
    desk.press("a")
    desk.expect_saved()
    desk.expect_claim(claims[2])

    open_desk().press("a")
    desk.page.bring_to_front()
    desk.press("n")
    desk.expect_not_saved("You had already accepted this")
    desk.press("u")
    assert decided() == [(1, "accept"), (2, "accept"), (3, "accept")]


def test_a_claim_taken_by_another_reviewer_is_a_conflict_that_keeps_the_typing(
    desk, claims, teammate
):
    desk.type("r1Only below $500.")
    Slot.objects.exclude(holder=None).update(expires_at=timezone.now() - timedelta(seconds=1))
    teammate.decide(claims[0])
    desk.press("Enter")
    desk.expect_not_saved("no longer with you")
    assert in_view(desk.status)
    expect(desk.correction).to_have_value("Only below $500.")
    assert the_decision().reviewer == teammate.actor

    desk.page.get_by_role("link", name="Next claim").press("Enter")
    desk.expect_claim(claims[1])


def test_a_source_revised_meanwhile_is_a_conflict_that_keeps_the_typing(desk):
    desk.type("r2Only <b>below</b>")
    workspace.document("travel", workspace.TRAVEL.replace("$500", "$300"))
    desk.press("Enter")
    desk.expect_not_saved("The source changed")
    expect(desk.page.locator("#exhibits")).to_contain_text("Passage edited")
    assert decided() == []

    desk.type(" $300.\n")
    desk.expect_saved()
    decision = the_decision()
    assert (decision.reason, decision.correction) == ("contradicted", "Only <b>below</b> $300.")


def test_a_failing_queue_is_an_error_and_never_all_done(desk, claims, monkeypatch):
    monkeypatch.setattr(leases, "take_next", Mock(side_effect=RuntimeError("The queue is down.")))
    desk.press("a")
    desk.expect_not_saved("did not confirm")
    desk.expect_claim(claims[0])

    assert desk.page.reload().status == 500
    expect(desk.page.get_by_role("heading")).to_have_text("The server failed")
    expect(desk.page.locator("body")).not_to_contain_text("Nothing is waiting")


def test_an_expired_sign_in_takes_the_whole_page_to_the_form(desk, live_server):
    Session.objects.all().delete()
    desk.page.keyboard.press("a")
    expect(desk.page.get_by_label("Password")).to_be_visible()
    assert desk.page.url.startswith(f"{live_server.url}{reverse('account_login')}?next=/review/")
    expect(desk.claim).to_have_count(0)
    assert decided() == []


def test_the_lease_is_renewed_while_the_claim_is_on_screen(window, claims, open_desk):
    window.clock.install()
    desk = open_desk()
    held = Slot.objects.exclude(holder=None)
    held.update(expires_at=timezone.now())
    with desk.page.expect_response("**/renew/"):
        window.clock.fast_forward("01:00")
    assert held.get().expires_at > timezone.now()

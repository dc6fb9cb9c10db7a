import pytest

from reviewer.review.models import Retirement
from tests.review.impacts import FARES, LOWER_FARE, RECEIPTS, address, approved, figures, withdraw
from tests.workspace import document, expect

pytestmark = pytest.mark.django_db

API, FORM = "/documents/travel/versions/2/impact/retire", f"{address()}retire/"


@pytest.fixture
def answers(helpdesk, reviewer):
    """Two that are paused, one that was accepted again, and one that was never touched."""
    answers = [approved(helpdesk, reviewer, each) for each in (FARES, FARES, FARES, RECEIPTS)]
    document("travel", LOWER_FARE)
    reviewer.decide(answers[2]["claims"][0])
    return answers


def retired():
    return set(map(str, Retirement.objects.values_list("answer", flat=True)))


def test_a_lead_confirms_and_then_retires_all_that_are_paused(answers, lead):
    asked = lead.pages.post(FORM, {"all_paused": ""}).text
    assert "Retire 2 answers?" in asked
    assert "for good" in asked
    assert not retired()

    done = lead.pages.post(FORM, {"all_paused": "", "expected": 2, "reason": "Old."}, follow=True)

    assert "Retired 2 answers." in done.text
    assert retired() == {answers[0]["id"], answers[1]["id"]}
    assert figures(lead).items() >= {"approvals_undone": 3, "closed": 2, "accepted": 1}.items()
    assert expect(200, lead.post(API, {"all_paused": True})) == {"retired": 0}


def test_a_count_that_has_moved_is_asked_again_with_the_reason_kept(answers, reviewer, lead):
    reviewer.decide(answers[0]["claims"][0])

    asked = lead.pages.post(FORM, {"all_paused": "", "expected": 2, "reason": "Typed."}).text

    assert "Retire 1 answer?" in asked
    assert 'value="Typed."' in asked
    assert lead.post(API, {"all_paused": True, "expected": 2}).status_code == 409
    assert not retired()


def test_chosen_answers_must_be_among_those_touched(answers, lead):
    ids = [answer["id"] for answer in answers]

    assert lead.post(API, {"answers": [ids[0], ids[3]]}).status_code == 404
    assert expect(200, lead.post(API, {"answers": [ids[0], ids[0]]})) == {"retired": 1}
    assert Retirement.objects.get().reason == "Version 2 of travel changed what it rests on."


def test_choosing_nothing_is_refused(answers, lead):
    assert lead.post(API, {}).status_code == 422
    assert "Choose some answers" in lead.pages.post(FORM, follow=True).text


def test_only_a_lead_in_their_audience_retires_answers(answers, reviewer, stranger):
    assert reviewer.post(API, {"all_paused": True}).status_code == 403
    assert reviewer.pages.post(FORM, {"all_paused": "", "expected": 2}).status_code == 403
    assert stranger.post(API, {"answers": [answers[0]["id"]]}).status_code == 404
    assert expect(200, stranger.post(API, {"all_paused": True})) == {"retired": 0}


def test_a_withdrawal_that_is_only_weighed_has_paused_nothing(answers, lead):
    assert expect(200, lead.post(f"{API}?of=withdrawal", {"all_paused": True})) == {"retired": 0}
    withdraw(lead)
    assert expect(200, lead.post(f"{API}?of=withdrawal", {"all_paused": True})) == {"retired": 2}
    assert retired() == {answers[2]["id"], answers[3]["id"]}

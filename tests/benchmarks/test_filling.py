import pytest

from reviewer.answers.models import AnswerState, Claim
from reviewer.ledger.verification import verify
from reviewer.review.models import Decision, Undo
from spans.models import Document
from tests.benchmarks.scale import filling


@pytest.mark.django_db
def test_the_benchmarks_history_passes_verify(monkeypatch):
    monkeypatch.setattr(filling, "FEWEST_LOTS", 2)
    monkeypatch.setattr(filling.past_reviews, "UNDONE", 0.2)

    filling.fill(250)

    verify()
    assert Claim.objects.count() == pytest.approx(250, rel=0.1)
    assert 50 < Decision.objects.count() < 250
    assert Undo.objects.exists()
    assert Document.objects.filter(versions__number=2).exists()
    assert AnswerState.objects.filter(status="rejected").exists()

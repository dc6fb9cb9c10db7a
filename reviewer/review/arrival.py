"""The first state of new answers."""

from collections.abc import Sequence

from django.utils import timezone

from reviewer.accounts.actors import Actor
from reviewer.answers.audiences import audience_ids, freeze_readerships
from reviewer.answers.dossier import Dossier, read_library
from reviewer.answers.models import AnswerState, ClaimState
from reviewer.ledger import chain
from reviewer.review.assessing import assess_soon
from reviewer.review.dockets import Docket
from reviewer.review.revisions.following import compare_soon
from reviewer.review.revisions.matching import remember_loose_passages
from reviewer.review.state import derive, restate


def try_out(dossier: Dossier) -> None:
    """The state that an answer would have, with nothing saved."""
    _start([dossier])
    derive(dossier, {})


def open_reviews(actor: Actor, docket: Docket, facts: chain.Facts) -> None:
    """Saves the first state of new answers, queues their claims, and records their `facts`."""
    freeze_readerships()
    _start(docket.dossiers)
    needs = [dossier.readerships for dossier in docket.dossiers]
    audiences = audience_ids(needs)
    for dossier, its_needs in zip(docket.dossiers, needs, strict=True):
        dossier.answer.state.audience_id = audiences[its_needs]
    compare_soon(docket.dossiers)
    assess_soon(docket.dossiers)
    remember_loose_passages(docket.dossiers)
    restate(actor, docket, facts)


def _start(dossiers: Sequence[Dossier]) -> None:
    # Read again, because the gate ran before the transaction.
    read_library(dossiers, timezone.now())
    for dossier in dossiers:
        dossier.answer.state = AnswerState(risk=dossier.answer.risk)
        for entry in dossier.entries:
            entry.claim.standing = ClaimState()

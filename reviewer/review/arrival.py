"""The first state of new answers."""

from collections.abc import Sequence
from contextlib import nullcontext

from django.utils import timezone

from reviewer.accounts.actors import Actor
from reviewer.answers.audiences import audience_ids, freeze_readerships
from reviewer.answers.dossier import Dossier, read_library
from reviewer.answers.models import AnswerState, ClaimState, Derived
from reviewer.ledger import chain
from reviewer.review.assessing import assess_soon
from reviewer.review.dockets import Docket
from reviewer.review.revisions.following import compare_soon
from reviewer.review.revisions.matching import remember_loose_passages
from reviewer.review.state import derive, restate
from spans import bulk
from spans.facts import Fact

FEW_ROWS = 100  # They are written too soon to be worth two more statements.


def try_out(dossier: Dossier) -> None:
    """The state that an answer would have, with nothing saved."""
    _start([dossier])
    derive(dossier, {})


def open_reviews(
    actor: Actor, docket: Docket, facts: chain.Facts, *, unsaved: Sequence[Fact] = ()
) -> None:
    """Saves the first state of new answers, queues their claims, and records their `facts`.

    It is quicker for a batch to leave those `unsaved`, and give them here, parents first.
    """
    freeze_readerships()
    _start(docket.dossiers)
    needs = [dossier.readerships for dossier in docket.dossiers]
    audiences = audience_ids(needs)
    for dossier, its_needs in zip(docket.dossiers, needs, strict=True):
        dossier.answer.state.audience_id = audiences[its_needs]
    compare_soon(docket.dossiers)
    assess_soon(docket.dossiers)
    with bulk.overlapped() if len(unsaved) > FEW_ROWS else nullcontext():
        bulk.insert(unsaved)
        remember_loose_passages(docket.dossiers)
        restate(actor, docket, facts)


def _start(dossiers: Sequence[Dossier]) -> None:
    # Read again, because the gate ran before the transaction.
    read_library(dossiers, timezone.now())
    for dossier in dossiers:
        answer = dossier.answer
        _attach(answer, "state", AnswerState(answer_id=answer.id, risk=answer.risk))
        for entry in dossier.entries:
            _attach(entry.claim, "standing", ClaimState(claim_id=entry.claim.id))


def _attach(fact: Fact, name: str, state: Derived) -> None:
    """Assigning would link them both ways, and leave every batch to the garbage collector."""
    fact._state.fields_cache[name] = state

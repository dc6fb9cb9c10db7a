"""The record of where each answer stood, which time and the library change as well as people."""

from collections.abc import Container, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from reviewer.answers.dossier import Dossier
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.models import Answer
from reviewer.answers.release import CLEARED, Hold, release_of
from reviewer.answers.status import Status
from reviewer.jobs.webhooks import Notice, announce
from reviewer.ledger import chain
from reviewer.review.events import ANSWERS_RESTATED
from reviewer.review.models import Checkpoint
from spans import bulk
from spans.facts import new_id

_WATCHED = ("status", "is_released", "outdated", "sign_off_id", "replaced_by_id")
# An answer that arrives like this has nothing to record beyond its arrival.
_AS_SENT = (Status.IN_REVIEW, Status.BLOCKED, Status.DECLINED)


class Taken(NamedTuple):
    checkpoint: Checkpoint
    notices: list[Notice]


def take_checkpoints(dossiers: Sequence[Dossier], facts: chain.Facts) -> list[Taken]:
    """For those whose state, as derived in memory, differs from what was saved."""
    written = {x.id for by_subject in facts.values() for own in by_subject.values() for x in own}
    entitlements, batch, taken = Entitlements(), new_id(), []
    for dossier in dossiers:
        answer, state = dossier.answer, dossier.answer.state
        status_says_all = state.status not in CLEARED and not state.replaced_by_id
        holds = [Hold.NOT_APPROVED] if status_says_all else release_of(dossier, entitlements).holds
        state.is_released = not holds
        is_as_sent = not state.saved and state.status in _AS_SENT and not state.outdated
        if is_as_sent or all(getattr(state, x) == state.saved.get(x) for x in _WATCHED):
            continue
        state.checkpoints += 1
        has_stopped = holds and state.saved.get("is_released")
        checkpoint = Checkpoint(
            answer_id=answer.id,
            number=state.checkpoints,
            batch=batch,
            at=dossier.as_of,
            held_since=held_since(dossier, written) if has_stopped else None,
            status=str(state.status),
            holds=[hold.value for hold in holds],
            outdated=state.outdated,
            sign_off_id=state.sign_off_id,
        )
        taken.append(Taken(checkpoint, _notices(answer, dossier.as_of)))
    return taken


def save_checkpoints(taken: Sequence[Taken]) -> chain.Facts:
    if not taken:
        return {}
    checkpoints = [each.checkpoint for each in taken]
    bulk.insert(checkpoints)
    announce([notice for each in taken for notice in each.notices])
    return {ANSWERS_RESTATED: {checkpoints[0].batch: checkpoints}}


def held_since(dossier: Dossier, just_written: Container[UUID] = ()) -> datetime:
    """Release stops when a version takes effect, though a job notices only afterwards."""
    answer, moments = dossier.answer, [dossier.as_of]
    if (expiry := answer.expires_at) and expiry <= dossier.as_of:
        moments.append(max(expiry, answer.assistant.lifetime_set_at or expiry))
    # An undo or a match can bring in evidence that went stale long ago. No release stood on it.
    known = answer.state.saved.get("outdated", {})
    evidence = (c for entry in dossier.entries for c in entry.evidence)
    for citation in (c for c in evidence if str(c.id) not in known and c.id not in just_written):
        freshness = dossier.freshness(citation)
        if citation.document_id and freshness and not freshness.is_good:
            moments.append(dossier.timelines[citation.document_id].changed_at(dossier.as_of))
    return min(moments)


def _notices(answer: Answer, at: datetime) -> list[Notice]:
    state, types = answer.state, []
    if state.is_released != state.saved.get("is_released", False):
        types.append("answer.releasable" if state.is_released else "answer.held")
    if state.status == Status.REJECTED != state.saved.get("status"):
        types.append("answer.rejected")
    if state.replaced_by_id != state.saved.get("replaced_by_id"):
        types.append("answer.replaced")
    data: dict[str, object] = {
        "id": str(answer.id),
        "external_id": answer.external_id,
        "corrects": answer.corrects_id and str(answer.corrects_id),
        "replaced_by": state.replaced_by_id and str(state.replaced_by_id),
        "assistant": answer.assistant.name,
        "status": str(state.status),
        "releasable": state.is_released,
        "sequence": state.checkpoints,
    }
    return [Notice(each, at, answer.assistant_id, data) for each in types]

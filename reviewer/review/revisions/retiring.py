"""Retiring the answers that a revision has touched, rather than reviewing them again."""

from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, StrictBool, model_validator

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.answers.models import Answer
from reviewer.answers.status import Status
from reviewer.refusals import Conflict, NotFound
from reviewer.review.dockets import BATCH
from reviewer.review.retiring import retire_answers
from reviewer.review.revisions.impact import load_impact
from reviewer.review.revisions.revision import Revision
from reviewer.schemas import Input, Offset, Text


class RetireIn(Input):
    answers: Annotated[list[UUID], Field(max_length=BATCH)] = []
    all_paused: StrictBool = False
    expected: Offset | None = None  # How many the lead agreed to.
    reason: Annotated[Text, Field(max_length=2000)] = ""

    @model_validator(mode="after")
    def names_some(self) -> Self:
        if bool(self.answers) == self.all_paused:
            raise ValueError("Choose some answers to retire, or else all that are paused.")
        return self


def answers_to_retire(actor: Actor, revision: Revision, given: RetireIn) -> list[UUID]:
    require(actor, Permission.RUN_QUEUE)
    impact = load_impact(actor, revision)
    if given.all_paused:
        return sorted(map(UUID, impact.paused))
    statuses = {UUID(answer_id): touch.answer.status for (answer_id, _), touch in impact.touched}
    if not statuses.keys() >= set(given.answers):
        raise NotFound("answer among those that this revision touches")
    return sorted(pk for pk in set(given.answers) if statuses[pk] != Status.RETIRED)


def retire_touched(*, actor: Actor, revision: Revision, given: RetireIn) -> int:
    ids = answers_to_retire(actor, revision, given)
    if given.expected not in (None, len(ids)):
        raise Conflict(f"That is now {len(ids)}, not {given.expected}. Nothing was retired.")
    reason = given.reason.strip() or usual_reason(revision)
    batches = (
        Answer.objects.filter(pk__in=ids[at : at + BATCH]) for at in range(0, len(ids), BATCH)
    )
    return sum(retire_answers(actor=actor, answers=each, reason=reason) for each in batches)


def usual_reason(revision: Revision) -> str:
    key, number = revision.timeline.document.key, revision.version.number
    return {
        "version": f"Version {number} of {key} changed what it rests on.",
        "voiding": f"It rests on version {number} of {key}, a mistake.",
        "withdrawal": f"It rests on {key}, which no longer applies.",
    }[revision.kind]

"""Importing a file of answers in batches, with a report for each line."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from reviewer.accounts.actors import Actor
from reviewer.accounts.models import Assistant
from reviewer.answers.status import Status
from reviewer.intake.drafts import digest_of
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import WAS_PURGED, Arrival, Receipt, submit_answers
from reviewer.refusals import Invalid

BATCH = 100


class Result(StrEnum):
    QUEUED = "queued"
    DECLINED = "declined"
    UNREVIEWED = "unreviewed"
    BLOCKED = "blocked"
    DUPLICATE = "duplicate"
    CONFLICTING = "conflicting"
    UNREADABLE = "unreadable"


ALWAYS_COUNTED = (Result.QUEUED, Result.BLOCKED, Result.DUPLICATE, Result.UNREADABLE)

_RESULTS: dict[str, Result] = {
    Status.BLOCKED: Result.BLOCKED,
    Status.DECLINED: Result.DECLINED,
    Status.UNREVIEWED: Result.UNREVIEWED,
    Status.IN_REVIEW: Result.QUEUED,
    Status.STALE: Result.QUEUED,
}


class Report(NamedTuple):
    line: int
    result: Result
    detail: str = ""
    answer_id: UUID | None = None


def import_answers(
    *, actor: Actor, assistant: Assistant, lines: Iterable[tuple[int, AnswerIn | Invalid]]
) -> Iterator[Report]:
    unread = iter(lines)
    while batch := dict(islice(unread, BATCH)):
        answers = {line: identified(x) for line, x in batch.items() if isinstance(x, AnswerIn)}
        receipts = submit_answers(actor=actor, assistant=assistant, batch=list(answers.values()))
        by_line = dict(zip(answers, receipts, strict=True))
        for line, read in batch.items():
            if line in by_line:
                yield Report(line, *_result(by_line[line]), by_line[line].answer.id)
            else:
                yield Report(line, Result.UNREADABLE, str(read))


def identified(given: AnswerIn) -> AnswerIn:
    """An id from the content, so that importing a file again duplicates nothing."""
    if given.external_id:
        return given
    return given.model_copy(update={"external_id": f"import-{digest_of(given)[:32]}"})


def _result(receipt: Receipt) -> tuple[Result, str]:
    if receipt.answer.is_purged:
        return Result.DUPLICATE, WAS_PURGED
    if receipt.arrival == Arrival.CONFLICT:
        return Result.CONFLICTING, "Its external_id belongs to an answer with other content."
    if receipt.dossier is None:
        return Result.DUPLICATE, ""
    violations = (
        f"claim {entry.claim.number} {breach.code}"
        for entry in receipt.dossier.entries
        for breach in entry.violations
    )
    return _RESULTS[receipt.answer.state.status], ", ".join(violations)

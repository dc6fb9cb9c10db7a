"""What the person who asked may see of an answer: only words that are, or were, released."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import models

from reviewer.accounts.models import Risk
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.release import Hold, Release, release_of
from reviewer.answers.status import State, Status
from reviewer.review.models import Checkpoint, SignOff


class Standing(models.TextChoices):
    """The first that applies."""

    REPLACED = "replaced", "Replaced"
    RETIRED = "retired", "Retired"
    REJECTED = "rejected", "Rejected"
    DECLINED = "declined", "No answer found"
    UNREVIEWED = "unreviewed", "Not reviewed"
    APPROVED = "approved", "Approved"
    STALE = "stale", "Source changed"
    IN_REVIEW = "in_review", "In review"
    HELD = "held", "Held back"

    @property
    def is_released(self) -> bool:
        return self in (Standing.APPROVED, Standing.UNREVIEWED)


class ReadClaim(NamedTuple):
    entry: Entry
    has_changed: bool


@dataclass(frozen=True)
class Reading:
    dossier: Dossier
    standing: Standing
    sign_off: SignOff | None

    @property
    def claims(self) -> list[ReadClaim]:
        """All or none: some claims without the others may mean something else."""
        if not (self.standing.is_released or self.standing == Standing.STALE):
            return []
        return [ReadClaim(each, _has_changed(self.dossier, each)) for each in self.dossier.claims]

    @property
    def unknowns(self) -> list[str]:
        answer = self.dossier.answer
        needs_no_review = answer.state.risk == Risk.LOW or answer.issued_by_id
        is_shown = self.claims or (self.standing == Standing.DECLINED and needs_no_review)
        return answer.unknowns if is_shown else []

    @property
    def suggestions(self) -> list[str]:
        is_shown = self.standing.is_released or self.standing == Standing.DECLINED
        return self.dossier.answer.shown_suggestions if is_shown else []


def readings_of(dossiers: Sequence[Dossier]) -> list[Reading]:
    answers, entitlements = [dossier.answer for dossier in dossiers], Entitlements()
    entitlements.preload(answers)
    checkpoints = Checkpoint.objects.filter(answer__in=answers).values_list("answer", "holds")
    once_released = {answer for answer, holds in checkpoints if not holds}
    sign_offs = SignOff.objects.in_bulk({each.state.sign_off_id for each in answers} - {None})
    readings = []
    for dossier, answer in zip(dossiers, answers, strict=True):
        release = release_of(dossier, entitlements)
        standing = _standing(dossier, release, was_released=answer.id in once_released)
        sign_off = sign_offs.get(answer.state.sign_off_id) if release.releasable else None
        readings.append(Reading(dossier, standing, sign_off))
    return readings


def _standing(dossier: Dossier, release: Release, *, was_released: bool) -> Standing:
    status, holds = dossier.answer.state.status, set(release.holds)
    has_only_aged = (
        holds <= {Hold.NOT_FRESH, Hold.NOT_APPROVED}
        and (status == Status.STALE or release.is_paused)
        and all(_had_passed(dossier, entry) for entry in dossier.entries)
    )
    applies = {
        Standing.REPLACED: Hold.REPLACED in holds,
        Standing.RETIRED: status == Status.RETIRED or Hold.EXPIRED in holds,
        Standing.REJECTED: status in (Status.REJECTED, Status.BLOCKED),
        Standing.DECLINED: status == Status.DECLINED,
        Standing.UNREVIEWED: release.releasable and status == Status.UNREVIEWED,
        Standing.APPROVED: release.releasable,
        Standing.STALE: was_released and has_only_aged,
        Standing.IN_REVIEW: Hold.NOT_APPROVED in holds,
    }
    return next((standing for standing, it_does in applies.items() if it_does), Standing.HELD)


def _had_passed(dossier: Dossier, entry: Entry) -> bool:
    if entry.state == State.STALE:
        return bool(entry.claim.standing.decision_id) or dossier.answer.state.risk == Risk.LOW
    return entry.state in (State.ACCEPTED, State.NOT_A_CLAIM, State.UNREVIEWED)


def _has_changed(dossier: Dossier, entry: Entry) -> bool:
    """From the present too, since the claim's state waits for a job."""
    freshness = filter(None, map(dossier.freshness, entry.evidence))
    return entry.state == State.STALE or not all(each.is_good for each in freshness)

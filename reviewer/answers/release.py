"""The one place that decides whether an answer may be released. Nothing here is stored."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import models

from reviewer.accounts.models import Risk
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.status import State, Status
from spans.freshness import Freshness

CLEARED = (Status.APPROVED, Status.UNREVIEWED)


class Hold(models.TextChoices):
    NOT_APPROVED = "not_approved", "It has not been approved."
    NO_CLAIM = "no_claim", "Every sentence was marked as not a claim, so nothing was checked."
    VIOLATION = "violation", "A claim failed the gate, and no evidence has been attached to it."
    NOT_FRESH = "not_fresh", "A cited passage has changed, or has not been compared yet."
    OUTSIDE_LIBRARY = "outside_library", "At high risk, all evidence must be in the library."
    NOT_ENTITLED = "not_entitled", "The person who asked may not read a cited document."
    EXPIRED = "expired", "It is older than its assistant's answers may be."
    REPLACED = "replaced", "A corrected answer has replaced it."


@dataclass(frozen=True)
class Release:
    holds: list[Hold]
    text: str | None

    @property
    def releasable(self) -> bool:
        return not self.holds

    @property
    def is_paused(self) -> bool:
        """Review is done, and something else holds it."""
        return bool(self.holds) and Hold.NOT_APPROVED not in self.holds


def release_of(dossier: Dossier, entitlements: Entitlements) -> Release:
    if holds := list(dict.fromkeys(_holds(dossier, entitlements))):
        return Release(holds, text=None)
    return Release([], text=dossier.text)


def _holds(dossier: Dossier, entitlements: Entitlements) -> Iterator[Hold]:
    answer = dossier.answer
    if answer.state.status not in CLEARED:
        yield Hold.NOT_APPROVED
    if answer.state.replaced_by_id:
        yield Hold.REPLACED
    if answer.expires_at and answer.expires_at <= dossier.as_of:
        yield Hold.EXPIRED
    if {entry.state for entry in dossier.entries} == {State.NOT_A_CLAIM}:
        yield Hold.NO_CLAIM
    for entry in dossier.entries:
        if entry.violations:
            yield Hold.VIOLATION
        if _awaits_a_recount(dossier, entry):
            yield Hold.NOT_FRESH
        for citation in entry.evidence:
            freshness, document = dossier.freshness(citation), dossier.document(citation)
            if freshness and not freshness.is_good:
                yield Hold.NOT_FRESH
            if freshness == Freshness.UNKNOWN and answer.state.risk == Risk.HIGH:
                yield Hold.OUTSIDE_LIBRARY
            if document and not entitlements.requester_may_read(answer, document):
                yield Hold.NOT_ENTITLED


def _awaits_a_recount(dossier: Dossier, entry: Entry) -> bool:
    """Its other citations decide which votes count, and no job has yet seen them as they are."""
    answer, basis_id = dossier.answer, entry.claim.standing.basis_id
    if answer.state.is_retired or answer.is_blocked:
        return False
    return any(
        freshness == Freshness.CHECKING
        or freshness.is_outdated != (str(citation.id) in answer.state.outdated)
        for citation in entry.citations
        if citation.decision_id != basis_id and not citation.violation
        if (freshness := dossier.freshness(citation))
    )

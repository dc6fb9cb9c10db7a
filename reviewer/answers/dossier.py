"""An answer with all that hangs from it, loaded in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from reviewer.answers.audiences import needed_readerships
from reviewer.answers.models import Answer, Citation, Claim, Violation
from reviewer.answers.status import State
from spans.models import Document, Version
from spans.timeline import Freshness, Timeline, load_timelines


class Breach(NamedTuple):
    code: Violation
    detail: str


@dataclass
class Entry:
    """A claim, and every citation ever given for it."""

    claim: Claim
    citations: list[Citation]

    @property
    def state(self) -> State:
        return State(self.claim.standing.state)

    @property
    def cited(self) -> list[Citation]:
        return self.attached_by(None)

    def attached_by(self, decision_id: UUID | None) -> list[Citation]:
        return [citation for citation in self.citations if citation.decision_id == decision_id]

    @property
    def evidence(self) -> list[Citation]:
        """What the claim now stands on: what was attached to accept it, or else what it cited."""
        accepted_by = self.claim.standing.decision_id if self.state == State.ACCEPTED else None
        return self.attached_by(accepted_by) or self.cited

    @property
    def violations(self) -> list[Breach]:
        """Those that no decision has resolved."""
        return [] if self.state == State.NOT_A_CLAIM else breaches(self.evidence)


def breaches(citations: Sequence[Citation]) -> list[Breach]:
    if not citations:
        return [Breach(Violation.NO_SUPPORT, "The claim cites nothing.")]
    found = (Breach(Violation(c.violation), c.detail) for c in citations if c.violation)
    return list(dict.fromkeys(found))


@dataclass
class Dossier:
    answer: Answer
    entries: list[Entry]
    timelines: dict[int, Timeline]
    # One moment for all that is read from it, so a screen and its signature cannot disagree.
    as_of: datetime = field(default_factory=timezone.now)

    def entry(self, claim_id: UUID) -> Entry:
        return next(entry for entry in self.entries if entry.claim.id == claim_id)

    def document(self, citation: Citation) -> Document | None:
        if citation.document_id is None or citation.violation == Violation.UNKNOWN_SOURCE:
            return None
        return self.timelines[citation.document_id].document

    def version(self, citation: Citation) -> Version | None:
        if citation.document_id is None or citation.version_id is None:
            return None
        return self.timelines[citation.document_id].by_id[citation.version_id]

    def in_force(self, citation: Citation) -> Version | None:
        document = self.document(citation)
        return self.timelines[document.pk].in_force(self.as_of) if document else None

    def freshness(self, citation: Citation) -> Freshness | None:
        """None for a citation that led to no passage."""
        if citation.range is None:
            return None
        if version := self.version(citation):
            return self.timelines[version.document_id].freshness(version, self.as_of)
        return Freshness.UNKNOWN

    @property
    def document_ids(self) -> set[int]:
        return {c.document_id for entry in self.entries for c in entry.citations if c.document_id}

    @property
    def readerships(self) -> frozenset[str]:
        """What one must be admitted by to see this answer. An undo never widens it."""
        needs = (self.timelines[pk].document.readership_id for pk in self.document_ids)
        return needed_readerships(self.answer.reviewers_id, needs)


def load_dossiers(answers: Sequence[Answer]) -> list[Dossier]:
    ids = [answer.id for answer in answers]
    claims = Claim.objects.filter(answer__in=ids).select_related("standing").order_by("number")
    citations = list(Citation.objects.filter(answer__in=ids).order_by("pk"))
    timelines = load_timelines(c.document_id for c in citations if c.document_id is not None)

    by_claim, entries = defaultdict(list), defaultdict(list)
    for citation in citations:
        by_claim[citation.claim_id].append(citation)
    for claim in claims:
        entries[claim.answer_id].append(Entry(claim, by_claim[claim.id]))
    return [Dossier(answer, entries[answer.id], timelines) for answer in answers]

"""An answer with all that hangs from it, loaded in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Protocol, TypeVar
from uuid import UUID

import orjson
from django.db.models import QuerySet
from django.utils import timezone

from reviewer.accounts.risk_rules import RiskRule, Subject, rule_that_raises
from reviewer.answers.audiences import needed_readerships
from reviewer.answers.models import Answer, Citation, Claim, Violation
from reviewer.answers.status import State
from spans.compiled import compiled
from spans.freshness import (
    Alignments,
    Followed,
    Freshness,
    Pair,
    follow,
    load_alignments,
    pairs_for,
)
from spans.models import Document, Version
from spans.timeline import Timeline, load_timelines


class Replaceable(Protocol):
    """A citation, or a narrow row of one."""

    @property
    def id(self) -> UUID: ...
    @property
    def replaces_id(self) -> UUID | None: ...


C = TypeVar("C", bound=Replaceable)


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
        """What the claim now stands on: what was attached to approve it, or else what it cited."""
        return self.attached_by(self.claim.standing.basis_id)

    @property
    def violations(self) -> list[Breach]:
        """Those that no decision has resolved."""
        if self.state == State.NOT_A_CLAIM or self.claim.number == Claim.DECLINE:
            return []
        return breaches(self.evidence)


def whole_text(prose: str, claims: Sequence[str]) -> str:
    return prose or " ".join(claims)


def breaches(citations: Sequence[Citation]) -> list[Breach]:
    if not citations:
        return [Breach(Violation.NO_SUPPORT, "The claim cites nothing.")]
    found = (Breach(Violation(c.violation), c.detail) for c in citations if c.violation)
    return list(dict.fromkeys(found))


@dataclass
class Dossier:
    answer: Answer
    entries: list[Entry]
    timelines: dict[int, Timeline] = field(default_factory=dict)
    alignments: Alignments = field(default_factory=dict)
    # One moment for all that is read from it, so a screen and its signature cannot disagree.
    as_of: datetime = field(default_factory=timezone.now)
    # The documents of the answers that it corrects: its words may come from any of them.
    inherited: frozenset[int] = frozenset()

    @property
    def claims(self) -> list[Entry]:
        """Those that the assistant made."""
        return [] if self.answer.is_declined else self.entries

    @property
    def citations(self) -> list[Citation]:
        return [citation for entry in self.entries for citation in entry.citations]

    @property
    def text(self) -> str:
        return whole_text(self.answer.prose, [entry.claim.text for entry in self.claims])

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

    def follow(self, citation: Citation, moment: datetime | None = None) -> Followed | None:
        """None for a citation that led to no passage."""
        if citation.range is None:
            return None
        if (version := self.version(citation)) is None:
            return Followed(Freshness.UNKNOWN)
        timeline = self.timelines[version.document_id]
        return follow(timeline, version, citation.range, moment or self.as_of, self.alignments)

    def freshness(self, citation: Citation) -> Freshness | None:
        followed = self.follow(citation)
        return followed.freshness if followed else None

    def changes_on(self, citation: Citation) -> datetime | None:
        """When a version that is waiting will make this passage stale."""
        if citation.version_id is None or citation.document_id is None:
            return None
        for version in self.timelines[citation.document_id].upcoming(self.as_of):
            followed = self.follow(citation, version.effective_from)
            if followed and followed.freshness.is_outdated:
                return version.effective_from
        return None

    @property
    def pairs(self) -> dict[Pair, int]:
        """The comparisons that its citations need, each with its document."""
        cited = {(c.document_id, c.version_id) for c in self.citations}
        return {
            pair: document
            for document, version in cited
            if document and version
            for pair in pairs_for(self.timelines[document], [version], self.as_of)
        }

    @property
    def uncompared(self) -> set[int]:
        return {document for pair, document in self.pairs.items() if pair not in self.alignments}

    def rule_that_raises(self, risk: str) -> RiskRule | None:
        if not (rules := self.answer.assistant.risk_rules):
            return None
        subject = Subject(
            documents={document.key for c in self.citations if (document := self.document(c))},
            kinds={entry.claim.kind for entry in self.claims},
            metadata=orjson.loads(self.answer.metadata),
        )
        return rule_that_raises(risk, rules, subject)

    @property
    def document_ids(self) -> set[int]:
        return {c.document_id for c in self.citations if c.document_id} | self.inherited

    @property
    def readerships(self) -> frozenset[str]:
        """What one must be admitted by to see this answer. An undo never widens it."""
        needs = (self.timelines[pk].document.readership_id for pk in self.document_ids)
        return needed_readerships(self.answer.reviewers_id, needs)


def load_dossiers(answers: Sequence[Answer]) -> list[Dossier]:
    ids = [answer.id for answer in answers]
    by_claim, entries = defaultdict(list), defaultdict(list)
    for citation in without_replaced(_citations_of(ids)):
        by_claim[citation.claim_id].append(citation)
    for claim in _claims_of(ids):
        entries[claim.answer_id].append(Entry(claim, by_claim[claim.id]))
    behind = documents_behind({answer.corrects_id for answer in answers if answer.corrects_id})
    dossiers = [
        Dossier(answer, entries[answer.id], inherited=behind[answer.corrects_id])
        for answer in answers
    ]
    read_library(dossiers, timezone.now())
    return dossiers


@compiled
def _claims_of(answers: list[UUID]) -> QuerySet[Claim]:
    return Claim.objects.filter(answer__in=answers).select_related("standing").order_by("number")


@compiled
def _citations_of(answers: list[UUID]) -> QuerySet[Citation]:
    return Citation.objects.filter(answer__in=answers)


def read_library(dossiers: Sequence[Dossier], moment: datetime) -> None:
    """Gives the dossiers what they need to know of the documents that they cite."""
    timelines = load_timelines(pk for dossier in dossiers for pk in dossier.document_ids)
    for dossier in dossiers:
        dossier.timelines, dossier.as_of = timelines, moment
    alignments = load_alignments({pair for dossier in dossiers for pair in dossier.pairs})
    for dossier in dossiers:
        dossier.alignments = alignments


def documents_behind(ids: set[UUID]) -> dict[UUID | None, frozenset[int]]:
    """Those that each answer cites, with those of the answers that it corrects in turn."""
    behind: dict[UUID | None, frozenset[int]] = defaultdict(frozenset)
    if ids:
        answers = Answer.objects.filter(pk__in=ids)
        rows = set(answers.values_list("pk", "corrects", "citations__document"))
        earlier = documents_behind({corrects for _, corrects, _ in rows if corrects})
        for pk, corrects, document in rows:
            behind[pk] |= earlier[corrects].union([document] if document else [])
    return behind


def without_replaced(citations: Iterable[C]) -> list[C]:
    """In order. A passage that was matched later takes the place of the citation as it was sent."""
    matches_last = sorted(citations, key=lambda c: (c.replaces_id is not None, c.id))
    return list({c.replaces_id or c.id: c for c in matches_last}.values())

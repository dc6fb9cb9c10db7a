"""Who had approved an answer during a past stretch of release, and on which passages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel

from reviewer.accounts.models import Person, Risk
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Citation
from reviewer.answers.status import State
from reviewer.review.auditing.passages import LaterMatch, Passage, later_matches, passage_of
from reviewer.review.auditing.stretches import Period, Stretch
from reviewer.review.exhibits import Exhibit, label
from reviewer.review.history import visible_decisions
from reviewer.review.models import Checkpoint, Decision, SignOff, Verdict
from reviewer.review.outcome import Outcome, outcomes_of


class Act(BaseModel):
    id: UUID
    by: str
    at: datetime


class ApprovedClaim(BaseModel):
    id: UUID
    number: int
    text: str
    state: State
    approvals: list[Act]
    evidence: list[Passage]


class Approval(Period):
    sign_off: Act | None
    claims: list[ApprovedClaim]

    @property
    def approvers(self) -> list[str]:
        return list(dict.fromkeys(act.by for claim in self.claims for act in claim.approvals))

    @property
    def unreviewed(self) -> int:
        return sum(claim.state == State.UNREVIEWED for claim in self.claims)

    @property
    def versions(self) -> list[Passage]:
        """The first passage from each."""
        firsts: dict[object, Passage] = {}
        for passage in (passage for claim in self.claims for passage in claim.evidence):
            firsts.setdefault((passage.document or passage.title, passage.version), passage)
        return list(firsts.values())


@dataclass
class Records:
    """For a page of answers."""

    checkpoints: dict[UUID, list[Checkpoint]]  # By answer.
    history: dict[UUID, list[Decision]]  # By claim.
    sign_offs: dict[UUID, SignOff]
    exhibits: dict[UUID, Exhibit]  # By citation, like the next.
    matches: dict[UUID, LaterMatch]

    @classmethod
    def load(cls, dossiers: Sequence[Dossier]) -> Self:
        ids = [dossier.answer.id for dossier in dossiers]
        checkpoints, history = defaultdict(list), defaultdict(list)
        for checkpoint in Checkpoint.objects.filter(answer__in=ids).order_by("number"):
            checkpoints[checkpoint.answer_id].append(checkpoint)
        decisions = Decision.objects.filter(answer__in=ids).select_related("reviewer", "undo")
        for decision in decisions.order_by("number"):
            history[decision.claim_id].append(decision)
        citations = [citation for dossier in dossiers for citation in dossier.citations]
        matches = later_matches(citations)
        citations += [match.as_sent for match in matches.values()]
        # Dossiers that were loaded together share their library, so any of them will do.
        exhibits = label(dossiers[0], citations) if dossiers else []
        return cls(
            checkpoints,
            history,
            SignOff.objects.filter(answer__in=ids).in_bulk(),
            {exhibit.citation.id: exhibit for exhibit in exhibits},
            matches,
        )

    def passage_then(self, citation: Citation, stretch: Stretch, end: datetime) -> Passage:
        if (match := self.matches.get(citation.id)) and not _had_happened(match.at, stretch, end):
            citation = match.as_sent
        return passage_of(self.exhibits[citation.id])

    def would_unblind(
        self, viewer: Person, dossier: Dossier, stretch: Stretch, end: datetime
    ) -> bool:
        """That it was releasable tells the verdicts given until then."""
        return any(
            _had_happened(decision.decided_at, stretch, end)
            for entry in dossier.entries
            for whole in [self.history[entry.claim.id]]
            for decision in set(whole) - set(visible_decisions(viewer, entry, whole))
        )


def approval_during(
    dossier: Dossier, records: Records, stretch: Stretch, end: datetime
) -> Approval:
    """As it stood when the stretch ended, or at `end` if that is sooner."""
    claims = []
    for entry, outcome in zip(
        dossier.entries, _replay(dossier, records, stretch, end), strict=True
    ):
        state, _, basis_id = outcome.standing
        agreeing = (
            x for x in outcome.counted if x.verdict in (Verdict.ACCEPT, Verdict.NOT_A_CLAIM)
        )
        claims.append(
            ApprovedClaim(
                id=entry.claim.id,
                number=entry.claim.number,
                text=entry.claim.text,
                state=State(state),
                approvals=[Act(id=x.id, by=x.reviewer.username, at=x.decided_at) for x in agreeing],
                evidence=[
                    records.passage_then(c, stretch, end) for c in entry.attached_by(basis_id)
                ],
            )
        )
    sign_off_id = stretch.checkpoint.sign_off_id
    signed = records.sign_offs[sign_off_id] if sign_off_id else None
    return Approval(
        since=stretch.since,
        until=stretch.until,
        sign_off=Act(id=signed.id, by=signed.name, at=signed.at) if signed else None,
        claims=claims,
    )


def _replay(dossier: Dossier, records: Records, stretch: Stretch, end: datetime) -> list[Outcome]:
    answer, state = copy(dossier.answer), copy(dossier.answer.state)
    state.outdated = stretch.checkpoint.outdated
    state.risk = Risk.HIGH if stretch.checkpoint.sign_off_id else answer.risk
    answer.state = state
    history = {
        entry.claim.id: _standing_then(records.history[entry.claim.id], stretch, end)
        for entry in dossier.entries
    }
    return outcomes_of(replace(dossier, answer=answer), history)


def _standing_then(
    decisions: Iterable[Decision], stretch: Stretch, end: datetime
) -> list[Decision]:
    standing = [
        copy(each)
        for each in decisions
        if _had_happened(each.decided_at, stretch, end)
        and not (each.is_undone and _had_happened(each.undo.undone_at, stretch, end))
    ]
    for decision in standing:
        Decision.undo.related.set_cached_value(decision, None)
    return standing


def _had_happened(moment: datetime, stretch: Stretch, end: datetime) -> bool:
    """What began the stretch had, and what ended it had not."""
    return moment <= stretch.since or moment < min(stretch.until or end, end)

"""An answer's claims made ready for a page: each with its evidence and who decided what."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier, Entry
from reviewer.review.exhibits import Exhibit, label, lay_out
from reviewer.review.history import visible_decisions
from reviewer.review.models import Decision, Lane, Verdict
from reviewer.review.outcome import outcomes_of
from spans.freshness import Freshness


@dataclass(frozen=True)
class Turn:
    """One decision, and what has become of it."""

    decision: Decision
    attached: list[Exhibit]
    is_basis: bool  # The claim now stands on what it attached.
    has_lapsed: bool
    is_overruled: bool
    is_ruled_on: bool  # So it cannot be undone until the ruling is.


@dataclass(frozen=True)
class Review:
    entry: Entry
    evidence: list[Exhibit]
    first_cited: list[Exhibit]  # Only if the claim now stands on something else.
    turns: list[Turn]


def reviews_of(
    person: Person, dossier: Dossier, history: dict[UUID, list[Decision]], *, in_full: bool = False
) -> list[Review]:
    """`history` is the whole of it. The reviews hold only what the person may see."""
    cited = dossier.citations
    shown = lay_out(dossier, "", cited) if in_full else label(dossier, cited)
    exhibits = {each.citation: each for each in shown}
    reviews = []
    for entry, outcome in zip(dossier.entries, outcomes_of(dossier, history), strict=True):
        basis_id = entry.claim.standing.basis_id
        visible = visible_decisions(person, entry, history[entry.claim.id])
        turns = [
            Turn(
                decision,
                attached=[exhibits[each] for each in entry.attached_by(decision.id)],
                is_basis=decision.id == basis_id,
                has_lapsed=not decision.is_undone and decision not in outcome.counted,
                is_overruled=_is_overruled(decision, visible),
                is_ruled_on=_ruling_on(decision, visible) is not None,
            )
            for decision in visible
        ]
        first_cited = [exhibits[each] for each in entry.cited] if basis_id else []
        reviews.append(Review(entry, [exhibits[x] for x in entry.evidence], first_cited, turns))
    return reviews


def _ruling_on(decision: Decision, others: list[Decision]) -> Decision | None:
    rulings = [each for each in others if each.lane == Lane.ESCALATED and not each.is_undone]
    return next((each for each in rulings if each.number > decision.number), None)


def _is_overruled(decision: Decision, others: list[Decision]) -> bool:
    ruling = _ruling_on(decision, others)
    return ruling is not None and decision.verdict not in (ruling.verdict, Verdict.ESCALATE)


@dataclass(frozen=True)
class SourceNews:
    """What revisions mean for the evidence that an answer stands on."""

    changed: list[tuple[Entry, Exhibit]]
    is_checking: bool
    changes_on: datetime | None


def source_news(reviews: list[Review]) -> SourceNews:
    shown = [(each.entry, x) for each in reviews for x in each.evidence if not x.citation.violation]
    changed = {
        (entry.claim.id, x.citation.document_id, x.freshness): (entry, x)
        for entry, x in shown
        if x.freshness and x.freshness.is_outdated
    }
    ahead = (x.changes_on for _, x in shown if x.freshness and x.freshness.is_good)
    return SourceNews(
        changed=list(changed.values()),
        is_checking=any(x.freshness == Freshness.CHECKING for _, x in shown),
        changes_on=min(filter(None, ahead), default=None),
    )

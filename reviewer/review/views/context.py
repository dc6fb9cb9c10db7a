"""What the review screen shows beside a claim, which depends on why it is in the queue."""

from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier, Entry
from reviewer.review.asides import asides
from reviewer.review.assessing import assessment_of
from reviewer.review.correctable import can_be_corrected
from reviewer.review.decisions import Done
from reviewer.review.history import count_today, visible_history
from reviewer.review.leases import Lease
from reviewer.review.models import Decision, Lane, Verdict
from reviewer.review.queue import QueueFilter, count_waiting
from spans.freshness import Followed, Freshness


def lane_context(person: Person, lease: Lease, wanted: QueueFilter) -> dict[str, object]:
    entry = lease.entry
    if lease.lane == Lane.ESCALATED:
        return {"history": visible_history(person, lease.dossier)[entry.claim.id]}
    if lease.lane != Lane.CHANGED:
        return {}
    done = count_today(person)[Lane.CHANGED]
    waiting = count_waiting(person, wanted.model_copy(update={"lane": Lane.CHANGED}))
    return {
        "lapsed": Decision.objects.filter(claim=entry.claim).settling().first(),
        "turn": done + 1,
        "turns": done + max(waiting, 1),
    }


def after_decision(done: Done) -> dict[str, object]:
    """The checker's score is shown only now: people follow a wrong verdict."""
    decision = done.decision
    is_about_the_same = decision.verdict != Verdict.ESCALATE and not decision.replaces_evidence
    return {
        "assessed": assessment_of(decision.claim_id) if is_about_the_same else None,
        "to_correct": done.dossier.answer if can_be_corrected(done.dossier) else None,
    }


def in_place(dossier: Dossier) -> dict[str, object]:
    """The claims, each after the lines of prose that lead to it, and the lines after the last."""
    *before, after = asides(dossier.answer.prose, [each.claim.text for each in dossier.entries])
    badged = zip(with_badges(dossier), before, strict=True)
    return {"entries": [(*entry, lines) for entry, lines in badged], "last_lines": after}


def with_badges(dossier: Dossier) -> list[tuple[Entry, Followed | None]]:
    """Each claim, and if it cites an older version, the citation that has fared worst."""

    def worst(entry: Entry) -> Followed | None:
        followed = filter(None, map(dossier.follow, entry.evidence))
        older = [x for x in followed if x.freshness not in (Freshness.CURRENT, Freshness.UNKNOWN)]
        return min(older, key=lambda each: each.freshness.is_good, default=None)

    return [(entry, worst(entry)) for entry in dossier.entries]

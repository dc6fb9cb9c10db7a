"""Who did what to a case, and when."""

from dataclasses import dataclass, field
from datetime import datetime

from evalset.evidence import Evidence, load_evidence
from evalset.loading import Case, load_cases
from evalset.models import Amendment, Deed, Mark
from reviewer.review.models import Decision

_WORDING = dict(Deed.choices) | {
    "rejected": "rejected the claim",
    "accepted": "accepted the claim",
    "confirmed": "confirmed the right answer",
    "rewritten": "rewrote the right answer",
    "evidence_changed": "changed its evidence",
}


@dataclass(frozen=True)
class Step:
    at: datetime
    person: str
    deed: str
    tag: str | None = None
    note: str | None = None
    # For a step that gave the right answer.
    correction: str | None = None
    unanswerable: bool = False
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def wording(self) -> str:
        return _WORDING[self.deed]


def history_of(case: Case) -> list[Step]:
    """Oldest first."""
    marks = Mark.objects.filter(decision=case.id).select_related("person").order_by("number")
    marked = [Step(x.at, x.person.username, x.deed, x.tag or None, x.note or None) for x in marks]
    decided, *amended = _right_answers(case)
    return [decided, *sorted(marked + amended, key=lambda step: step.at)]


def _right_answers(case: Case) -> list[Step]:
    (first,) = load_cases([case.id], amended=False)
    steps = [
        Step(
            at=case.decided_at,
            person=Decision.objects.values_list("reviewer__username", flat=True).get(pk=case.id),
            deed="accepted" if case.positive else "rejected",
            note=case.note,
            correction=first.correction,
            unanswerable=first.unanswerable,
            evidence=first.evidence,
        )
    ]
    attached = load_evidence([str(case.answer_id)], [str(case.claim_id)])
    amendments = Amendment.objects.filter(decision=case.id).select_related("person")
    for each in amendments.order_by("number"):
        correction, before = each.correction or None, steps[-1]
        deed = "evidence_changed" if each.chose_evidence else "confirmed"
        steps.append(
            Step(
                at=each.at,
                person=each.person.username,
                deed=deed if correction == before.correction else "rewritten",
                correction=correction,
                unanswerable=not correction,
                evidence=attached[str(case.claim_id), str(each.id)],
            )
        )
    return steps

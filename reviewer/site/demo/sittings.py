"""A reviewer's work on a pile of answers.

It is checked and recorded as `decide` does it, but without leases and a whole answer at a time,
which lets the demo start in seconds.
"""

from random import Random
from uuid import UUID

from django.utils import timezone

from reviewer.accounts.models import Person
from reviewer.accounts.people import person_named
from reviewer.answers.dossier import Dossier
from reviewer.review import seen
from reviewer.review.answering.signing import fingerprint, sign_off
from reviewer.review.dockets import Docket, load_docket, lock_answers
from reviewer.review.events import CLAIM_DECIDED
from reviewer.review.inputs import DecisionIn
from reviewer.review.models import Decision
from reviewer.review.state import restate
from reviewer.review.verdicts import check_verdict, new_evidence
from reviewer.site.demo.agenda import Agenda
from reviewer.site.demo.company import HASTY, LEAD
from spans import bulk
from spans.facts import Fact, new_id

Pile = list[tuple[Dossier, list[DecisionIn]]]  # Answers, with a verdict on each claim.


def sit(agenda: Agenda, reviewer: Person, pile: Pile, luck: Random) -> None:
    """Claims that wait for nobody are passed over."""
    docket = load_docket([dossier for dossier, _ in pile])
    for dossier, verdicts in pile:
        facts: dict[UUID, list[Fact]] = {}
        for entry, given in zip(dossier.entries, verdicts, strict=True):
            history, slots = docket.history[entry.claim.id], docket.slots[entry.claim.id]
            if not slots:
                continue
            leased_at = timezone.now()
            dossier.as_of = agenda.spend(_seconds(reviewer.username, given, luck))
            check_verdict(given, dossier, entry, slots[0])
            attached = new_evidence(reviewer, given, dossier, entry) or []
            decision = Decision(
                answer_id=dossier.answer.id,
                claim_id=entry.claim.id,
                number=len(history) + 1,
                reviewer_id=reviewer.pk,
                lease=new_id(),
                digest=seen.fingerprint(given.model_dump_json()),
                lane=slots[0].lane,
                shown=seen.shown(dossier, [*entry.evidence, *attached]),
                leased_at=leased_at,
                decided_at=dossier.as_of,
                verdict=given.verdict.value,
                reason=given.reason or "",
                correction=given.correction or "",
                unanswerable=bool(given.unanswerable),
                replaces_evidence=bool(attached),
            )
            Decision.undo.related.set_cached_value(decision, None)
            history.append(decision)
            for citation in attached:
                citation.decision_id = decision.id
            entry.citations += attached
            facts[decision.id] = [decision, *attached]
        if facts:
            bulk.insert(fact for own in facts.values() for fact in own)
            restate(
                reviewer, Docket([dossier], docket.history, docket.slots), {CLAIM_DECIDED: facts}
            )


def sign(answer_id: UUID) -> None:
    shown = fingerprint(lock_answers([answer_id]))
    sign_off(actor=person_named(LEAD), answer_id=answer_id, shown=shown, prove=lambda: "password")


def _seconds(name: str, given: DecisionIn, luck: Random) -> float:
    usual = 2 if name == HASTY else 45 if given.reason else 16
    return usual * luck.lognormvariate(0, 0.4)

"""Confirming or rewriting a case's right answer, on its evidence as that now stands."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.db import transaction
from pydantic import model_validator

from evalset.audit import CASE_AMENDED
from evalset.cases import Case, CaseFilter, load_cases, rejections
from evalset.models import Amendment
from reviewer.accounts.models import Person
from reviewer.answers.access import access_claim
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Citation
from reviewer.ledger import chain
from reviewer.refusals import Conflict, Invalid, NotFound
from reviewer.review import seen
from reviewer.review.revisions.carrying import carry_forward
from reviewer.schemas import Input, Name, Text
from spans.freshness import Freshness


class AmendmentIn(Input):
    """With neither `correction` nor `unanswerable`, the right answer is confirmed as it is."""

    seen: Name
    correction: Text | None = None
    unanswerable: bool = False

    @model_validator(mode="after")
    def says_something(self) -> Self:
        if not (self.unanswerable or self.correction is None or self.correction.strip()):
            raise ValueError("Write what it should say, or that the sources do not answer this.")
        return self


@dataclass(frozen=True)
class OpenCase:
    case: Case
    dossier: Dossier
    evidence: list[Citation]
    amendments: list[Amendment]

    @property
    def seen(self) -> str:
        return seen.fingerprint([len(self.amendments), seen.shown(self.dossier, self.evidence)])


def access_case(actor: Person, case_id: UUID, *, lock: bool = False) -> OpenCase:
    decision = rejections(actor, CaseFilter()).filter(pk=case_id).first()
    if decision is None:
        raise NotFound("case")
    dossier = access_claim(actor, decision.claim_id, lock=lock)
    (case,), entry = load_cases([case_id]), dossier.entry(decision.claim_id)
    history = Amendment.objects.filter(decision=decision).select_related("person")
    amendments = list(history.order_by("number"))
    own = entry.attached_by(amendments[-1].id if amendments else decision.id)
    evidence = (own or entry.cited) if case.evidence else []
    return OpenCase(case, dossier, [each for each in evidence if each.range], amendments)


@transaction.atomic
def amend_case(*, actor: Person, case_id: UUID, given: AmendmentIn) -> Case:
    freeze_readerships()
    found = access_case(actor, case_id, lock=True)
    if given.seen != found.seen:
        raise Conflict("The case or its source changed while you were reading. Look at it again.")
    if any(found.dossier.freshness(each) == Freshness.CHECKING for each in found.evidence):
        raise Conflict("A new version of its source is still being read. Try again shortly.")
    correction = "" if given.unanswerable else (given.correction or found.case.correction or "")
    evidence = carry_forward(found.dossier, found.evidence) if correction else []
    if correction and found.evidence and not evidence:
        raise Invalid(
            "Its evidence is no longer in force. Say that the sources do not answer this."
        )

    amendment = Amendment.objects.create(
        decision_id=case_id,
        number=len(found.amendments) + 1,
        person=actor,
        at=found.dossier.as_of,
        correction=correction.strip(),
    )
    for citation in evidence:
        citation.decision_id = amendment.id
    Citation.objects.bulk_create(evidence)
    chain.record(actor, CASE_AMENDED, {amendment.id: [amendment, *evidence]})
    return load_cases([case_id])[0]

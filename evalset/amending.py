"""Confirming or rewriting a case's right answer, on its evidence as it now stands or on other."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.db import transaction
from pydantic import model_validator

from evalset.audit import CASE_AMENDED
from evalset.cases import Case, CaseFilter, load_cases, rejections
from evalset.models import Amendment
from evalset.standing import load_marks
from reviewer.accounts.models import Person
from reviewer.answers.access import access_claim
from reviewer.answers.dossier import Dossier
from reviewer.answers.inputs import Citations
from reviewer.answers.models import Audience, Citation
from reviewer.refusals import Conflict, Invalid, NotFound
from reviewer.review import seen
from reviewer.review.attachments import check_attachments
from reviewer.review.dockets import lock_claim
from reviewer.review.regrouping import pass_on_to_corrections
from reviewer.review.revisions.carrying import carry_forward
from reviewer.review.state import restate
from reviewer.schemas import Input, Name, Text
from spans.freshness import Freshness


class AmendmentIn(Input):
    """Whatever is not given is confirmed: the right answer, or its evidence as it now stands."""

    seen: Name
    correction: Text | None = None
    unanswerable: bool = False
    citations: Citations | None = None

    @model_validator(mode="after")
    def says_something(self) -> Self:
        if not (self.unanswerable or self.correction is None or self.correction.strip()):
            raise ValueError("Write what it should say, or that the sources do not answer this.")
        if self.unanswerable and self.citations:
            raise ValueError("What the sources do not answer has no evidence.")
        return self


@dataclass(frozen=True)
class OpenCase:
    case: Case
    dossier: Dossier
    evidence: list[Citation]
    amendments: int
    left_out: bool

    @property
    def seen(self) -> str:
        return seen.fingerprint([self.amendments, seen.shown(self.dossier, self.evidence)])


def access_case(actor: Person, case_id: UUID) -> OpenCase:
    return _open(case_id, access_claim(actor, _claim_of(actor, case_id)))


@transaction.atomic
def amend_case(*, actor: Person, case_id: UUID, given: AmendmentIn) -> Case:
    docket = lock_claim(actor, _claim_of(actor, case_id))
    _claim_of(actor, case_id)  # Whoever held the lock may have undone or purged it.
    dossier, found = docket.dossier, _open(case_id, docket.dossier)
    if given.seen != found.seen:
        raise Conflict("The case or its source changed while you were reading. Look at it again.")
    correction = "" if given.unanswerable else (given.correction or found.case.correction or "")
    evidence = _evidence(actor, found, correction, given)

    amendment = Amendment.objects.create(
        decision_id=case_id,
        number=found.amendments + 1,
        person=actor,
        at=dossier.as_of,
        correction=correction.strip(),
        chose_evidence=bool(given.citations),
    )
    for citation in evidence:
        citation.decision_id = amendment.id
    dossier.entry(found.case.claim_id).citations += Citation.objects.bulk_create(evidence)
    if given.citations:  # Another document may narrow who sees the answer, and so the case.
        pass_on_to_corrections([dossier])
        dossier.answer.state.audience = Audience.objects.of(dossier.readerships)
    restate(actor, docket, {CASE_AMENDED: {amendment.id: [amendment, *evidence]}})
    return load_cases([case_id])[0]


def _claim_of(actor: Person, case_id: UUID) -> UUID:
    found = rejections(actor, CaseFilter()).filter(pk=case_id)
    if claim_id := found.values_list("claim", flat=True).first():
        return claim_id
    raise NotFound("case")


def _open(case_id: UUID, dossier: Dossier) -> OpenCase:
    (case,) = load_cases([case_id])
    entry = dossier.entry(case.claim_id)
    amendments = list(Amendment.objects.filter(decision=case_id).order_by("number"))
    own = entry.attached_by(amendments[-1].id if amendments else case_id)
    evidence = (own or entry.cited) if case.evidence else []
    located, marked = [each for each in evidence if each.range], load_marks([case_id])[str(case_id)]
    return OpenCase(case, dossier, located, len(amendments), marked.left_out)


def _evidence(
    actor: Person, found: OpenCase, correction: str, given: AmendmentIn
) -> list[Citation]:
    """Unsaved citations."""
    if given.citations:
        if not correction:
            raise Invalid("Write what it should say, now that it has evidence.")
        return check_attachments(actor, found.dossier, found.case.claim_id, given.citations)
    if any(found.dossier.freshness(each) == Freshness.CHECKING for each in found.evidence):
        raise Conflict("A new version of its source is still being read. Try again shortly.")
    evidence = carry_forward(found.dossier, found.evidence) if correction else []
    if correction and found.evidence and not evidence:
        raise Invalid(
            "Its evidence is no longer in force. Choose other evidence, or say that the sources "
            "do not answer this."
        )
    return evidence

"""An answer as the API gives it."""

from datetime import datetime
from typing import Any, Protocol, Self
from uuid import UUID

import orjson
from django.conf import settings
from django.db.models import prefetch_related_objects
from django.urls import reverse
from pydantic import BaseModel

from reviewer.accounts.actors import Actor
from reviewer.accounts.models import Person, Risk
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.models import Answer, Citation, Precision, Violation
from reviewer.answers.release import Hold, release_of
from reviewer.answers.status import State, Status
from reviewer.library.links import passage_path
from reviewer.support.kinds import Kind
from spans.freshness import Freshness


class CitationOut(BaseModel):
    document: str | None = None
    version: int | None = None
    start: int | None = None
    end: int | None = None
    quote: str | None = None
    page: int | None = None
    precision: Precision
    freshness: Freshness | None = None
    version_in_force: int | None = None
    changes_on: datetime | None = None
    review_overdue: bool = False
    url: str | None = None


class ViolationOut(BaseModel):
    code: Violation
    detail: str


class ClaimOut(BaseModel):
    id: UUID | None
    text: str
    kind: Kind
    state: State
    violations: list[ViolationOut]
    citations: list[CitationOut]


class SignOffOut(BaseModel):
    name: str
    at: datetime
    meaning: str


class Deed(Protocol):
    @property
    def person(self) -> Person | None: ...
    @property
    def at(self) -> datetime: ...
    @property
    def reason(self) -> str: ...


class DeedOut(BaseModel):
    """`by` is null for what a retention period or a command did."""

    at: datetime
    by: str | None
    reason: str

    @classmethod
    def of(cls, deed: Deed) -> Self:
        return cls(at=deed.at, by=deed.person.username if deed.person else None, reason=deed.reason)


class AnswerOut(BaseModel):
    id: UUID | None
    external_id: str | None
    assistant: str
    question: str
    answered_at: datetime
    status: Status
    risk: Risk
    url: str | None
    releasable: bool
    held_by: list[Hold]
    released_text: str | None
    sign_off: SignOffOut | None
    due_at: datetime | None
    replaced_by: UUID | None
    corrects: UUID | None
    purged: DeedOut | None
    claims: list[ClaimOut]
    unknowns: list[str]
    suggestions: list[str]
    metadata: dict[str, Any]


class Presenter:
    def __init__(self, viewer: Actor) -> None:
        self._groups = viewer.group_names
        self._entitlements = Entitlements()

    def answers(self, dossiers: list[Dossier]) -> list[AnswerOut]:
        answers = [dossier.answer for dossier in dossiers]
        self._entitlements.preload(answers)
        prefetch_related_objects([x for x in answers if x.state.sign_off_id], "sign_offs")
        prefetch_related_objects([x for x in answers if x.is_purged], "purge__person")
        return list(map(self.answer, dossiers))

    def answer(self, dossier: Dossier) -> AnswerOut:
        answer, release = dossier.answer, release_of(dossier, self._entitlements)
        return AnswerOut(
            id=answer.id,
            external_id=answer.external_id,
            assistant=answer.assistant.name,
            question=answer.question,
            answered_at=answer.answered_at,
            status=Status(answer.state.status),
            risk=Risk(answer.state.risk),
            url=settings.PUBLIC_URL + reverse("review:answer", args=[answer.id]),
            releasable=release.releasable,
            held_by=release.holds,
            released_text=release.text,
            sign_off=_sign_off(answer),
            due_at=answer.state.due_at,
            replaced_by=answer.state.replaced_by_id,
            corrects=answer.corrects_id,
            purged=DeedOut.of(answer.purge) if answer.is_purged else None,
            claims=[self.claim(dossier, entry) for entry in dossier.claims],
            unknowns=answer.unknowns,
            suggestions=answer.shown_suggestions,
            metadata=orjson.loads(answer.metadata),
        )

    def claim(self, dossier: Dossier, entry: Entry) -> ClaimOut:
        return ClaimOut(
            id=entry.claim.id,
            text=entry.claim.text,
            kind=Kind(entry.claim.kind),
            state=entry.state,
            violations=[
                ViolationOut(code=code, detail=detail) for code, detail in entry.violations
            ],
            citations=[self.citation(dossier, citation) for citation in entry.evidence],
        )

    def citation(self, dossier: Dossier, citation: Citation) -> CitationOut:
        document, version = dossier.document(citation), dossier.version(citation)
        precision, freshness = Precision(citation.precision), dossier.freshness(citation)
        if document and not self._entitlements.may_read(self._groups, document):
            # An assistant keeps its own answers, but not the text of a document it has since lost.
            return CitationOut(precision=precision, freshness=freshness)
        url = citation.url or None
        if version and citation.range:
            url = settings.PUBLIC_URL + passage_path(version, *citation.range)
        return CitationOut(
            document=document.key if document else None,
            version=version.number if version else None,
            start=citation.start,
            end=citation.end,
            quote=citation.quote or None,
            page=citation.page,
            precision=precision,
            freshness=freshness,
            version_in_force=in_force.number if (in_force := dossier.in_force(citation)) else None,
            changes_on=dossier.changes_on(citation),
            review_overdue=bool(document and document.is_overdue),
            url=url,
        )


def _sign_off(answer: Answer) -> SignOffOut | None:
    if not answer.state.sign_off_id:
        return None
    (held,) = (each for each in answer.sign_offs.all() if each.id == answer.state.sign_off_id)
    return SignOffOut(name=held.name, at=held.at, meaning=held.meaning)

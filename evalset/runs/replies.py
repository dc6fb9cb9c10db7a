"""A new answer as a result keeps it."""

from pydantic import BaseModel

from reviewer.answers.dossier import Dossier, Entry, breaches
from reviewer.answers.models import Citation, Violation
from reviewer.intake.inputs import AnswerIn, ClaimIn


class NewCitation(BaseModel):
    document: str | None
    version: int | None
    start: int
    end: int
    quote: str


class NewClaim(BaseModel):
    text: str
    citations: list[NewCitation]
    violations: list[Violation]

    @property
    def faults(self) -> list[str]:
        return [each.label for each in self.violations]


class NewAnswer(BaseModel):
    claims: list[NewClaim]
    unknowns: list[str]
    suggestions: list[str]
    model: str | None
    prompt_version: str | None


class Kept(BaseModel):
    answer: NewAnswer
    documents: list[int]  # Whoever sees it must be allowed to read them all.


def new_answer(dossier: Dossier) -> NewAnswer:
    answer = dossier.answer
    return NewAnswer(
        claims=[_claim(dossier, entry) for entry in dossier.claims],
        unknowns=answer.unknowns,
        suggestions=answer.suggestions,
        model=answer.model or None,
        prompt_version=answer.prompt_version or None,
    )


def keep(given: AnswerIn, dossier: Dossier, answer: NewAnswer) -> Kept:
    """An answer that cites an unknown document keeps its violations, and none of its words.

    That document may be a forbidden one, and showing the words only if it is not would tell.
    """
    if not any(map(_names_unknown_document, given.all_claims, dossier.claims)):
        return Kept(answer=answer, documents=sorted(dossier.document_ids))
    claims = [NewClaim(text="", citations=[], violations=x.violations) for x in answer.claims]
    wordless = answer.model_copy(update={"claims": claims, "unknowns": [], "suggestions": []})
    return Kept(answer=wordless, documents=[])


def _names_unknown_document(sent: ClaimIn, entry: Entry) -> bool:
    return any(
        found.violation == Violation.UNKNOWN_SOURCE and (named.source is None or found.source_id)
        for named, found in zip(sent.citations, entry.cited, strict=True)
    )


def _claim(dossier: Dossier, entry: Entry) -> NewClaim:
    return NewClaim(
        text=entry.claim.text,
        citations=[_citation(dossier, each) for each in entry.cited if each.range],
        violations=list(dict.fromkeys(breach.code for breach in breaches(entry.cited))),
    )


def _citation(dossier: Dossier, citation: Citation) -> NewCitation:
    assert citation.range
    version = dossier.version(citation)
    return NewCitation(
        document=version.document.key if version else None,
        version=version.number if version else None,
        start=citation.range[0],
        end=citation.range[1],
        quote=citation.quote,
    )

"""The gate for a corrected answer: each claim with its evidence, and the decisions it keeps."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier
from reviewer.answers.inputs import CitationIn
from reviewer.answers.models import Citation, Precision
from reviewer.answers.status import State
from reviewer.intake.corrections.inputs import CorrectedClaimIn
from reviewer.intake.corrections.prefill import Offer, Prefill
from reviewer.refusals import Invalid
from reviewer.review.attachments import check_attachments
from reviewer.review.picker import citable_documents
from reviewer.schemas import MOST_ERRORS_NAMED
from spans.facts import new_id
from spans.freshness import Freshness


@dataclass(frozen=True)
class Line:
    """A claim that has passed. Its evidence still names the rejected answer's sources."""

    text: str
    evidence: list[Citation]
    unchanged: Offer | None = None  # The approved claim that it repeats.


class Faults(Invalid):
    def __init__(self, by_number: dict[int, str]) -> None:
        named = list(by_number.items())[:MOST_ERRORS_NAMED]
        super().__init__(" ".join(f"Claim {number}: {cause}" for number, cause in named))
        self.by_number = by_number


def check_lines(issuer: Person, prefill: Prefill, claims: Sequence[CorrectedClaimIn]) -> list[Line]:
    """As with evidence that a reviewer attaches, a violation is refused in either mode."""
    dossier, lines, faults = prefill.dossier, [], {}
    documents = citable_documents(issuer, dossier.answer).filter(pk__in=dossier.document_ids)
    citable = set(documents.values_list("pk", flat=True))
    for number, given in enumerate(claims, start=1):
        try:
            lines.append(_line(prefill, given.text, _evidence(issuer, prefill, given, citable)))
        except Invalid as fault:
            faults[number] = str(fault)
    if faults:
        raise Faults(faults)
    return lines


def places(citations: Sequence[Citation]) -> set[Hashable]:
    return {citation.place for citation in citations if citation.range}


def _line(prefill: Prefill, text: str, evidence: list[Citation]) -> Line:
    same = [
        offer
        for offer in prefill.offers.values()
        if offer.entry.claim.text.split() == text.split()
        and places(offer.entry.evidence) == places(evidence)
    ]
    if evidence and any(offer.rejection for offer in same):
        raise Invalid("This was rejected. Change its words or its evidence, or drop it.")
    for offer in same:
        if offer.outcome.state in (State.ACCEPTED, State.NOT_A_CLAIM):
            return Line(offer.entry.claim.text, evidence, unchanged=offer)
    if not evidence:
        raise Invalid("It has no evidence in force. Choose some, or drop the claim.")
    return Line(text.strip(), evidence)


def _evidence(
    issuer: Person, prefill: Prefill, given: CorrectedClaimIn, citable: set[int]
) -> list[Citation]:
    dossier, offer = prefill.dossier, given.replaces and prefill.offers.get(given.replaces)
    if given.replaces and not offer:
        raise Invalid("What it replaces is not a claim of this answer.")
    if given.citations is not None or not offer:
        return check_attachments(issuer, dossier, new_id(), given.citations or [])

    in_library = [citation for citation in offer.evidence if citation.version_id]
    if any(citation.document_id not in citable for citation in in_library):
        raise Invalid(
            "The assistant or the person who asked may no longer read the document that it "
            "cites. Choose other evidence."
        )
    if any(dossier.freshness(citation) == Freshness.CHECKING for citation in in_library):
        raise Invalid("A new version of its source has not been compared yet. Try again shortly.")
    # The library may have gained these since, perhaps in a version that is out of date.
    outside = [_as_sent(dossier, each) for each in offer.evidence if not each.version_id]
    return in_library + check_attachments(issuer, dossier, new_id(), outside)


def _as_sent(dossier: Dossier, citation: Citation) -> CitationIn:
    assert citation.source_id
    label = dossier.answer.sources.values_list("label", flat=True).get(pk=citation.source_id)
    if citation.precision == Precision.CHUNK:
        return CitationIn(source=label)
    return CitationIn(source=label, quote=citation.quote, start=citation.start, end=citation.end)

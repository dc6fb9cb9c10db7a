"""From checked claims to the unsaved facts of a corrected answer."""

from collections.abc import Sequence
from typing import Any, TypeVar
from uuid import UUID, uuid4

from reviewer.accounts.models import Person, Risk
from reviewer.accounts.risk_rules import rank
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.models import Answer, Citation, Claim, Source
from reviewer.intake.corrections.inputs import CorrectionIn
from reviewer.intake.corrections.lines import Line, places
from reviewer.intake.corrections.prefill import Offer, evidence_of
from reviewer.review.dockets import Docket
from reviewer.review.models import Decision
from reviewer.support.kinds import kind_of
from spans.facts import Fact, new_id

FactT = TypeVar("FactT", bound=Fact)


def draft_correction(
    issuer: Person, original: Dossier, given: CorrectionIn, lines: Sequence[Line]
) -> tuple[Docket, list[Source]]:
    answer = _answer(issuer, original, given)
    dossier = Dossier(answer, [], original.timelines, inherited=frozenset(original.document_ids))
    docket = Docket([dossier])
    for number, line in enumerate(lines, start=1):
        claim = Claim(
            answer_id=answer.id,
            number=number,
            text=line.text,
            kind=kind_of(line.text),
            is_uncited=not line.evidence,
        )
        entry = Entry(claim, _cite(claim, line.evidence))
        dossier.entries.append(entry)
        if line.unchanged:
            docket.history[claim.id] = _carry_decisions(line.unchanged, entry)
    if rule := dossier.rule_that_raises(answer.risk):
        answer.risk, answer.risk_reason = rule.risk.value, rule.reason
    return docket, _take_over_sources(dossier)


def _answer(issuer: Person, original: Dossier, given: CorrectionIn) -> Answer:
    was, assistant = original.answer, original.answer.assistant
    # At low risk the changed claims would be released with no review.
    risk = max(assistant.risk, was.state.risk, Risk.STANDARD.value, key=rank)
    reason = "It corrects a rejected answer." if risk != assistant.risk else ""
    return Answer(
        assistant=assistant,
        digest=given.digest,
        question=was.question,
        unknowns=[each.strip() for each in given.unknowns],
        suggestions=[],
        requester_id=was.requester_id,
        requester_key=was.requester_key,
        requester_groups=was.requester_groups,
        answered_at=original.as_of,
        received_at=original.as_of,
        metadata=was.metadata,
        reviewers_id=was.reviewers_id,
        mode=assistant.mode,
        risk=risk,
        risk_reason=reason,
        passed_gate=True,
        is_declined=not given.claims,
        is_sampled=False,
        corrects_id=was.id,
        issued_by=issuer,
    )


def _carry_decisions(offer: Offer, entry: Entry) -> list[Decision]:
    """The entry gains the evidence of any vote that was overruled, so that an undo restores it."""
    claim, carried = entry.claim, []
    for number, decision in enumerate(offer.outcome.counted, start=1):
        evidence = evidence_of(offer.entry, decision)
        kept = _copy(
            decision,
            answer_id=claim.answer_id,
            claim_id=claim.id,
            number=number,
            lease=uuid4(),
            replaces_evidence=places(evidence) != places(entry.cited),
            carried_from_id=decision.id,
        )
        if kept.replaces_evidence:
            entry.citations += _cite(claim, evidence, kept.id)
        carried.append(kept)
    return carried


def _cite(
    claim: Claim, evidence: Sequence[Citation], decision_id: UUID | None = None
) -> list[Citation]:
    owner = {"answer_id": claim.answer_id, "claim_id": claim.id, "decision_id": decision_id}
    return [_copy(citation, replaces_id=None, **owner) for citation in evidence]


def _take_over_sources(dossier: Dossier) -> list[Source]:
    """Copies those that are still cited, and points the citations at the copies."""
    cited = Source.objects.in_bulk({c.source_id for c in dossier.citations if c.source_id})
    copies = {pk: _copy(source, answer_id=dossier.answer.id) for pk, source in cited.items()}
    for citation in dossier.citations:
        citation.source_id = citation.source_id and copies[citation.source_id].id
    return list(copies.values())


def _copy(fact: FactT, **changes: Any) -> FactT:
    columns = {each.attname: getattr(fact, each.attname) for each in fact._meta.fields}
    return type(fact)(**columns | changes | {"id": new_id()})

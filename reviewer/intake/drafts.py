"""From answers as sent to unsaved facts that have been through the gate."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from secrets import randbelow

import orjson
from django.utils import timezone

from reviewer.accounts.groups import group_name
from reviewer.accounts.models import Assistant, Risk
from reviewer.accounts.risk_rules import rank
from reviewer.answers.dossier import Dossier, Entry, breaches
from reviewer.answers.gate import Gate, Occasion
from reviewer.answers.models import Answer, Claim, Source
from reviewer.intake.inputs import AnswerIn, ClaimIn, SourceIn
from reviewer.support.kinds import Kind, kind_of
from spans.facts import Fact

DECLINE = "The sources do not answer this question."


@dataclass(frozen=True)
class Draft:
    dossier: Dossier
    sources: list[Source]

    @property
    def facts(self) -> list[Fact]:
        entries = self.dossier.entries
        citations = [citation for entry in entries for citation in entry.citations]
        return [self.dossier.answer, *self.sources, *(e.claim for e in entries), *citations]


def digest_of(given: AnswerIn) -> str:
    content = given.model_dump(mode="json", exclude={"external_id"}, exclude_defaults=True)
    return sha256(orjson.dumps(content, option=orjson.OPT_SORT_KEYS)).hexdigest()


def draft_answers(assistant: Assistant, batch: Sequence[AnswerIn]) -> list[Draft]:
    citations = [each for given in batch for claim in given.all_claims for each in claim.citations]
    keys = [source.document for given in batch for source in given.sources if source.document]
    gate = Gate(assistant, citations, keys)
    gate.expect([each for given in batch for each in _unplaced(given)])
    return [_draft(gate, _answer(assistant, given), given) for given in batch]


def _unplaced(given: AnswerIn) -> list[tuple[str, str]]:
    """Each cited passage that names no document, with what is quoted of it."""
    texts = {each.id: each.text for each in given.sources if each.text and not each.document}
    cited = (each for claim in given.all_claims for each in claim.citations)
    return [(texts[each.source], each.quote or "") for each in cited if each.source in texts]


def _draft(gate: Gate, answer: Answer, given: AnswerIn) -> Draft:
    sources = {source.id: _source(answer, source) for source in given.sources}
    occasion = Occasion(answer, sources, answer.answered_at)
    dossier = Dossier(answer, [], gate.shelf.timelines)
    for sent in given.all_claims:
        claim = _claim(dossier, sent)
        citations = [gate.check(each, claim.id, occasion) for each in sent.citations]
        dossier.entries.append(Entry(claim, citations))
    if rule := dossier.rule_that_raises(answer.risk):
        answer.risk, answer.risk_reason = rule.risk.value, rule.reason
    if answer.risk != Risk.LOW:
        # Only at low risk may something be said without evidence. Elsewhere it is a claim.
        for suggestion in answer.suggestions:
            dossier.entries.append(Entry(_claim(dossier, ClaimIn(text=suggestion)), []))
        answer.suggestions = []

    answer.passed_gate = not any(breaches(entry.cited) for entry in dossier.entries)
    answer.is_declined = not dossier.entries
    is_drawn = randbelow(100) < answer.assistant.sample_percent
    answer.is_sampled = is_drawn and (answer.is_declined or answer.risk == Risk.LOW)
    if answer.is_declined and answer.is_sampled:
        decline = Claim(
            answer_id=answer.id,
            number=Claim.DECLINE,
            text=DECLINE,
            kind=Kind.OTHER.value,
            is_uncited=False,
        )
        dossier.entries.append(Entry(decline, []))
    return Draft(dossier, list(sources.values()))


def _claim(dossier: Dossier, sent: ClaimIn) -> Claim:
    return Claim(
        answer_id=dossier.answer.id,
        number=len(dossier.entries) + 1,
        text=sent.text,
        kind=kind_of(sent.text),
        is_uncited=not sent.citations,
    )


def _answer(assistant: Assistant, given: AnswerIn) -> Answer:
    now, requester = timezone.now(), given.requester
    risk = max(assistant.risk, given.risk or assistant.risk, key=rank)
    answer = Answer(
        assistant_id=assistant.pk,
        external_id=given.external_id,
        digest=digest_of(given),
        question=given.question,
        prose=given.text or "",
        unknowns=given.all_unknowns,
        suggestions=given.suggestions,
        requester_id=requester.id if requester else "",
        requester_key=requester.id.lower() if requester else "",
        requester_groups=sorted(set(map(group_name, requester.groups))) if requester else [],
        answered_at=given.answered_at or now,
        received_at=now,
        model=given.model or "",
        prompt_version=given.prompt_version or "",
        metadata=orjson.dumps(given.metadata).decode(),
        reviewers_id=assistant.reviewers_id,
        mode=assistant.mode,
        risk=risk,
        risk_reason="" if risk == assistant.risk else "The sender asked for it.",
    )
    answer.assistant = assistant
    return answer


def _source(answer: Answer, given: SourceIn) -> Source:
    return Source(
        answer_id=answer.id,
        label=given.id,
        title=given.title or "",
        url=given.url or "",
        text=given.text or "",
        document_key=given.document or "",
        version_number=given.version,
    )

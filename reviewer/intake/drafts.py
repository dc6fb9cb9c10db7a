"""From answers as sent to unsaved facts that have been through the gate."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

import orjson
from django.utils import timezone

from reviewer.accounts.groups import group_name
from reviewer.accounts.models import Assistant, Risk
from reviewer.answers.dossier import Dossier, Entry, breaches
from reviewer.answers.gate import Gate, Occasion
from reviewer.answers.models import Answer, Claim, Source
from reviewer.intake.inputs import AnswerIn, ClaimIn, SourceIn
from reviewer.review.state import set_first_state
from reviewer.support.kinds import kind_of
from spans.facts import Fact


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
    return [_draft(gate, _answer(assistant, given), given) for given in batch]


def _draft(gate: Gate, answer: Answer, given: AnswerIn) -> Draft:
    sources = {source.id: _source(answer, source) for source in given.sources}
    occasion = Occasion(answer, sources, answer.answered_at)
    claims = list(given.all_claims)
    if answer.risk != Risk.LOW:
        # Only at low risk may something be said without evidence. Elsewhere it is a claim.
        claims += [ClaimIn(text=suggestion) for suggestion in answer.suggestions]
        answer.suggestions = []

    entries = []
    for number, sent in enumerate(claims, 1):
        claim = Claim(
            answer_id=answer.id,
            number=number,
            text=sent.text,
            kind=kind_of(sent.text),
            is_uncited=not sent.citations,
        )
        entries.append(
            Entry(claim, [gate.check(each, claim.id, occasion) for each in sent.citations])
        )
    answer.passed_gate = not any(breaches(entry.cited) for entry in entries)
    dossier = Dossier(answer, entries, gate.shelf.timelines)
    set_first_state(dossier)
    return Draft(dossier, list(sources.values()))


def _answer(assistant: Assistant, given: AnswerIn) -> Answer:
    now, requester = timezone.now(), given.requester
    return Answer(
        assistant=assistant,
        external_id=given.external_id,
        digest=digest_of(given),
        question=given.question,
        prose=given.text or "",
        unknowns=given.unknowns,
        suggestions=given.suggestions,
        requester_id=requester.id if requester else "",
        requester_groups=sorted(set(map(group_name, requester.groups))) if requester else [],
        answered_at=given.answered_at or now,
        received_at=now,
        model=given.model or "",
        prompt_version=given.prompt_version or "",
        metadata=orjson.dumps(given.metadata).decode(),
        reviewers_id=assistant.reviewers_id,
        mode=assistant.mode,
        risk=max(assistant.risk, given.risk or assistant.risk, key=Risk.values.index),
    )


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

"""What importing a file would do, judged by its first answers. Nothing is stored."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from reviewer.accounts.models import Assistant, Mode
from reviewer.answers.dossier import Dossier, breaches
from reviewer.answers.models import Answer, Citation
from reviewer.intake.drafts import Draft, draft_answers
from reviewer.intake.importing import identified
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.models import Import
from reviewer.intake.sheets.plans import Plan, opened
from reviewer.intake.sheets.tables import FIRST_ROWS, Table
from reviewer.refusals import Invalid

ENOUGH_NEW = 50
MOST_SHOWN = 5


class ShownCitation(NamedTuple):
    title: str
    quote: str
    is_in_library: bool


class ShownClaim(NamedTuple):
    text: str
    citations: list[ShownCitation]
    violations: list[str]


class ShownAnswer(NamedTuple):
    row: int
    question: str
    answered_at: datetime | None
    claims: list[ShownClaim]
    unknowns: list[str]


@dataclass
class Preview:
    assistant: Assistant
    table: Table | None
    shown: list[ShownAnswer] = field(default_factory=list)
    unreadable: list[tuple[int, str]] = field(default_factory=list)
    new: int = 0
    known: int = 0  # Their ids have been imported.
    failing: int = 0  # Of the new ones.
    is_whole: bool = True

    @property
    def tried(self) -> int:
        return self.new + self.known + len(self.unreadable)

    @property
    def blocked(self) -> int:
        return self.failing if self.assistant.mode == Mode.ENFORCE else 0

    @property
    def is_mostly_blocked(self) -> bool:
        return self.blocked * 2 > self.new


def preview_of(upload: Import, assistant: Assistant, plan: Plan) -> Preview:
    """It reads on past answers that are in already, as new rows tend to come last."""
    with opened(upload, plan) as file:
        preview = Preview(assistant, file.table)
        if file.table and file.table.lack:
            return preview
        lines, seen = file.lines(assistant, FIRST_ROWS), set[str | None]()
        while preview.new < ENOUGH_NEW and (batch := list(islice(lines, ENOUGH_NEW))):
            _try(preview, batch, seen)
        is_short = file.table.is_short if file.table else preview.tried < FIRST_ROWS
        preview.is_whole = is_short and next(lines, None) is None
    return preview


def _try(
    preview: Preview, lines: list[tuple[int, AnswerIn | Invalid]], seen: set[str | None]
) -> None:
    preview.unreadable += [(row, str(x)) for row, x in lines if isinstance(x, Invalid)]
    answers = {row: identified(x) for row, x in lines if isinstance(x, AnswerIn)}
    ids = [each.external_id for each in answers.values()]
    earlier = Answer.objects.filter(assistant=preview.assistant, external_id__in=ids)
    seen.update(earlier.values_list("external_id", flat=True))
    new = {}
    for row, given in answers.items():
        if given.external_id not in seen:
            new[row] = given
            seen.add(given.external_id)
    preview.new += len(new)
    preview.known += len(answers) - len(new)
    drafts = draft_answers(preview.assistant, list(new.values()))
    for (row, given), draft in zip(new.items(), drafts, strict=True):
        preview.failing += not draft.dossier.answer.passed_gate
        if len(preview.shown) < MOST_SHOWN:
            preview.shown.append(_shown(row, given, draft))


def _shown(row: int, given: AnswerIn, draft: Draft) -> ShownAnswer:
    dossier = draft.dossier
    names: dict[object, str] = {source.id: source.title or source.url for source in draft.sources}
    claims = [
        ShownClaim(
            entry.claim.text,
            [
                _cited(dossier, each, names.get(each.source_id))
                for each in entry.cited
                if each.range
            ],
            [breach.detail for breach in breaches(entry.cited)],
        )
        for entry in dossier.claims
    ]
    return ShownAnswer(row, given.question, given.answered_at, claims, dossier.answer.unknowns)


def _cited(dossier: Dossier, citation: Citation, source_name: str | None) -> ShownCitation:
    if citation.document_id is None:
        return ShownCitation(source_name or "", citation.quote, False)
    return ShownCitation(
        dossier.timelines[citation.document_id].document.name, citation.quote, True
    )

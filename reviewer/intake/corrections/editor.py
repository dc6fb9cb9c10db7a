"""The correction form. Every button sends all of it, so nothing is kept between requests."""

from dataclasses import dataclass
from typing import Annotated, Self
from uuid import UUID

import orjson
from django.http import QueryDict
from pydantic import Field, TypeAdapter

from reviewer.accounts.forms import parse_form
from reviewer.accounts.models import Person
from reviewer.answers.models import Answer
from reviewer.intake.corrections.inputs import CorrectedClaimIn, CorrectionIn
from reviewer.intake.corrections.lines import Faults
from reviewer.intake.corrections.prefill import Prefill
from reviewer.intake.inputs import MOST_CLAIMS
from reviewer.refusals import Invalid, Refusal
from reviewer.review.picker import chosen_citations

# One field for all that is not typed: a long answer would pass the limit on a form's fields.
Layout = Annotated[list[tuple[UUID | None, bool, list[str]]], Field(max_length=MOST_CLAIMS)]
_LAYOUT: TypeAdapter[Layout] = TypeAdapter(Layout)


@dataclass(eq=False)
class Row:
    replaces: UUID | None
    is_dropped: bool
    chosen: list[str]  # The picker's values. With none, it keeps the evidence that is offered.
    text: str


@dataclass
class Editor:
    rows: list[Row]
    unknowns: str
    picking: Row | None = None
    focus: Row | None = None

    @classmethod
    def starting_from(cls, prefill: Prefill) -> Self:
        rows = [Row(pk, offer.is_dropped, [], offer.text) for pk, offer in prefill.offers.items()]
        return cls(rows, "\n".join(" ".join(each.split()) for each in prefill.unknowns))

    @classmethod
    def sent_as(cls, form: QueryDict) -> Self:
        # Browsers send each line break in a text area as CRLF.
        texts = [text.replace("\r\n", "\n") for text in form.getlist("text")]
        try:
            layout = _LAYOUT.validate_json(form.get("layout", ""))
            rows = [Row(*rest, text) for rest, text in zip(layout, texts, strict=True)]
        except ValueError:
            raise Invalid("The form could not be read. Open it again.") from None
        editor = cls(rows, form.get("unknowns", ""))
        editor.picking = editor._row_at(form.get("picking", ""))
        if editor.picking:
            editor.picking.chosen = list(dict.fromkeys(form.getlist("evidence")))
        return editor

    @property
    def layout(self) -> str:
        return orjson.dumps([(x.replaces, x.is_dropped, x.chosen) for x in self.rows]).decode()

    @property
    def kept(self) -> list[Row]:
        return [row for row in self.rows if not row.is_dropped]

    def press(self, button: str) -> None:
        """A button's value is what to do and, after a space, to which row."""
        deed, _, index = button.partition(" ")
        if deed == "add" and len(self.rows) < MOST_CLAIMS:
            self.rows.append(Row(None, False, [], ""))
            self.focus, self.picking = self.rows[-1], None
        if (row := self._row_at(index)) is None:
            return
        self.focus, self.picking = row, row if deed == "pick" else None
        if deed in ("up", "down"):
            at = self.rows.index(row)
            self.rows.insert(max(at + (1 if deed == "down" else -1), 0), self.rows.pop(at))
        elif deed in ("drop", "keep"):
            row.is_dropped = deed == "drop"
        elif deed == "revert":
            row.chosen = []

    def correction(self, person: Person, answer: Answer) -> CorrectionIn:
        claims, faults = [], {}
        for number, row in enumerate(self.kept, start=1):
            try:
                claims.append(_claim(person, answer, row))
            except Refusal as fault:
                faults[number] = str(fault)
        if faults:
            raise Faults(faults)
        unknowns = [line for line in self.unknowns.splitlines() if line.strip()]
        return parse_form(CorrectionIn, {"claims": claims, "unknowns": unknowns})

    def _row_at(self, index: str) -> Row | None:
        return next((row for at, row in enumerate(self.rows) if str(at) == index), None)


def _claim(person: Person, answer: Answer, row: Row) -> CorrectedClaimIn:
    if not row.text.strip():
        raise Invalid("Write the claim, or drop it.")
    citations = chosen_citations(person, answer, row.chosen) or None
    return parse_form(
        CorrectedClaimIn, {"text": row.text, "replaces": row.replaces, "citations": citations}
    )

"""From the rows of one answer to that answer, as if it had been sent."""

import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

import orjson
from pydantic import model_serializer

from reviewer.answers.inputs import MOST_CITATIONS
from reviewer.intake.inputs import LONGEST_TEXT, AnswerIn, has_claims
from reviewer.intake.prose.markers import find_markers
from reviewer.intake.sheets.columns import Holds
from reviewer.intake.sheets.documents import Catalogue
from reviewer.intake.sheets.moments import DateOrder, read_moment
from reviewer.intake.sheets.records import Record
from reviewer.intake.sheets.references import Reference, references_in
from reviewer.refusals import Invalid
from reviewer.schemas import parse

Fields = dict[str, Any]
Claims = list[tuple[str, list[Reference]]]

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_STRAIGHTENED = str.maketrans("‘’“”–—", "''\"\"--")


class SheetAnswer(AnswerIn):
    fingerprint: str

    @model_serializer
    def as_written(self) -> Fields:
        """A repeat is told by this, so rows stay the same answer when the library has changed."""
        return {"fingerprint": self.fingerprint}


def answer_of(rows: Sequence[Record], order: DateOrder | None, catalogue: Catalogue) -> AnswerIn:
    for row in rows:
        if row.fault:
            raise Invalid(row.fault if len(rows) == 1 else f"Row {row.number}: {row.fault}")
    values = {holds: value for row in reversed(rows) for holds, value in row.values.items()}
    first = Record(rows[0].number, "", values)
    if not first[Holds.QUESTION]:
        raise Invalid("It has no question.")
    for holds in (Holds.QUESTION, Holds.ANSWER):
        if any(row[holds] not in ("", first[holds]) for row in rows):
            raise Invalid(f"Rows with this id have different {holds}s.")
    if any(len(row[holds]) > LONGEST_TEXT for row in rows for holds in (Holds.ANSWER, Holds.CLAIM)):
        raise Invalid(f"The answer is longer than the limit of {LONGEST_TEXT:,} characters.")
    if _ROUNDED.fullmatch(first[Holds.ID]):
        raise Invalid(f"The id was rounded to {first[Holds.ID]}. Format its column as text.")

    sources = _Sources(catalogue)
    if first[Holds.CLAIM]:
        said = _claims_in(rows)
        content = {"claims": [{"text": x, "citations": sources.cite(cited)} for x, cited in said]}
    elif text := first[Holds.ANSWER]:
        listed = [each for row in rows for each in references_in(row.evidence)]
        said = [(text, _labelled(listed, text))]
        content = _prose(*said[0], sources)
    else:
        raise Invalid("It has no answer.")

    fields = _occasion(first, order)
    fingerprint = _digest(fields, said)
    # By its first claim alone, so that claims added later cannot bring the others in again.
    identity = _digest(fields, said[:1])
    fields |= {"external_id": first[Holds.ID] or f"sheet-{identity}", "fingerprint": fingerprint}
    return parse(SheetAnswer, fields | content | {"sources": list(sources.sent.values())})


def _occasion(row: Record, order: DateOrder | None) -> Fields:
    groups = re.findall(r"[^\s,;\[\]\"'][^\n,;\[\]\"']*", row[Holds.GROUPS])
    return {
        "question": row[Holds.QUESTION],
        "answered_at": read_moment(row[Holds.DATE], order) if row[Holds.DATE] else None,
        "model": row[Holds.MODEL],
        "prompt_version": row[Holds.PROMPT_VERSION],
        "requester": {"id": row[Holds.REQUESTER], "groups": groups},
    }


def _digest(fields: Fields, said: Claims) -> str:
    moment = fields["answered_at"]
    minute = moment and moment.timestamp() // 60  # Excel drops the seconds when it saves CSV.
    claims = [
        [_plain(text), *({name: _plain(x) for name, x in each.parts.items()} for each in cited)]
        for text, cited in said
    ]
    occasion = fields | {"question": _plain(fields["question"]), "answered_at": minute}
    try:
        return sha256(orjson.dumps([occasion, claims])).hexdigest()[:32]
    except orjson.JSONEncodeError:  # An escape in a cell can stand for a lone surrogate.
        raise Invalid("It holds a broken character. Type the cell again.") from None


def _plain(text: str) -> str:
    """Without what editors and encodings change by themselves."""
    return " ".join(text.translate(_STRAIGHTENED).split())


def _labelled(listed: list[Reference], text: str) -> list[Reference]:
    """By the labels that they came with, if markers use those; otherwise by their places."""
    labels = [each.label for each in listed if each.parts]
    are_numbers = all(label.isdecimal() and len(label) < 3 for label in labels)
    are_used = all(labels) and (are_numbers or any(f"[{label}" in text for label in labels))
    if not (are_used and len(set(labels)) == len(labels)):
        listed = [replace(each, label=str(number)) for number, each in enumerate(listed, 1)]
    return [each for each in listed if each.parts]


def _claims_in(rows: Sequence[Record]) -> Claims:
    """A claim that is repeated or left blank has more evidence in that row."""
    claims: dict[str, list[Reference]] = {}
    text = next(row[Holds.CLAIM] for row in rows if row[Holds.CLAIM])
    for row in rows:
        text = row[Holds.CLAIM] or text
        listed = _labelled(references_in(row.evidence), text)
        marks = find_markers(text, [each.label for each in listed])
        named = {citation.source for mark in marks for citation in mark.citations}
        cited = [each for each in listed if each.label in named]
        if not 0 < len(cited) == len(named):
            cited = listed  # Any markers count the whole answer's sources, not this row's.
        words = text
        for mark in reversed(marks):
            words = words[: mark.start].rstrip(" ") + words[mark.end :]
        claims.setdefault(words.strip(), []).extend(replace(each, label="") for each in cited)
    return [(words, list(dict.fromkeys(cited))) for words, cited in claims.items()]


def _prose(text: str, listed: list[Reference], sources: "_Sources") -> Fields:
    citations = sources.cite(listed)
    by_label = {each.label: citation for each, citation in zip(listed, citations, strict=True)}
    if not find_markers(text, list(by_label)):
        if len(citations) > MOST_CITATIONS:
            raise Invalid(f"With no markers like [1], it can have up to {MOST_CITATIONS} passages.")
        whole = {"start": 0, "end": len(text), "citations": citations}
        return {"text": text, "annotations": [whole] if has_claims(text) else []}
    if all(citation == {"source": label} for label, citation in by_label.items()):
        return {"text": text}
    # A marker can only name a source, and these are quotes or documents.
    split = _split(text, listed)
    claims = [
        {
            "text": claim.text,
            "citations": [by_label.get(x.source or "", x) for x in claim.citations],
        }
        for claim in split.all_claims
    ]
    return {"claims": claims, "unknowns": split.all_unknowns}


def _split(text: str, listed: list[Reference]) -> AnswerIn:
    stand_ins = [{"id": each.label, "text": each.text or each.document or "-"} for each in listed]
    return parse(AnswerIn, {"question": "-", "text": text, "sources": stand_ins})


class _Sources:
    """Those that an answer's citations need sent with it."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.sent: dict[Reference, Fields] = {}

    def cite(self, references: list[Reference]) -> list[Fields]:
        return [self._citation(each) for each in references]

    def _citation(self, given: Reference) -> Fields:
        key = self._catalogue.key_of(given.document) if given.document else None
        if given.document and not given.text:
            # A quote is no evidence for itself, unless it is from a page outside the library.
            key = key or self._catalogue.key_at_start_of(given.document)
            if key or not given.url:
                return {"document": key or given.document, "quote": given.quote or None}
        source = {
            "id": given.label or str(len(self.sent) + 1),
            "text": given.text or given.quote,
            "title": given.document,
            "url": given.url,
            "document": key,
        }
        citation = {"source": self.sent.setdefault(given, source)["id"]}
        return citation | {"quote": given.quote} if given.text and given.quote else citation

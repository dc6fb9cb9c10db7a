"""Passages for a question: each a span that search found, with what a careful reader needs too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from reviewer.intake.asking.fit import Question
from reviewer.support.evidence import governing_links
from spans import sentences
from spans.excerpts import load_excerpts
from spans.governing import Link, Role
from spans.lines import Line
from spans.models import Document, Span, Version
from spans.search import search
from spans.search.candidates import term_counts
from spans.terms import terms

MOST_FOUND = 12
LIST_REACH = 2000  # Characters on each side of the span that was found.
USUAL_MOST = 3000  # Characters in a passage. Only what governs it directly goes beyond.

# What a passage may go without, for want of room. The last goes first.
_DISTANT = (Role.referrer, Role.reference, Role.definition)


@dataclass(frozen=True)
class Passage:
    version: Version
    lines: list[Line]  # In reading order, with its headings. They need not adjoin.
    is_whole: bool

    @property
    def document(self) -> Document:
        return self.version.document

    @property
    def length(self) -> int:
        return _length(self.lines)


def find_passages(question: str, documents: QuerySet[Document]) -> list[Passage]:
    """The best first. A span that an earlier passage holds makes none of its own."""
    found = search(question, documents=documents, limit=MOST_FOUND)
    reach = LIST_REACH + sentences.MAX_LENGTH  # Far enough to tell whether a list goes on.
    places = [(span.version_id, (span.start, span.end)) for span in found]
    excerpts = load_excerpts(places, before=reach, after=reach)
    rules = [_rule(span, excerpt.lines) for span, excerpt in zip(found, excerpts, strict=True)]
    links = [_links(lines) for lines, _ in rules]
    linked = [
        (span.version_id, (link.start, link.end))
        for span, its_links in zip(found, links, strict=True)
        for link in its_links
    ]
    loaded = iter(load_excerpts(linked, before=0, after=0))

    passages: list[Passage] = []
    for span, (lines, is_whole), its_links in zip(found, rules, links, strict=True):
        parts = [(link.role, next(loaded).marked) for link in its_links]
        if not any(line.id == span.id for earlier in passages for line in earlier.lines):
            passages.append(_assemble(span.version, lines, parts, is_whole=is_whole))
    return passages


def weigh(question: str, documents: QuerySet[Document]) -> Question:
    total, counts = term_counts(list(set(terms(question))), documents)
    return Question(question, counts, total)


def _rule(span: Span, nearby: list[Line]) -> tuple[list[Line], bool]:
    """The span with any list that it opens or is in, and whether that is all of the list.

    "You qualify if:" says nothing without its items, and one item may not be enough to qualify.
    """
    own = next(line for line in nearby if line.id == span.id)
    leads = {line.start for line in nearby if line.block == own.block}
    leads |= {x.start for x in nearby if x.start in _lead_ins(own)[:1] and x.text.endswith(":")}
    listed = [x for x in nearby if x is own or leads.intersection(_lead_ins(x))]
    within = [x for x in listed if abs(x.start - own.start) <= LIST_REACH]
    return within, len(within) == len(listed)


def _lead_ins(line: Line) -> list[int]:
    """Where each starts, the innermost first."""
    starts = (start for role, start, _ in line.governing if role == Role.lead_in)
    return sorted(starts, reverse=True)


def _links(lines: list[Line]) -> list[Link]:
    return governing_links((lines[0].start, lines[-1].end), lines)


def _assemble(
    version: Version, own: list[Line], parts: Sequence[tuple[Role, list[Line]]], *, is_whole: bool
) -> Passage:
    lines = [*own, *(line for role, part in parts if role not in _DISTANT for line in part)]
    for part in (part for wanted in _DISTANT for role, part in parts if role == wanted):
        if _length(lines) + _length(part) <= USUAL_MOST:
            lines += part
        else:
            is_whole = False
    by_start = {line.start: line for line in lines}
    return Passage(version, [by_start[start] for start in sorted(by_start)], is_whole)


def _length(lines: Iterable[Line]) -> int:
    return sum(len(line.text) for line in lines)

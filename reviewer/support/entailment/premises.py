"""The few sentences of the evidence that bear on a statement."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from reviewer.support.english.phrases import Phrase
from reviewer.support.english.vocabulary import Senses
from reviewer.support.result import CITED, SENTENCE, Passage
from spans.governing import Role
from spans.sentences import sentence_ranges

BUDGET = 700  # Characters. The best sentence is taken whole, however long.

_REPEAT = 0.25  # What a word is worth once a chosen line has it.
# A list item or a table row means little without its lead-in or header.
_CORE = (CITED, SENTENCE, Role.lead_in, Role.header_row)
_SENTENCE_END = re.compile(r"[^\w,;]")
_LABEL = r"(?:[-*•]|\(?\w{1,4}[.)])\s"
_ITEM = re.compile(rf"{_LABEL}|[a-z]")
# A line that goes on in lower case was only wrapped, as is most of a text whose lines are short.
_WIDEST_WRAPPED = 120
_BREAK = re.compile(r"\n(?![ \t]*[a-z]{2})")
_BREAK_IF_WRAPPED = re.compile(rf"\n(?=[ \t\r]{{0,20}}(?:[\n|#]|{_LABEL}))")


class Line(NamedTuple):
    """A sentence, or a line of one: headings and list items often have no full stop."""

    text: str
    senses: Senses
    is_core: bool
    lead_in: int | None  # The line that it completes.


def lines_of(evidence: Sequence[Passage]) -> list[Line]:
    """In reading order. A part that is quoted gives way to its whole sentence."""
    wholes = [" ".join(text.split()) for text, role in evidence if role == SENTENCE]
    lines: list[Line] = []
    for passage, role in evidence:
        for text in _split(passage):
            if role != CITED or not any(text in whole for whole in wholes):
                senses = Phrase.read(text, (0, len(text))).senses
                lines.append(Line(text, senses, role in _CORE, _lead_in(text, lines)))
    return lines


def premise_for(statement: str, lines: Sequence[Line], budget: int = BUDGET) -> str:
    """Short cited text is read whole. Then each line taken adds most to what is covered."""
    words = {word.stem: word for word in Phrase.read(statement, (0, len(statement))).content}
    wanted = [
        (word.weight * math.log(1 + len(lines) / len(holders)), holders)
        for word in words.values()
        if (holders := {at for at, line in enumerate(lines) if line.senses & word.senses})
    ]

    def with_lead_in(at: int) -> set[int]:
        return {at} if (lead_in := lines[at].lead_in) is None else {at, lead_in}

    def fits(some: set[int]) -> bool:
        return sum(len(lines[at].text) + 1 for at in some) <= budget

    core = {at for at, line in enumerate(lines) if line.is_core}
    chosen = core if fits(core) else set()
    while True:
        gains: dict[int, float] = {}
        for worth, holders in wanted:
            left = worth * _REPEAT ** len(holders & chosen)
            for at in holders - chosen:
                gains[at] = gains.get(at, 0) + left
        if not chosen:
            chosen = with_lead_in(max(sorted(core), key=lambda at: gains.get(at, 0)))
        elif fitting := [at for at in sorted(gains) if fits(chosen | with_lead_in(at))]:
            chosen |= with_lead_in(max(fitting, key=gains.__getitem__))
        else:
            return " ".join(lines[at].text for at in sorted(chosen))


def _split(passage: str) -> Iterator[str]:
    is_wrapped = all(len(line) <= _WIDEST_WRAPPED for line in passage.split("\n"))
    for block in (_BREAK_IF_WRAPPED if is_wrapped else _BREAK).split(passage):
        # A sentence that was cut for its length is put together again: its end may qualify it.
        ends = [end for _, end in sentence_ranges(block) if _SENTENCE_END.match(block, end - 1)]
        for start, end in pairwise([0, *ends, len(block)]):
            if text := " ".join(block[start:end].split()):
                yield text


def _lead_in(text: str, earlier: Sequence[Line]) -> int | None:
    if earlier and earlier[-1].text.endswith(":"):
        return len(earlier) - 1
    return earlier[-1].lead_in if earlier and _ITEM.match(text) else None

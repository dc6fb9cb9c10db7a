"""The few sentences of the evidence that bear on a statement."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reviewer.support.result import CITED, SENTENCE, Passage
from spans.governing import Role
from spans.sentences import sentence_ranges
from spans.terms import terms

BUDGET = 600  # Characters. The best sentence is taken whole, however long.

_REPEAT = 0.25  # What a term is worth once a chosen sentence has it.
# A list item or a table row means little without its lead-in or header.
_CORE = (CITED, SENTENCE, Role.lead_in, Role.header_row)
# A line that goes on in lower case was only wrapped.
_BREAK = re.compile(r"\n(?![ \t]*[a-z]{2})")


class Sentence(NamedTuple):
    text: str
    terms: frozenset[str]
    is_core: bool


def sentences_of(evidence: Sequence[Passage]) -> list[Sentence]:
    """In reading order, each once. A quoted part gives way to its whole sentence."""
    wholes = [" ".join(each.text.split()) for each in evidence if each.role == SENTENCE]
    found: dict[str, Sentence] = {}
    for passage in evidence:
        for block in _BREAK.split(passage.text):
            for start, end in sentence_ranges(block):
                text = " ".join(block[start:end].split())
                if passage.role != CITED or not any(text in whole for whole in wholes):
                    found[text] = Sentence(text, frozenset(terms(text)), passage.role in _CORE)
    return list(found.values())


def premise_for(statement: str, sentences: Sequence[Sentence], budget: int = BUDGET) -> str:
    """Short cited text is read whole. Then each sentence taken adds most to what is covered."""
    chosen = [each for each in sentences if each.is_core]
    if _length(chosen) > budget:
        chosen = []
    wanted = set(terms(statement))
    counts = Counter(term for each in sentences for term in each.terms & wanted)
    worth = {term: math.log(1 + len(sentences) / count) for term, count in counts.items()}

    def gain(sentence: Sentence) -> float:
        return math.fsum(
            worth[term] * _REPEAT ** sum(term in each.terms for each in chosen)
            for term in sentence.terms & wanted
        )

    chosen = chosen or [max(sentences, key=gain)]
    while True:
        room = budget - _length(chosen)
        fitting = (x for x in sentences if len(x.text) <= room and x not in chosen and gain(x))
        if (best := max(fitting, key=gain, default=None)) is None:
            return " ".join(each.text for each in sentences if each in chosen)
        chosen.append(best)


def _length(sentences: Sequence[Sentence]) -> int:
    return sum(len(each.text) + 1 for each in sentences)

"""How much of a question a passage speaks of. Search ranks passages, but never says "none"."""

import re
from collections.abc import Mapping
from math import log
from typing import NamedTuple

from reviewer.support.english.vocabulary import GENERAL_WEIGHT, Senses
from reviewer.support.english.words import read_words
from spans.terms import terms

# As if the library had this many more passages: in a small one, a common word is rare too.
UNSEEN_PASSAGES = 200

_ASKING = re.compile(r"(?:[^.!?\n]|[.!](?=\S))+[?？؟]")


class Topic(NamedTuple):
    term: str
    senses: Senses
    weight: float


class Question:
    def __init__(self, text: str, counts: Mapping[str, int], total: int) -> None:
        """`counts` has how many of the library's `total` passages hold each term."""
        self._counts, self._total = counts, total
        # People add their circumstances, which no rule will repeat. So what they ask counts alone.
        readings = map(self._topics, {text, *_ASKING.findall(text)})
        self._readings = [topics for topics in readings if topics]

    def fit(self, passage: str) -> float:
        """From 0 to 1: the share of its subject words that the passage has, rare ones foremost."""
        held = set(terms(passage))
        senses = {sense for word in read_words(passage, 0, len(passage)) for sense in word.senses}
        shares = (
            sum(x.weight for x in topics if x.term in held or x.senses & senses)
            / sum(x.weight for x in topics)
            for topics in self._readings
        )
        return max(shares, default=0)

    def _topics(self, text: str) -> list[Topic]:
        topics = {}
        for word in read_words(text, 0, len(text)):
            # A figure is more often the asker's own than the rule's.
            weight = GENERAL_WEIGHT if word.form[0].isdigit() else word.weight
            for term in terms(word.form) if weight else ():
                topics[term] = Topic(term, word.senses, weight * self._rarity(term))
        return list(topics.values())

    def _rarity(self, term: str) -> float:
        return log(1 + (self._total + UNSEEN_PASSAGES) / (self._counts.get(term, 0) + 1))

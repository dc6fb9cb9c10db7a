"""BM25, with a bonus for the query's words standing side by side."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import pairwise
from math import log

from spans.search.candidates import Candidate
from spans.terms import terms

K1, B = 1.2, 0.75
USUAL_LENGTH = 250  # Characters of terms in a passage.
PAIR_WEIGHT = 0.3
LEAD_IN_WEIGHT = 0.5


class Scorer:
    def __init__(self, query: Sequence[str], counts: Mapping[str, int], total: int) -> None:
        self._rarity = {t: log(1 + (total - n + 0.5) / (n + 0.5)) for t, n in counts.items()}
        self._words = {f" {term} ": weight for term, weight in self._rarity.items()}
        self._pairs = {
            f" {a} {b} ": PAIR_WEIGHT * min(self._rarity[a], self._rarity[b])
            for a, b in pairwise(query)
            if a in counts and b in counts
        }

    def best(self, candidates: Iterable[Candidate], how_many: int) -> dict[Candidate, float]:
        # A tie goes to the earlier passage, so that both databases give one order.
        scored = ((self._passage(each.terms), -each.id, each) for each in candidates)
        return {candidate: score for score, _, candidate in nlargest(how_many, scored)}

    def sentence(self, text: str, lead_in: str) -> float:
        own = set(terms(text))
        inherited = set(terms(lead_in)) - own if lead_in else ()
        return self._weigh(own) + LEAD_IN_WEIGHT * self._weigh(inherited)

    def _weigh(self, found: Iterable[str]) -> float:
        return sum(self._rarity.get(term, 0) for term in sorted(found))

    def _passage(self, text: str) -> float:
        damping = K1 * (1 - B + B * len(text) / USUAL_LENGTH)
        words = sum(
            w * n / (n + damping) for word, w in self._words.items() if (n := text.count(word))
        )
        return words + sum(weight for pair, weight in self._pairs.items() if pair in text)

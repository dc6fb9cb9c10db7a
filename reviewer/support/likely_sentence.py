"""Where to look first in a long passage. It is shown as a suggestion and decides nothing."""

from reviewer.support.english.vocabulary import SYNONYMS
from spans.sentences import sentence_ranges
from spans.terms import terms

LEAST_IN_COMMON = 2


def likely_sentence(claim: str, passage: str) -> tuple[int, int] | None:
    """By search terms, which unlike the checks cover every language."""
    sentences, wanted = sentence_ranges(passage), set(terms(claim))
    if len(sentences) < 2:
        return None
    shared = {(a, b): _weigh(wanted, set(terms(passage[a:b]))) for a, b in sentences}
    best = max(shared, key=shared.__getitem__)
    return best if shared[best] >= LEAST_IN_COMMON else None


def _weigh(wanted: set[str], given: set[str]) -> float:
    """A figure that both give is most often the point of the claim; a synonym is a weaker sign."""
    senses = {sense for term in given for sense in SYNONYMS.get(term, ())}
    reworded = sum(not senses.isdisjoint(SYNONYMS.get(term, ())) for term in wanted - given)
    return sum(1.5 if term.isdigit() else 1 for term in wanted & given) + 0.6 * reworded

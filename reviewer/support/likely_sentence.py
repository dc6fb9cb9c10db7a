"""Where to look first in a long passage. It is shown as a suggestion and decides nothing."""

from spans.sentences import sentence_ranges
from spans.terms import terms

FEWEST_SHARED_TERMS = 2


def likely_sentence(claim: str, passage: str) -> tuple[int, int] | None:
    sentences, wanted = sentence_ranges(passage), set(terms(claim))
    if len(sentences) < 2:
        return None
    shared = {(a, b): len(wanted.intersection(terms(passage[a:b]))) for a, b in sentences}
    best = max(shared, key=shared.__getitem__)
    return best if shared[best] >= FEWEST_SHARED_TERMS else None

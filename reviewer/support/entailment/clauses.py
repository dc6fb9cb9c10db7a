"""The parts of a claim that can be true or false by themselves."""

import re

from spans.sentences import sentence_ranges
from spans.terms import terms

MOST_CLAUSES = 4

_LEAST_TERMS = 3
_JOINT = re.compile(
    r";\s+|\s+[—–]\s+|,\s+(?:and|but|while|whereas|although|though|so|yet)\s+"
    r"|,\s+(?=(?:which|who|where|including|such as|with|[a-z]{3,}ing)\s)"
    r"|\s+(?:and|but)\s+(?=(?:it|they|he|she|you|we|is|are|was|were|has|have|had|can|may|must|"
    r"will|also|then|later|[a-z]{3,}ed)\s)"
)


def clauses_of(claim: str) -> list[str]:
    """In order. A part too short to test, or past the last allowed, stays with its neighbour."""
    joints = []
    for start, end in sentence_ranges(claim):
        joints += [(start, start), *(joint.span() for joint in _JOINT.finditer(claim, start, end))]
    clauses: list[str] = []
    start = 0
    for end, following in joints:
        sides = claim[start:end], claim[following:]
        if len(clauses) + 1 < MOST_CLAUSES and min(len(terms(x)) for x in sides) >= _LEAST_TERMS:
            clauses.append(claim[start:end].strip())
            start = following
    return [*clauses, claim[start:].strip()]

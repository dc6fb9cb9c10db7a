"""From what the checks found, and the words that claim and source share, to one figure."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from reviewer.support.comparison import WORTH_SHOWING, Comparison, Doubt
from reviewer.support.english.phrases import beyond, senses_of, share

# Of a logistic regression. `python -m tests.benchmarks support` fits them again and prints them.
WEIGHTS = {
    "bias": -1.93,
    "claim_in_evidence": 0.91,
    "claim_in_focus": 1.46,
    "focus_in_claim": 2.32,
    "unknown_names": -0.27,
}


class Measures(NamedTuple):
    wording: dict[str, float]  # By the names of the weights.
    finding: float  # The strength of the strongest finding, or 0 without any.


def measure(comparison: Comparison, doubts: Sequence[Doubt]) -> Measures:
    """Each measure compares the claim with its evidence: none can be read off the claim alone."""
    claim, rule = comparison.claim, comparison.focus[0]
    # "Two weeks" and "14 days" share no word.
    equal = senses_of(
        figure.phrase
        for own, given in product(comparison.figures, rule.figures)
        if own.is_given_by(given)
        for figure in (own, given)
    )
    known = comparison.known | equal
    in_focus = comparison.focus_senses | comparison.question.senses | equal
    # Names and defined terms say what a claim is about; the other words say what it asserts.
    asserted = [x for x in claim.content if not x.is_capitalised and x.form.isalpha()]
    names = [word for word in claim.words[1:] if word.weight and word.is_capitalised]
    wording = {
        "bias": 1,
        "claim_in_evidence": share(asserted or claim.content, known),
        "claim_in_focus": share(asserted or claim.content, in_focus),
        "focus_in_claim": share(rule.content, claim.senses | equal),
        "unknown_names": math.log1p(len({word.stem for word in beyond(names, known)})),
    }
    strongest = max((doubt.strength for doubt in doubts), default=0)
    return Measures(wording, strongest if strongest >= WORTH_SHOWING else 0)


def support(measures: Measures, weights: Mapping[str, float] = WEIGHTS) -> float:
    """A finding at least halves it, so shared words never outweigh a dropped condition."""
    odds = sum(weights[name] * value for name, value in measures.wording.items())
    return (0.8 - 0.6 * measures.finding if measures.finding else 1) / (1 + math.exp(-odds))

"""From what the checks found, and the words that claim and source share, to one figure."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reviewer.support.comparison import WORTH_SHOWING, Comparison, Doubt
from reviewer.support.english.phrases import beyond, share

# Of a logistic regression. `python -m tests.benchmarks support` fits them again and prints them.
WEIGHTS = {
    "bias": -1.26,
    "claim_in_evidence": 1.01,
    "claim_in_focus": 0.83,
    "focus_in_claim": 1.54,
    "unknown_names": -0.09,
    "unknown_part": -0.74,
}


class Measures(NamedTuple):
    wording: dict[str, float]  # By the names of the weights.
    finding: float  # The strength of the strongest finding, or 0 without any.


def measure(comparison: Comparison, doubts: Sequence[Doubt]) -> Measures:
    """Each measure compares the claim with its evidence: none can be read off the claim alone."""
    claim, asked = comparison.claim, comparison.question.senses
    known = comparison.senses | asked
    # Names and defined terms say what a claim is about; the other words say what it asserts.
    asserted = [x for x in claim.content if not x.is_capitalised and x.form.isalpha()]
    names = [word for word in claim.words[1:] if word.weight and word.is_capitalised]
    wording = {
        "bias": 1,
        "claim_in_evidence": share(asserted or claim.content, known),
        "claim_in_focus": share(asserted or claim.content, comparison.focus_senses | asked),
        "focus_in_claim": share(comparison.focus[0].content, claim.senses),
        "unknown_names": math.log1p(len({word.stem for word in beyond(names, known)})),
        "unknown_part": max((x.strength for x in doubts if x.code == "addition"), default=0),
    }
    strongest = max((doubt.strength for doubt in doubts), default=0)
    return Measures(wording, strongest if strongest >= WORTH_SHOWING else 0)


def support(measures: Measures, weights: Mapping[str, float] = WEIGHTS) -> float:
    """A finding at least halves it, so shared words never outweigh a dropped condition."""
    odds = sum(weights[name] * value for name, value in measures.wording.items())
    return (0.8 - 0.6 * measures.finding if measures.finding else 1) / (1 + math.exp(-odds))

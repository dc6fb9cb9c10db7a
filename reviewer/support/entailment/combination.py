"""What the model is asked, and how its readings join what the rules found."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from reviewer.support import scoring
from reviewer.support.checks import find_doubts
from reviewer.support.comparison import WORTH_SHOWING, Comparison, Doubt
from reviewer.support.entailment.premises import lines_of, premise_for
from reviewer.support.result import CITED, Passage

# Of a logistic regression. `python -m tests.benchmarks entailment` fits them again and prints them.
WEIGHTS = {"bias": 0.19, "entailment": 0.17, "wording": 0.67, "weak_finding": -0.78}

SHORT_CITATION = 400  # Characters: a sentence or two.
STRONG = 0.7  # What a finding needs to settle the verdict on a longer citation.
REWORDED = 0.15  # How likely the model must think it that the claim states a condition.
MOST_CONDITIONS = 3  # Any others stand untested.

_SUREST = 1e-4

Pair = tuple[str, str]  # A premise and a hypothesis.
Scorer = Callable[[Sequence[Pair]], list[float]]  # How likely each premise entails its hypothesis.


class Opinions(NamedTuple):
    rules: scoring.Measures  # Its finding is the strongest that the model did not clear.
    entailed: float
    is_short: bool


def consult(scorer: Scorer, comparison: Comparison, evidence: Sequence[Passage]) -> Opinions:
    """The model overlooks a dropped condition, but does recognise one that is reworded."""
    claim = comparison.claim.source
    said = f"{comparison.question.source} {claim}".strip()
    doubts = sorted(find_doubts(comparison), key=lambda doubt: -doubt.strength)
    conditions = [(x, words) for x in doubts if (words := _condition(x))][:MOST_CONDITIONS]
    entailed, *stated = scorer(
        [(premise_for(claim, lines_of(evidence)), claim), *((said, x) for _, x in conditions)]
    )
    if not all(0 <= each <= 1 for each in (entailed, *stated)):
        raise ArithmeticError("The model gave something that is not a probability.")
    cleared = [x for (x, _), chance in zip(conditions, stated, strict=True) if chance >= REWORDED]
    rules = scoring.measure(comparison, [doubt for doubt in doubts if doubt not in cleared])
    is_short = all(len(text) <= SHORT_CITATION for text, role in evidence if role == CITED)
    return Opinions(rules, entailed, is_short)


def measure(
    opinions: Opinions, rule_weights: Mapping[str, float] = scoring.WEIGHTS
) -> scoring.Measures:
    """Each measure compares the claim with its evidence: none can be read off the claim alone."""
    rules, entailed, is_short = opinions
    # In a long citation, a weak finding is often about a sentence that the claim does not rest on.
    settles = is_short or rules.finding >= STRONG
    measures = {
        "bias": 1,
        "entailment": _log_odds(entailed),
        "wording": _log_odds(scoring.support(rules._replace(finding=0), rule_weights)),
        "weak_finding": 0 if settles else rules.finding,
    }
    return scoring.Measures(measures, rules.finding if settles else 0)


def support(opinions: Opinions) -> float:
    return scoring.support(measure(opinions), WEIGHTS)


def _condition(doubt: Doubt) -> str:
    source = doubt.in_source
    if source and doubt.code in ("condition", "exception") and doubt.strength >= WORTH_SHOWING:
        return " ".join(source.source[slice(*source.range)].split())
    return ""


def _log_odds(chance: float) -> float:
    chance = min(max(chance, _SUREST), 1 - _SUREST)
    return math.log(chance / (1 - chance))

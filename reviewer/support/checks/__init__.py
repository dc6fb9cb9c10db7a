"""One module for each way in which a claim departs from its source."""

from collections.abc import Callable, Iterable

from reviewer.support.checks.additions import additions
from reviewer.support.checks.conditions import dropped_conditions
from reviewer.support.checks.exceptions import nearby_exceptions
from reviewer.support.checks.figures import different_figures
from reviewer.support.checks.modality import different_modality
from reviewer.support.checks.negation import reversals
from reviewer.support.checks.parties import different_parties
from reviewer.support.checks.scope import different_scope
from reviewer.support.comparison import Comparison, Doubt

# Of two findings about the same words and equally strong, the earlier check's is shown.
CHECKS: dict[str, Callable[[Comparison], Iterable[Doubt]]] = {
    "figure": different_figures,
    "condition": dropped_conditions,
    "exception": nearby_exceptions,
    "modality": different_modality,
    "negation": reversals,
    "party": different_parties,
    "scope": different_scope,
    "addition": additions,
}
# The others compare the claim with one sentence, and are as sure as the choice of that sentence.
_READ_ALL_EVIDENCE = ("figure", "addition")


def find_doubts(comparison: Comparison) -> list[Doubt]:
    return [
        doubt if code in _READ_ALL_EVIDENCE else doubt.scaled(comparison.closeness)
        for code, find in CHECKS.items()
        for doubt in find(comparison)
    ]

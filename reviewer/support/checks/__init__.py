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
from reviewer.support.english.phrases import pattern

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
_READ_ALL_EVIDENCE = ("figure", "addition")
_READ_RULES = ("condition", "exception", "modality", "scope")

_PAST = pattern("was|were|had|did|he|she|his|her|said|i")
_RULE = pattern("must|shall|may|will|can|should|you|your")


def find_doubts(comparison: Comparison) -> list[Doubt]:
    return [
        doubt.scaled(_trust(code, comparison))
        for code, find in CHECKS.items()
        for doubt in find(comparison)
    ]


def _trust(code: str, comparison: Comparison) -> float:
    if code in _READ_ALL_EVIDENCE:
        return 1
    # In a story, "after" and "when" tell what happened and set no condition.
    is_story = comparison.focus[0].has(_PAST) and not comparison.focus[0].has(_RULE)
    return comparison.closeness * (0.6 if is_story and code in _READ_RULES else 1)

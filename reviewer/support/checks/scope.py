"""The claim covers more than the source does, or shuts out what the source leaves open."""

from collections.abc import Iterator

from reviewer.support.checks.modifiers import dropped_modifiers, narrower
from reviewer.support.comparison import Comparison, Doubt
from reviewer.support.english.phrases import Phrase, pattern, share
from reviewer.support.english.qualifiers import DUTY, UNIVERSAL, qualifiers

_PARTIAL = pattern(
    r"some(?! or all)|certain|(?<!at )(?<!the )most|many|sometimes|generally|usually|typically"
    r"|normally|often|occasionally"
)
_GENERAL = pattern(r"each|no|not|none|entire|whole|full|100 %")
_MAY_BE_PLAIN = pattern("every|whenever|wherever|whatever")  # Often just "each" or "when".
_ONLY = pattern(r"(?<!not )only(?! if| when| after| once)|solely|exclusively")
_RESTRICTS = pattern(
    r"only|sole|exclusive|limit\S*|restrict\S*|except|unless|other than|not|no|just|alone|if"
    r"|provided|up to|must|single"
)
_OPEN_ENDED = pattern("including|such as|any|all")


def different_scope(comparison: Comparison) -> Iterator[Doubt]:
    if not comparison.is_hedged:
        yield from _some_told_as_all(comparison)
    yield from dropped_modifiers(comparison)
    yield from _added_words(comparison)


def _some_told_as_all(comparison: Comparison) -> Iterator[Doubt]:
    claim, rule = comparison.claim, comparison.focus[0]
    if (universal := claim.first(UNIVERSAL)) and not claim.has(_PARTIAL):
        for _, first, stop in rule.matches(_PARTIAL):
            yield narrower(0.85, universal, rule.with_next(first, stop))


def _added_words(comparison: Comparison) -> Iterator[Doubt]:
    focus = comparison.focus
    if (widening := comparison.widening) and not any(each.has(_GENERAL) for each in focus):
        # "Any visitor must" says no more than "visitors must", if nothing else was left out.
        is_plain_duty = focus[0].has(DUTY) and not any(qualifiers(focus[0]))
        is_whole = is_plain_duty and share(focus[0].content, comparison.said) >= 0.7
        yield _unsaid(0.4 if is_whole or widening.has(_MAY_BE_PLAIN) else 0.5, widening)
    only = comparison.claim.first(_ONLY)
    if only and not any(sentence.has(_ONLY) for sentence in comparison.sentences):
        is_implied = any(each.has(_RESTRICTS) for each in focus) and not focus[0].has(_OPEN_ENDED)
        yield _unsaid(0.3 if is_implied else 0.9, only)


def _unsaid(strength: float, word: Phrase) -> Doubt:
    return Doubt(strength, "scope", f"The source does not say {word.quoted}", word)

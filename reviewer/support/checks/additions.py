"""A name, or a whole part of the claim, that the source lacks."""

from collections.abc import Iterator

from reviewer.support.comparison import Comparison, Doubt
from reviewer.support.english.phrases import among, beyond, pattern, weight
from reviewer.support.english.vocabulary import is_listed

_OPENS_PART = pattern(r"[,;:(—]|and|but|because|so|which|plus|as well as|along with")
_ADDS = pattern(r"^(?:[,;] )?(?:and|plus|which|who|with|as well as|along with|because)")
_SPEAKS_AS_AUTHOR = pattern("we|our|us")


def additions(comparison: Comparison) -> Iterator[Doubt]:
    yield from _unknown_parts(comparison)
    yield from _unknown_names(comparison)


def _unknown_parts(comparison: Comparison) -> Iterator[Doubt]:
    asked = comparison.question.senses
    for part in comparison.claim.split(_OPENS_PART):
        unknown = weight(beyond(part.content, comparison.senses | asked))
        if unknown < 1:
            continue
        near = comparison.counterpart(part).senses | asked
        lacking = (unknown + weight(beyond(part.content, near))) / 2
        strength = (
            lacking / weight(part.content) * min(lacking / 2.5, 1) * (1 if part.has(_ADDS) else 0.6)
        )
        yield Doubt(strength, "addition", f"Not found in the source: {part.quoted}", part)


def _unknown_names(comparison: Comparison) -> Iterator[Doubt]:
    claim = comparison.claim
    known = comparison.senses | comparison.question.senses
    for at, word in enumerate(claim.words):
        if (
            at
            and word.is_capitalised
            and word.weight
            and not among([word], known)
            and not is_listed(word.form)
        ):
            is_author = any(x.has(_SPEAKS_AS_AUTHOR) for x in comparison.sentences)
            name = claim[at : at + 1]
            yield Doubt(
                0.2 if is_author else 0.45,
                "addition",
                f"A name the source does not give: {name.quoted}",
                name,
            )

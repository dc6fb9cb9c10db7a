"""A part of the claim that the source lacks."""

from collections.abc import Iterator
from itertools import groupby

from reviewer.support.comparison import Comparison, Doubt
from reviewer.support.english.phrases import Phrase, among, beyond, pattern, weight

_OPENS_PART = pattern(r"[,;:(—]|and|but|because|so|which|plus|as well as|along with")
_ADDS = pattern(r"^(?:[,;] )?(?:and|plus|which|who|with|as well as|along with|because)")


def additions(comparison: Comparison) -> Iterator[Doubt]:
    yield from _unknown_parts(comparison)
    yield from _unknown_runs(comparison)


def _unknown_parts(comparison: Comparison) -> Iterator[Doubt]:
    for part in comparison.claim.split(_OPENS_PART):
        unknown = beyond(part.content, comparison.known)
        if weight(unknown) < 1:
            continue
        # A word that only some other sentence has may be there by chance.
        near = comparison.counterpart(part).senses | comparison.question.senses
        lacking = (weight(unknown) + weight(beyond(part.content, near))) / 2
        strength = lacking / weight(part.content) * min(lacking / 2.5, 1)
        yield _not_found(comparison, part).scaled(strength * (1 if part.has(_ADDS) else 0.6))


def _unknown_runs(comparison: Comparison) -> Iterator[Doubt]:
    """A paraphrase changes a word here and there; an invention comes in one piece."""
    claim = comparison.claim
    places = [at for at, word in enumerate(claim.words) if word.weight]
    for is_known, run in groupby(
        places, lambda at: bool(among([claim.words[at]], comparison.known))
    ):
        if not is_known:
            own = list(run)
            part = claim[own[0] : own[-1] + 1]
            yield _not_found(comparison, part).scaled(min(weight(part.content) / 7, 0.8))


def _not_found(comparison: Comparison, part: Phrase) -> Doubt:
    """A summary of a chunk has its own words, but not its own names and numbers."""
    unknown = beyond(part.content, comparison.known)
    is_definite = any(
        (word.is_capitalised and word.start) or word.form.isdigit() for word in unknown
    )
    strength = 0.6 if comparison.is_chunk and not is_definite else 1
    return Doubt(strength, "addition", f"Not found in the source: {part.quoted}", part)

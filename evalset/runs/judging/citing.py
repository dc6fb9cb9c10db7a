"""Whether some citations are of some passages."""

from collections.abc import Sequence

from evalset.runs.judging.verdicts import Place
from evalset.runs.judging.wording import wording
from reviewer.support.english.phrases import share

FEWEST_WORDS = 4  # A shorter quote could be from anywhere.


def cites(cited: Sequence[Place], wanted: Sequence[Place]) -> bool | None:
    """True for all of them and False for none. None for some, in doubt, or with none wanted."""
    found = {_is_among(place, cited) for place in wanted}
    return found.pop() if len(found) == 1 else None


def _is_among(place: Place, cited: Sequence[Place]) -> bool | None:
    found = [_is_same(place, other) for other in cited]
    return any(found) or (None if None in found else False)


def _is_same(one: Place, other: Place) -> bool | None:
    if one.range and other.range:
        (start, end), (other_start, other_end) = one.range, other.range
        shared = min(end, other_end) - max(start, other_start)
        if one.document != other.document or shared <= 0:
            return False
        return shared >= min(end - start, other_end - other_start) / 2 or None
    # Outside the library there are only the words, and an index may have cut them anew.
    short, long = sorted((wording(one.quote), wording(other.quote)), key=lambda x: len(x.tokens))
    if short.is_same(long) or (len(short.tokens) >= FEWEST_WORDS and short.is_within(long)):
        return True
    return None if share(short.content, long.senses) >= 0.5 else False

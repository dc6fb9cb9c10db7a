"""Where to look before deciding. A hint is never a verdict."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewer.answers.checking import Pointer
from reviewer.review.exhibits import Exhibit
from spans.excerpts import Stretch, stretches
from spans.freshness import Freshness
from spans.lines import Range

MOST_SWAPS = 3

_CHANGES = {
    Freshness.CONTEXT_CHANGED: "The cited words stand in {version}, but what governs them changed",
    Freshness.EDITED: "The cited passage was edited in {version}",
    Freshness.REMOVED: "The cited passage is not in {version}",
    Freshness.WITHDRAWN: "No version of the cited document is in force any more",
}


class Hint(NamedTuple):
    words: str
    in_claim: Sequence[Range] = ()


def about_changes(claim: str, exhibits: Sequence[Exhibit]) -> Iterator[Hint]:
    for number, exhibit in enumerate(exhibits, 1):
        if exhibit.freshness not in _CHANGES:
            continue
        version = f"version {exhibit.in_force.number}" if exhibit.in_force else ""
        words = _CHANGES[exhibit.freshness].format(version=version)
        swaps = exhibit.redline.swaps if exhibit.redline else []
        if swaps:
            more = "; and more" if len(swaps) > MOST_SWAPS else ""
            words += f": {'; '.join(map(str, swaps[:MOST_SWAPS]))}{more}"
        places = [place for swap in swaps if (place := swap.place_in(claim))]
        yield Hint(f"Citation {number}: {words}" if len(exhibits) > 1 else words, places)


def about_support(pointers: Sequence[Pointer]) -> Iterator[Hint]:
    return (Hint(each.detail, [each.in_claim] if each.in_claim else []) for each in pointers)


def underlined(claim: str, hints: Sequence[Hint]) -> list[Stretch]:
    return stretches(claim, (0, 0), hinted=[place for hint in hints for place in hint.in_claim])

"""Sentences that overrule the rest of a document, and name what they overrule only in words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from spans.comparison.edition import Edition
from spans.comparison.matches import Match, Matches

_MOST_SHARING = 3  # A phrase that more sentences use tells none of them from the others.
_OVERRULES = re.compile(
    r"""\b(?:notwithstanding|despite|regardless\ of|irrespective\ of)\s+
    (?: anything(?:\s+else)?(?:\s+to\s+the\s+contrary)?
      | (?:any|the)\s+other\s+(?:provision|term|rule|clause|section|part)s?
      | the\s+rest )\b
    (?:\s+(?:in|of)\s+(?:this|these)\s+\w+)?""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"\w{4,}")
_EMPTY_WORDS = re.compile(
    r"that|this|these|those|such|with|within|from|into|under|will|shall|must|have|been|your"
    r"|their|they|which|when|where|than|other|each|only|also"
)

Phrase = tuple[str, str]


def overridden(matches: Matches, changes: list[Match]) -> Iterator[tuple[Match, Match]]:
    """Each match whose own phrase a changed overruling sentence repeats, with that change."""
    sides = (matches.old, matches.of_old), (matches.new, matches.of_new)
    for number, (edition, matched) in enumerate(sides):
        overruling = {
            index: change
            for change in changes
            for index in change[number]
            if _OVERRULES.search(edition.lines[index].text)
        }
        users = _users(edition) if overruling else {}
        for index, change in overruling.items():
            for phrase in _phrases(edition.lines[index].text):
                if len(others := users[phrase] - {index}) <= _MOST_SHARING:
                    yield from ((match, change) for at in others if (match := matched[at]))


def _users(edition: Edition) -> dict[Phrase, set[int]]:
    users = defaultdict(set)
    for index, line in enumerate(edition.lines):
        for phrase in _phrases(line.text):
            users[phrase].add(index)
    return users


def _phrases(text: str) -> Iterator[Phrase]:
    """Neighbouring words of substance: "parking at the station" is one phrase."""
    words = _WORD.findall(_OVERRULES.sub("", text).casefold())
    return pairwise(word for word in words if not _EMPTY_WORDS.fullmatch(word))

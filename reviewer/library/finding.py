"""Finding words as they were typed. Unlike search, it covers any version, and does not stem."""

import re
from functools import reduce
from operator import or_

from django.db.models import Case, F, IntegerField, Max, Q, When

from reviewer.paging import Page, paginate
from spans.models import Span, Version

MOST_WORDS, LONGEST_WORD = 12, 200

# Quotation marks part words, since a typed one rarely matches a typographic one.
_WORD = re.compile("[^\\s'\"\u2018\u2019\u201c\u201d]+")
# Digits, Latin, Greek and Cyrillic. Other scripts have no spaces, or join "the" to its noun.
_SPACED = "[0-9A-Za-z\u00c0-\u052f]"


def words_of(query: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in _WORD.findall(query)[:MOST_WORDS]]


def pattern_of(word: str) -> str:
    """Matches only from the start of a word, in Python and in PostgreSQL alike."""
    return (f"(?<!{_SPACED})" if re.match(_SPACED, word) else "") + re.escape(word)


def holding_words(query: str, *columns: str) -> Q:
    """Every word, each in any of the columns."""
    each = [reduce(or_, (_holding(word, name) for name in columns)) for word in words_of(query)]
    return Q(*each) if each else Q(pk__in=[])


def find_in(version: Version, query: str, cursor: str | None) -> Page[Span]:
    """Spans that hold the phrase, then those that hold its words apart, each in reading order."""
    patterns = [pattern_of(word) for word in words_of(query)]
    at_starts = (Q(text__iregex=pattern) for pattern in patterns)
    spans = version.spans.filter(holding_words(query, "text"), *at_starts).defer("governing")
    length = version.spans.aggregate(length=Max("end", default=0))["length"]
    as_phrase = When(text__iregex=r"\W+".join(patterns), then=F("start"))
    rank = Case(as_phrase, default=F("start") + length, output_field=IntegerField())
    return paginate(spans.annotate(rank=rank), cursor, order="rank")


def _holding(word: str, column: str) -> Q:
    if word.isascii() or word.lower() == word.upper():
        return Q((f"{column}__icontains", word))
    return Q((f"{column}__iregex", re.escape(word)))  # SQLite's LIKE folds only ASCII letters.

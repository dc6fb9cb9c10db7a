"""Finding words as they were typed. Unlike search, it covers any version, and keeps its order."""

import re
from functools import reduce
from operator import or_

from django.db.models import Q

from reviewer.paging import Page, paginate
from spans.models import Span, Version

MOST_WORDS, LONGEST_WORD = 12, 200

# Quotation marks part words, since a typed one rarely matches a typographic one.
_WORD = re.compile("[^\\s'\"\u2018\u2019\u201c\u201d]+")


def words_of(query: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in _WORD.findall(query)[:MOST_WORDS]]


def holding_words(query: str, *columns: str) -> Q:
    """Every word, each in any of the columns."""
    each = [reduce(or_, (_holding(word, name) for name in columns)) for word in words_of(query)]
    return Q(*each) if each else Q(pk__in=[])


def find_in(version: Version, query: str, cursor: str | None) -> Page[Span]:
    spans = Span.objects.filter(holding_words(query, "text"), version=version)
    return paginate(spans.defer("governing"), cursor, order="start")


def _holding(word: str, column: str) -> Q:
    if word.isascii() or word.lower() == word.upper():
        return Q((f"{column}__icontains", word))
    return Q((f"{column}__iregex", re.escape(word)))  # SQLite's LIKE folds only ASCII letters.

"""Where a sentence names clauses of its own document by number."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from spans.governing.numbering import (
    ANNEX,
    COUNTER,
    DOTTED,
    PLAIN,
    Address,
    address_of,
    annex_address,
)

_MAX_IN_A_LIST = 12
_CLAUSE = r"(?i:(?:sub-?)?(?:section|clause|paragraph)|article|rule)"
_BRACKETS = rf"\((?:{COUNTER})\)"
_NUMBER = (
    rf"(?:(?:{DOTTED}|{PLAIN})(?:\.?[a-z])?\b(?![.-]\w)(?: ?{_BRACKETS}){{0,4}}"
    rf"|(?:{_BRACKETS}){{1,4}})"
)
_TITLE = r"(?:\s*\([A-Z“\"][^()]{3,80}\))?"
# Most sentences have none of these, and this search is far quicker than the full pattern's.
_KEYWORD = re.compile(
    "section|clause|paragraph|article|rule|§|appendix|annex|exhibit|schedule|attachment|addendum"
)
_FIRST = re.compile(rf"(?:\b(?:({ANNEX})(?:e?s)?|{_CLAUSE}s?)\s+|§§?\s*)({_NUMBER}){_TITLE}")
_NEXT = re.compile(
    rf"(?:\s*(to|through|[–—])\s*|,?\s+(?:and|or|and/or|&)\s+|,\s*)({_CLAUSE}s?\s+)?({_NUMBER})"
    rf"(?!\s*(?:%|(?:business |working |calendar )?(?:hour|day|week|month|year)s?\b)){_TITLE}"
)
_PLURAL = re.compile(r"§§|[\w-]+[sS]\s")
_OF_PART = re.compile(rf"\s+(?:of|in)\s+(?:this\s+)?(?:({ANNEX})|{_CLAUSE})\s+({_NUMBER})")
_OF_NAME = re.compile(
    r",?\s+(?:there(?:of|to|in)\b|et\s+seq|U\.?S\.?C|C\.?F\.?R|[A-Z]{3,}\b"
    r"|(?:of|(?:in|under)(?=\s+(?:the\s+)?[A-Z\[]))\s+(?!(?i:this|these)\b)"
    r"(?:the\s+(?P<noun>\w+)\b(?!\s+[A-Z]))?)"
)
_AFTER_NAME = re.compile(
    r"(?:U\.?S\.?C\.?|C\.?F\.?R\.?|\b(?:Act|Code|Regulations?|Directive|GDPR|Stat\.|Law)"
    r"(?:\s+(?:of\s+)?\d{4})?|\b[A-Z]{2,}\s?\d[\w./-]*|[A-Z\d]{3}\])[\s,(]*$"
)
_CALLS_ITSELF = re.compile(r"h(?<=\b[Tt]h)(?:is|ese)\s+(\w+)")


class Mention(NamedTuple):
    address: Address
    required: int  # How many parts stand before its brackets: none in "paragraph (b)".
    at: int


def own_names(text: str) -> set[str]:
    """A text that says "this Agreement" means itself by "section 2 of the Agreement"."""
    return {noun.lower() for noun in _CALLS_ITSELF.findall(text)}


def mentions(words: str, start: int, names: set[str]) -> Iterator[Mention]:
    if not _KEYWORD.search(words.lower()):
        return
    while first := _FIRST.search(words, start):
        listed, start = _listed(words, first)
        if part := _OF_PART.match(words, start):
            outer, start = _mention(part[1], part[2], 0), part.end()
            listed = [
                Mention(outer.address + inner.address, outer.required + inner.required, inner.at)
                for inner in listed
            ]
        if not _is_foreign(words, first.start(), start, names):
            yield from listed


def written_numbers(words: str) -> Iterator[tuple[int, int]]:
    """Where clause numbers stand, be they this document's or another's."""
    if not _KEYWORD.search(words.lower()):
        return
    start = 0
    while first := _FIRST.search(words, start):
        yield first.span(2)
        start, end = first.end(), _listed(words, first)[1]
        while start < end and (following := _NEXT.match(words, start)):
            yield following.span(3)
            start = following.end()


def _listed(words: str, first: re.Match[str]) -> tuple[list[Mention], int]:
    """All of "Sections 2, 4(a) and (b), and 6 to 8", and where that ends."""
    annex, at, end = first[1], first.start(), first.end()
    listed = [_mention(annex, first[2], at)]
    is_plural = _PLURAL.match(first[0]) is not None
    while following := _NEXT.match(words, end):
        previous = listed[-1]
        is_range, keyword, number = following.groups()
        mention = _mention(None if keyword else annex, number, at)
        if not mention.required and len(previous.address) > previous.required:
            mention = previous._replace(address=previous.address[:-1] + mention.address)
        elif not (keyword or (mention.required and is_plural) or mention.required > 1):
            break
        listed += islice(_between(previous, mention), _MAX_IN_A_LIST if is_range else 0)
        listed.append(mention)
        end = following.end()
    return listed[:_MAX_IN_A_LIST], end


def _mention(annex: str | None, number: str, at: int) -> Mention:
    if annex:
        return Mention(annex_address(annex, number), 1, at)
    return Mention(address_of(number), len(address_of(number.partition("(")[0])), at)


def _between(low: Mention, high: Mention) -> Iterator[Mention]:
    (*stem, first), (*other_stem, last) = low.address, high.address
    if stem == other_stem and first.isdigit() and last.isdigit():
        for number in range(int(first) + 1, int(last)):
            yield low._replace(address=(*stem, str(number)))


def _is_foreign(words: str, start: int, end: int, names: set[str]) -> bool:
    if named := _OF_NAME.match(words, end):
        return (named["noun"] or "").lower() not in names
    return _AFTER_NAME.search(words, max(0, start - 40), start) is not None

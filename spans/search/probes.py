"""Narrowing down which versions could hold a passage word for word, and the other way round."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from spans.among import among
from spans.chunks import inner_words
from spans.folding import spell_plainly
from spans.fulltext import entries_with, versions_with
from spans.marks import mark_of, marks_of_long_passage, readings_of, winnow
from spans.markup import without_markup
from spans.models import Document, Mark, Span
from spans.sentences import sentence_ranges
from spans.terms import terms

PROBES, PROBE_TERMS = 5, 6
FEWEST_TELLING_TERMS = 3  # Fewer are found anywhere by chance, so they must be a whole span.
FEWEST_QUOTED_TERMS = 5
MARKS_AT_ONCE = 10_000

Holders = dict[UUID, int]  # Versions, in force or not, each with its document.


class _Read(NamedTuple):
    plain: str
    marks: list[int]


def versions_that_may_hold(
    passages: Iterable[str], *, documents: QuerySet[Document]
) -> dict[str, Holders]:
    """One query for all the long passages, and two for the short."""
    read = {passage: _read(passage) for passage in passages}
    wanted = iter({mark for each in read.values() for mark in each.marks})
    by_mark: dict[int, Holders] = defaultdict(dict)
    while some := list(islice(wanted, MARKS_AT_ONCE)):
        found = Mark.objects.filter(among("value", some), document__in=documents)
        for mark, version, document in found.values_list("value", "version", "document"):
            by_mark[mark][version] = document
    short = _holding_short({plain for plain, marks in read.values() if not marks}, documents)
    return {
        passage: {pk: document for mark in marks for pk, document in by_mark[mark].items()}
        if marks
        else short[plain]
        for passage, (plain, marks) in read.items()
    }


def is_telling(quote: str) -> bool:
    """Whether a document that holds these words is likely to be where they came from."""
    return len(terms(quote)) >= FEWEST_QUOTED_TERMS


def marks_of_passage(passage: str) -> set[int]:
    """Any version that holds it has one of these among its `marks_of_version`."""
    plain, marks = _read(passage)
    if marks:
        return set(marks)
    probes = [words for wording in {plain, passage} for words in _probes(wording)]
    if all(len(words) < FEWEST_TELLING_TERMS for words in probes):
        probes.append(terms(plain))
    return {mark_of(words[-FEWEST_TELLING_TERMS:]) for words in probes}


def marks_of_version(spans: Iterable[str]) -> set[int]:
    texts = list(spans)
    marks = {mark_of(each) for each in map(terms, texts) if len(each) < FEWEST_TELLING_TERMS}
    for words in readings_of("\n".join(texts)):
        few = (mark_of(words[at : at + FEWEST_TELLING_TERMS]) for at in range(len(words)))
        marks.update(few, winnow(words))
    return marks


@lru_cache(maxsize=1024)  # Asked again when it turns out to match nothing.
def _read(passage: str) -> _Read:
    plain = without_markup(passage)
    marks = marks_of_long_passage(plain)
    if marks and plain.split() != passage.split():  # In a text file, markup is part of the text.
        marks = list(dict.fromkeys(marks + marks_of_long_passage(passage)))
    return _Read("" if marks else plain, marks)


def _holding_short(passages: set[str], documents: QuerySet[Document]) -> dict[str, Holders]:
    """Those with the closing words of its longest sentences."""
    holders: dict[str, Holders] = {passage: {} for passage in passages}
    telling = []
    for passage in filter(_probes, passages):
        if len(terms(passage)) < FEWEST_TELLING_TERMS:
            holders[passage] = _holding_as_a_span(passage, documents)
        else:
            telling.append(passage)
    if telling:
        for index, pk, document in versions_with(list(map(_probes, telling)), documents=documents):
            holders[telling[index]][pk] = document
    return holders


def _holding_as_a_span(passage: str, documents: QuerySet[Document]) -> Holders:
    whole_spans = Span.objects.filter(version=OuterRef("version"), text=passage.strip())
    entries = entries_with(_probes(passage), documents=documents).filter(Exists(whole_spans))
    return dict(entries.values_list("version", "document").distinct())


@lru_cache(maxsize=1024)
def _probes(passage: str) -> list[list[str]]:
    sentences = [
        terms(line[start:end])
        for line in inner_words(spell_plainly(passage).text).splitlines()
        for start, end in sentence_ranges(line)
    ]
    return [words[-PROBE_TERMS:] for words in sorted(sentences, key=len)[-PROBES:] if words]

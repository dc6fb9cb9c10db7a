"""Whole versions, prepared for finding quotes. They never change, so recent ones are kept."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from cachetools import LRUCache, cached
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Length

from spans import chunks, originals, slices
from spans.compiled import compiled
from spans.extraction.decoding import decode
from spans.extraction.result import SourceRun
from spans.lines import Range
from spans.models import Content, Span
from spans.quotes import Haystack

KEPT_CHARACTERS = 12_000_000
SHORT, MOST_PRELOADED = 10_000, 300  # Together they fill a third of what is kept.

Stored = tuple[UUID, str, int | None]  # A version, its text and its number of pages.


class Sentence(NamedTuple):
    start: int
    end: int
    page: int | None


class VersionText:
    def __init__(self, version_id: UUID, text: str, paged: list[Sentence]) -> None:
        """`paged` is its sentences, if it has pages. Otherwise they are seldom needed."""
        self._version_id, self.text, self._paged = version_id, text, paged
        # Many claims quote the same words, and a common word is slow to find everywhere.
        self.find = lru_cache(maxsize=64)(Haystack(self.text).find)

    def find_whole(self, chunk: str) -> list[Range]:
        return chunks.find_whole(chunk, self.find)

    def find_cut(self, chunk: str) -> list[Range]:
        return chunks.find_cut(chunk, self.text, self.find)

    def find_slice(self, chunk: str) -> list[Range]:
        source, runs = self._source
        return slices.find_slice(chunk, source, self.text, runs)

    def sentences_in(self, start: int, end: int) -> list[Sentence]:
        first = bisect_right(self._sentences, start, key=lambda sentence: sentence.end)
        last = bisect_left(self._sentences, end, key=lambda sentence: sentence.start)
        return self._sentences[first:last]

    def page_of(self, place: Range) -> int | None:
        return self.sentences_in(*place)[0].page if self._paged else None

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return self._paged or _sentences_of([self._version_id]).get(self._version_id, [])

    @cached_property
    def _source(self) -> tuple[str, list[SourceRun]]:
        """Of a format that people split as it is. A PDF or a Word file is read first."""
        content = Content.objects.filter(version=self._version_id)
        extractor, sha256 = content.values_list(
            "version__extraction__extractor", "version__sha256"
        ).get()
        if not extractor.startswith(("markdown", "text")) or not originals.is_intact(sha256):
            return "", []
        rows = orjson.loads(content.values_list("source_runs", flat=True).get())
        return decode(originals.read(sha256))[0], [SourceRun(*row) for row in rows]


def _weight(whole: VersionText) -> int:
    """Even the shortest costs something, and even the longest must fit."""
    return min(len(whole.text) + 2000, KEPT_CHARACTERS // 2)


_kept: LRUCache[UUID, VersionText] = LRUCache(KEPT_CHARACTERS, getsizeof=_weight)
_lock = Lock()


@cached(_kept, key=lambda version_id: version_id, lock=_lock)
def version_text(version_id: UUID) -> VersionText:
    (whole,) = _load(_texts([version_id], None)).values()
    return whole


def preload(version_ids: Iterable[UUID]) -> None:
    """The short ones, whose queries would take longer than their text."""
    with _lock:
        missing = [pk for pk in version_ids if pk not in _kept][:MOST_PRELOADED]
    if len(missing) > 1:
        loaded = _load(_texts(missing, SHORT))
        with _lock:
            _kept.update(loaded)


def _load(texts: list[Stored]) -> dict[UUID, VersionText]:
    paged = _sentences_of([pk for pk, _, pages in texts if pages])
    return {pk: VersionText(pk, text, paged.get(pk, [])) for pk, text, _ in texts}


def _sentences_of(versions: list[UUID]) -> dict[UUID, list[Sentence]]:
    by_version = groupby(_sentences(versions), key=itemgetter(0))
    return {UUID(pk): [Sentence._make(x[1:]) for x in rows] for pk, rows in by_version}


@compiled
def _texts(versions: list[UUID], longest: int | None) -> QuerySet[Content, Stored]:
    contents = Content.objects.filter(version__in=versions)
    if longest is not None:
        contents = contents.alias(length=Length("text")).filter(length__lte=longest)
    return contents.values_list("version", "text", "version__extraction__pages")


@compiled
def _sentences(versions: list[UUID]) -> QuerySet[Span, tuple[Any, ...]]:
    """With the version as text: parsing it for each would take longer than the rest."""
    spans = Span.objects.filter(version__in=versions).order_by("version", "start")
    return spans.values_list(Cast("version", TextField()), *Sentence._fields)

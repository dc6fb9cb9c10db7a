"""Whole versions, prepared for finding quotes. They never change, so recent ones are kept."""

from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from cachetools import LRUCache, cached
from django.db.models import QuerySet

from spans import chunks, originals, slices
from spans.compiled import compiled
from spans.extraction.decoding import decode
from spans.extraction.result import SourceRun
from spans.lines import Range
from spans.models import Content, Span
from spans.quotes import Haystack

KEPT_CHARACTERS = 12_000_000


class Sentence(NamedTuple):
    start: int
    end: int
    page: int | None


class VersionText:
    def __init__(self, version_id: UUID) -> None:
        self._version_id = version_id
        ((self.text,),) = _text_of(version_id)
        # Many claims quote the same words, and a common word is slow to find everywhere.
        self.find = lru_cache(maxsize=64)(Haystack(self.text).find)
        self._sentences = list(map(Sentence._make, _sentences_of(version_id)))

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


@compiled
def _text_of(version: UUID) -> QuerySet[Content, tuple[str]]:
    return Content.objects.filter(version=version).values_list("text")


@compiled
def _sentences_of(version: UUID) -> QuerySet[Span, tuple[Any, ...]]:
    return Span.objects.filter(version=version).order_by("start").values_list(*Sentence._fields)


def _weight(whole: VersionText) -> int:
    """Even the shortest costs something, and even the longest must fit."""
    return min(len(whole.text) + 2000, KEPT_CHARACTERS // 2)


@cached(LRUCache(KEPT_CHARACTERS, getsizeof=_weight), lock=Lock())
def version_text(version_id: UUID) -> VersionText:
    return VersionText(version_id)

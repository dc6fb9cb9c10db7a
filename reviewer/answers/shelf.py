"""The library as one run of the gate sees it, each document looked up once."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from spans.compiled import compiled
from spans.models import Document, Span, Version
from spans.search.probes import Holders, versions_that_may_hold
from spans.texts import preload
from spans.timeline import Timeline, load_timelines

FEW_HOLDERS = 5  # Of many versions that may hold a passage, most are never read.


class Shelf:
    def __init__(
        self, readers: list[frozenset[str]], *, keys: Iterable[str], span_ids: Iterable[str]
    ) -> None:
        """Each of the `readers` is given as their groups."""
        self._readers = readers
        self._holders: dict[str, Holders] = {}
        ids = {given: _as_uuid(given) for given in span_ids}
        spans = {span.id: span for span in _spans(list(set(filter(None, ids.values()))))}
        named = [pk for (pk,) in _documents_named(list(set(keys)))]

        self.spans = {given: spans[pk] for given, pk in ids.items() if pk in spans}
        self.timelines = load_timelines([*named, *(s.version.document_id for s in spans.values())])
        self._by_key = {timeline.document.key: timeline for timeline in self.timelines.values()}
        now = timezone.now()
        in_force = (self.timelines[pk].in_force(now) for pk in named if pk in self.timelines)
        preload([version.id for version in in_force if version and version.is_ready])

    def timeline(self, key: str) -> Timeline | None:
        """Whether or not it is readable."""
        return self._by_key.get(key)

    def look_for(self, passages: Iterable[str]) -> None:
        """All at once, which is much quicker. Only among the readable documents."""
        if not (new := {each for each in passages if each not in self._holders}):
            return
        if self._is_empty:
            self._holders |= {passage: {} for passage in new}
            return
        found = versions_that_may_hold(new, documents=self._readable)
        documents = {document for holders in found.values() for document in holders.values()}
        self.timelines |= load_timelines(documents - self.timelines.keys())
        self._holders |= found
        rare = (each for each, holders in found.items() if len(holders) <= FEW_HOLDERS)
        preload({version.id for each in rare for version in self.versions_that_may_hold(each)})

    def versions_that_may_hold(self, passage: str) -> list[Version]:
        self.look_for([passage])
        holders = self._holders[passage].items()
        versions = (self.timelines[document].by_id.get(pk) for pk, document in holders)
        # The index outlasts a purge by a job or two.
        return [x for x in versions if x and x.is_ready and not x.is_purged]

    @cached_property
    def _readable(self) -> QuerySet[Document]:
        return Document.objects.readable_by(*self._readers)

    @cached_property
    def _is_empty(self) -> bool:
        return not self._readable.exists()


@compiled
def _spans(ids: list[UUID]) -> QuerySet[Span]:
    return Span.objects.filter(pk__in=ids).select_related("version")


@compiled
def _documents_named(keys: list[str]) -> QuerySet[Document, tuple[int]]:
    return Document.objects.filter(key__in=keys).values_list("pk")


def _as_uuid(text: str) -> UUID | None:
    with suppress(ValueError):
        return UUID(text)
    return None

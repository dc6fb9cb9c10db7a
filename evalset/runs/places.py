"""Following passages into the versions now in force, where old and new can be compared."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from evalset.runs.judging.verdicts import Place
from spans.comparison import Fate
from spans.freshness import alignment_of
from spans.lines import Range
from spans.models import Document
from spans.texts import version_text
from spans.timeline import load_timelines


class Passage(NamedTuple):
    document: str | None
    version: int | None
    range: Range
    quote: str


class Located(NamedTuple):
    place: Place
    is_revised: bool = False
    into: UUID | None = None


def locate(passages: Iterable[Passage]) -> dict[Passage, Located]:
    distinct, now = set(passages), timezone.now()
    documents = Document.objects.filter(key__in={each.document for each in distinct})
    timelines = load_timelines(documents.values_list("pk", flat=True)).values()
    versions = {
        (timeline.document.key, version.number): (version, in_force)
        for timeline in timelines
        for in_force in [timeline.in_force(now)]
        for version in timeline.versions
    }

    def follow(passage: Passage) -> Located:
        loose = Place(passage.quote, passage.document)
        if passage.document is None:
            return Located(loose)
        version, in_force = versions.get((passage.document, passage.version or 0), (None, None))
        if not (version and in_force and in_force.is_ready):
            return Located(loose, is_revised=True)
        if version == in_force:
            lines = version_text(version.id).sentences_in(*passage.range)
            whole = (lines[0].start, lines[-1].end) if lines else passage.range
            return Located(loose._replace(range=whole))
        trace = alignment_of(version.id, in_force.id).follow(*passage.range)
        if trace.fate == Fate.UNCHANGED:
            return Located(loose._replace(range=trace.new))
        return Located(loose._replace(range=trace.new), is_revised=True, into=in_force.id)

    # By version, as only a few of their texts are kept in memory.
    in_order = sorted(distinct, key=lambda each: (each.document or "", each.version or 0))
    return {passage: follow(passage) for passage in in_order}

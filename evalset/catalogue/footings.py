"""Keeping the catalogue's staleness true. Time alone can change it, so no event would tell."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count, Q
from django.utils import timezone

from evalset.catalogue.models import Footing
from evalset.evidence import Present, altered_versions
from spans import bulk
from spans.models import Comparison, Document
from spans.timeline import load_timelines


def library_changes() -> dict[str, str]:
    """For each document whose evidence might be stale, a note that changes whenever that might."""
    by_document = altered_versions().values_list("document__key")
    is_ahead = Q(effective_from__gt=timezone.now())
    counts = Count("pk"), Count("voiding"), Count("document__withdrawn_at")
    rows = by_document.annotate(*counts, ahead=Count("pk", filter=is_ahead))
    compared = dict(Comparison.objects.values_list("new__document__key").annotate(Count("pk")))
    return {key: str([*its_counts, compared.get(key, 0)]) for key, *its_counts in rows}


def follow_library(keys: Collection[str]) -> None:
    """Each passage is followed once, however many cases stand on it."""
    for document_id, key in Document.objects.filter(key__in=keys).values_list("pk", "key"):
        footings = Footing.objects.filter(document=key)
        by_place = defaultdict(list)
        for pk, *place in footings.values_list("pk", "version", "start", "end", "is_stale"):
            by_place[tuple(place)].append(pk)
        if not by_place:
            continue
        timelines = load_timelines([document_id])
        versions = {version.number: version for version in timelines[document_id].versions}
        present = Present(timelines, {versions[number] for number, *_ in by_place})
        turned = [
            Footing(pk=pk, is_stale=not was_stale)
            for (number, start, end, was_stale), pks in by_place.items()
            if present.freshness(versions[number], start, end).is_good == was_stale
            for pk in pks
        ]
        bulk.update(turned, ["is_stale"])

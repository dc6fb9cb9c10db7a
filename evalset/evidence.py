"""The passages of a batch of cases, and whether each still stands."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from reviewer.answers.dossier import without_replaced
from reviewer.answers.models import Citation
from spans.freshness import Freshness, follow, load_alignments, pairs_for
from spans.timeline import load_timelines


@dataclass(frozen=True)
class Evidence:
    """Outside the library there is no document, and offsets index the passage that was sent."""

    document: str | None
    version: int | None
    start: int
    end: int
    quote: str
    page: int | None
    url: str | None
    freshness: Freshness


class _Row(NamedTuple):
    id: UUID
    replaces_id: UUID | None
    claim_id: UUID
    decision_id: UUID | None
    document_id: int
    version_id: UUID | None
    start: int
    end: int
    quote: str
    page: int | None
    url: str


def load_evidence(answer_ids: Collection[UUID]) -> dict[tuple[UUID, UUID | None], list[Evidence]]:
    """By claim, and by the decision or amendment that attached it."""
    located = Citation.objects.filter(answer__in=answer_ids, start__isnull=False)
    rows = without_replaced(map(_Row._make, located.values_list(*_Row._fields)))
    cited = {(row.document_id, row.version_id) for row in rows if row.version_id}
    timelines, now = load_timelines(document for document, _ in cited), timezone.now()
    alignments = load_alignments(
        {pair for document, pk in cited for pair in pairs_for(timelines[document], [pk], now)}
    )

    evidence = defaultdict(list)
    for row in rows:
        key, number, freshness = None, None, Freshness.UNKNOWN
        if row.version_id:
            timeline = timelines[row.document_id]
            version = timeline.by_id[row.version_id]
            key, number = timeline.document.key, version.number
            freshness = follow(timeline, version, (row.start, row.end), now, alignments).freshness
        evidence[row.claim_id, row.decision_id].append(
            Evidence(
                key, number, row.start, row.end, row.quote, row.page, row.url or None, freshness
            )
        )
    return evidence

"""The passages of a batch of cases, and whether each still stands."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewer.answers.dossier import without_replaced
from reviewer.answers.models import Citation
from reviewer.ledger.rows import plain_rows
from spans.among import among
from spans.freshness import Freshness, follow, load_alignments, pairs_for
from spans.models import Version
from spans.timeline import Timeline, load_timelines


@dataclass  # Not frozen, which would be slower to make.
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


# By claim, and by the decision or amendment that attached it. Ids are text.
Attached = dict[tuple[str, str | None], list[Evidence]]


class Present:
    """What has by now become of the passages of some versions."""

    def __init__(self, timelines: dict[int, Timeline], cited: Iterable[Version]) -> None:
        self._timelines, self._now = timelines, timezone.now()
        pairs = (pairs_for(timelines[x.document_id], [x.id], self._now) for x in cited)
        self._alignments = load_alignments({pair for each in pairs for pair in each})

    def freshness(self, version: Version, start: int, end: int) -> Freshness:
        timeline = self._timelines[version.document_id]
        return follow(timeline, version, (start, end), self._now, self._alignments).freshness


def altered_versions() -> QuerySet[Version]:
    """At least one of each document whose evidence might be stale."""
    return Version.objects.filter(
        Q(number__gt=1)
        | Q(effective_from__gt=timezone.now())
        | Q(voiding__isnull=False)
        | Q(document__withdrawn_at__isnull=False)
    )


class _Row(NamedTuple):
    id: Any  # Text, which sorts as the UUID does.
    replaces_id: Any
    claim_id: str
    decision_id: str | None
    version_id: str | None
    start: int
    end: int
    quote: str
    page: int | None
    url: str


def load_evidence(answer_ids: Collection[str], claim_ids: Collection[str]) -> Attached:
    located = Citation.objects.filter(
        among("answer", answer_ids), among("claim", claim_ids), start__isnull=False
    )
    rows = without_replaced(map(_Row._make, plain_rows(located, _Row._fields)))
    cited = Version.objects.filter(among("id", {row.version_id for row in rows if row.version_id}))
    named = cited.values_list("pk", "document__key", "number")
    names = {str(pk): (key, number) for pk, key, number in named}
    # Most documents have one version, and what cites it is current without a look at its timeline.
    altered = altered_versions().filter(document__in=cited.values("document"))
    timelines = load_timelines(altered.values_list("document", flat=True))
    versions = {str(x.id): x for timeline in timelines.values() for x in timeline.versions}
    present = Present(timelines, (versions[pk] for pk in names if pk in versions))

    evidence = defaultdict(list)
    for row in rows:
        key, number, freshness = None, None, Freshness.UNKNOWN
        if row.version_id:
            (key, number), freshness = names[row.version_id], Freshness.CURRENT
            if version := versions.get(row.version_id):
                freshness = present.freshness(version, row.start, row.end)
        evidence[row.claim_id, row.decision_id].append(
            Evidence(
                key, number, row.start, row.end, row.quote, row.page, row.url or None, freshness
            )
        )
    return evidence

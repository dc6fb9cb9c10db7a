"""Which version of a document is in force, and what that means for a citation."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from django.db import models

from spans.models import Document, Version

_ALWAYS = datetime.min.replace(tzinfo=UTC)


class Freshness(models.TextChoices):
    CURRENT = "current", "Current"
    UNCHANGED = "unchanged", "Unchanged in the version in force"
    UNKNOWN = "unknown", "Not in the library: freshness unknown"
    CHECKING = "checking", "Not the version in force: not compared yet"

    @property
    def is_good(self) -> bool:
        return self in (Freshness.CURRENT, Freshness.UNCHANGED, Freshness.UNKNOWN)


class Timeline:
    """One document's versions, in the order in which they take effect."""

    def __init__(self, versions: Iterable[Version]) -> None:
        self.versions = sorted(versions, key=lambda v: (v.effective_from or _ALWAYS, v.number))
        self.by_id = {version.id: version for version in self.versions}

    @property
    def document(self) -> Document:
        return self.versions[0].document

    def due(self, moment: datetime) -> list[Version]:
        return [v for v in self.versions if (v.effective_from or _ALWAYS) <= moment]

    def in_force(self, moment: datetime) -> Version | None:
        return next(reversed(self.due(moment)), None)

    def numbered(self, number: int) -> Version | None:
        return next((version for version in self.versions if version.number == number), None)

    def freshness(self, cited: Version, moment: datetime) -> Freshness:
        """Read afresh each time, so a date passing at midnight needs no write to take effect."""
        in_force = self.in_force(moment)
        if in_force == cited:
            return Freshness.CURRENT
        if in_force and in_force.is_ready and _same_text(cited, in_force):
            return Freshness.UNCHANGED
        return Freshness.CHECKING


def load_timelines(document_ids: Iterable[int]) -> dict[int, Timeline]:
    versions = Version.objects.filter(document__in=set(document_ids))
    by_document = defaultdict(list)
    for version in versions.select_related("document", "extraction"):
        by_document[version.document_id].append(version)
    return {document: Timeline(its_versions) for document, its_versions in by_document.items()}


def _same_text(one: Version, other: Version) -> bool:
    return one.extraction.text_sha256 == other.extraction.text_sha256

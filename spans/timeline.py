"""Which version of a document is in force when."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from uuid import UUID

from django.db import models

from spans.compiled import compiled
from spans.models import Document, Version

# Outside the years that a date may have.
ALWAYS, FOREVER = datetime(1800, 1, 1, tzinfo=UTC), datetime(4000, 1, 1, tzinfo=UTC)


class Standing(models.TextChoices):
    """Where a version is in its life, at some moment."""

    IN_FORCE = "in_force", "In force"
    FUTURE = "future", "Not in force yet"
    SUPERSEDED = "superseded", "Superseded"
    WITHDRAWN = "withdrawn", "Withdrawn"
    VOID = "void", "Voided"


class Timeline:
    """One document's versions, in the order in which they take effect."""

    def __init__(self, document: Document, versions: Iterable[Version]) -> None:
        self.document = document
        self.versions = sorted(versions, key=lambda v: (v.effective_from or ALWAYS, v.number))
        self.by_id = {version.id: version for version in self.versions}

    @property
    def valid(self) -> list[Version]:
        return [version for version in self.versions if not version.is_void]

    def due(self, moment: datetime) -> list[Version]:
        return [v for v in self.valid if (v.effective_from or ALWAYS) <= moment]

    @cached_property
    def tenures(self) -> dict[UUID, tuple[datetime, datetime]]:
        """From when until when each version is in force. Those that never are, are left out."""
        tenures, until = {}, self.document.withdrawn_at or FOREVER
        for version in reversed(self.valid):
            if (since := version.effective_from or ALWAYS) < until:
                tenures[version.id], until = (since, until), since
        return tenures

    def in_force(self, moment: datetime) -> Version | None:
        for pk, (since, until) in self.tenures.items():
            if since <= moment < until:
                return self.by_id[pk]
        return None

    def foremost(self, moment: datetime) -> Version:
        """The version to open the document at, even when none is in force."""
        return (self.due(moment) or self.valid[:1] or self.versions)[-1]

    def standing(self, version: Version, moment: datetime) -> Standing:
        if version.is_void:
            return Standing.VOID
        due = self.due(moment)
        if version in due[:-1]:
            return Standing.SUPERSEDED
        if self.document.withdrawn_at:
            return Standing.WITHDRAWN
        return Standing.IN_FORCE if version in due else Standing.FUTURE

    def upcoming(self, moment: datetime) -> list[Version]:
        """Those that are going to be in force, the next one first."""
        later = [pk for pk, (since, _) in self.tenures.items() if since > moment]
        return [self.by_id[pk] for pk in reversed(later)]

    def from_now_on(self, moment: datetime) -> list[Version]:
        return [self.by_id[pk] for pk, (_, until) in self.tenures.items() if until > moment]

    def changed_at(self, moment: datetime) -> datetime:
        """When what is in force last changed, as far as anyone could know at the time."""
        moments = [version.voiding.voided_at for version in self.versions if version.is_void]
        if in_force := self.in_force(moment):
            moments += [in_force.uploaded_at, in_force.effective_from or ALWAYS]
        return self.document.withdrawn_at or max(moments, default=moment)

    def was_withdrawn(self, moment: datetime) -> bool:
        """Before it was reinstated."""
        periods = (map(datetime.fromisoformat, each) for each in self.document.past_withdrawals)
        return any(since <= moment < until for since, until in periods)


def load_timelines(document_ids: Iterable[int]) -> dict[int, Timeline]:
    by_document = defaultdict(list)
    for version in _versions_of(list(set(document_ids))):
        by_document[version.document].append(version)
    return {document.pk: Timeline(document, its_own) for document, its_own in by_document.items()}


@compiled
def _versions_of(documents: list[int]) -> models.QuerySet[Version]:
    versions = Version.objects.filter(document__in=documents)
    return versions.select_related("document", "extraction", "voiding")

"""A change in what is in force: a new version, a voiding or a withdrawal, made or only weighed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from django.utils import timezone

from reviewer.accounts.actors import Actor
from reviewer.library.access import access_timeline
from reviewer.library.uploads.effects import as_version
from reviewer.library.uploads.lines import staged_alignment, staged_lines
from reviewer.library.uploads.proposals import find_preview, previews
from reviewer.refusals import Conflict, NotFound
from spans.comparison import Alignment
from spans.freshness import Pair, alignment_of, load_alignments
from spans.models import Extraction, Version
from spans.timeline import ALWAYS, FOREVER, Timeline
from spans.windows import Source

Kind = Literal["version", "voiding", "withdrawal"]

_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class Revision:
    """As things were known at the time, so that no later upload or voiding rewrites it."""

    kind: Kind
    timeline: Timeline
    version: Version  # The one that was added or voided.
    at: datetime
    now: datetime
    is_proposed: bool = False  # Nobody has published, voided or withdrawn anything yet.
    staged_id: UUID | None = None

    @property
    def before(self) -> Version | None:
        return self._in_force(self.at - _INSTANT)

    @property
    def after(self) -> Version | None:
        return None if self.kind == "withdrawal" else self._in_force(self.at)

    @property
    def takes_effect(self) -> bool:
        """A first version displaces nothing, and nor does an old one that was uploaded late."""
        if self.before is None or self.kind == "withdrawal":
            return self.before is not None
        withdrawn_at = self.timeline.document.withdrawn_at or FOREVER
        its_own = self.after if self.kind == "version" else self.before
        return its_own == self.version and self.at < withdrawn_at

    @property
    def is_ahead(self) -> bool:
        return self.is_proposed or self.at > self.now

    @property
    def until(self) -> datetime:
        """When something else took the place of what it brought into force."""
        if self.kind == "withdrawal":
            return FOREVER
        later = (x for v in self.timeline.versions for x in self._stay(v) if x > self.at)
        return min((x for x in later if self._in_force(x) != self.after), default=FOREVER)

    def sides(self, number: int | None) -> tuple[Version, Version] | None:
        """The two versions to show, if there are two that have been read."""
        old: Version | None
        if number is not None:
            old = _numbered(self.timeline, number)
        elif self.kind == "version":
            earlier = self.timeline.versions[: self.timeline.versions.index(self.version)]
            old = next((v for v in reversed(earlier) if v.is_ready and not v.is_void), self.before)
            old = old if old in earlier else None
        else:
            old = self.version if self.takes_effect else None
        new = self.version if self.kind == "version" else self.after
        return (old, new) if old and new and old != new and old.is_ready and new.is_ready else None

    def source(self, version: Version) -> Source:
        return staged_lines(version.id) if version.id == self.staged_id else version.id

    def align(self, pairs: Iterable[Pair]) -> dict[Pair, Alignment]:
        """Those that are not stored are made now, and kept in memory."""
        wanted = {(old, new) for old, new in pairs if old != new}
        stored = load_alignments(wanted)
        return stored | {
            (old, new): (staged_alignment if new == self.staged_id else alignment_of)(old, new)
            for old, new in wanted - stored.keys()
        }

    def _in_force(self, moment: datetime) -> Version | None:
        """A version that has no text changes no claim's state, so it is passed over."""
        stays = ((v, *self._stay(v)) for v in reversed(self.timeline.versions) if v.is_ready)
        return next((v for v, since, until in stays if since <= moment < until), None)

    def _stay(self, version: Version) -> tuple[datetime, datetime]:
        if self.kind == "voiding" and version == self.version:
            return _arrival(version), self.at
        return _arrival(version), version.voiding.voided_at if version.is_void else FOREVER


def access_revision(actor: Actor, key: str, number: int, kind: Kind = "version") -> Revision:
    """A voiding or a withdrawal that has not happened is weighed as if it happened now."""
    timeline, now = access_timeline(actor, key), timezone.now()
    version = _numbered(timeline, number)
    at = {
        "version": _arrival(version),
        "voiding": version.voiding.voided_at if version.is_void else None,
        "withdrawal": timeline.document.withdrawn_at,
    }[kind]
    return Revision(kind, timeline, version, at or now, now, is_proposed=at is None)


def access_staged_revision(actor: Actor, file_id: UUID) -> Revision:
    """Once the file is published, that of its version."""
    preview, now = find_preview(previews(actor), file_id), timezone.now()
    file, proposal = preview.file, preview.proposal
    if file.version:
        return access_revision(actor, file.version.document.key, file.version.number)
    if proposal is None:
        raise Conflict(file.error or "This file is still being read.")
    if proposal.kind != "version" or proposal.document is None:
        raise Conflict("This file is not a new version of a document in the library.")
    known = access_timeline(actor, proposal.key)
    version = as_version(file, file.effective_from or now, known.versions)
    version.id, version.document, version.uploaded_at = file.id, known.document, now
    version.extraction = Extraction(
        pages=file.pages, pages_without_text=file.pages_without_text, ocr_pages=file.ocr_pages
    )
    timeline = Timeline(known.document, [*known.versions, version])
    return Revision("version", timeline, version, _arrival(version), now, True, file.id)


def _arrival(version: Version) -> datetime:
    return max(version.effective_from or ALWAYS, version.uploaded_at)


def _numbered(timeline: Timeline, number: int) -> Version:
    if version := next((v for v in timeline.versions if v.number == number), None):
        return version
    raise NotFound("document or version")

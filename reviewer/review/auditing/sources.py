"""The entries of a timeline for what happened to the answer's sources."""

from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from django.db.models import Max

from reviewer.ledger.models import Event, Snapshot
from reviewer.ledger.snapshots import SETTINGS_CHANGED
from reviewer.library.audit import VERSION_UPLOADED, VERSION_VOIDED
from reviewer.library.links import version_path
from reviewer.review.auditing.happenings import Found, Happening, Shown, given
from reviewer.review.auditing.passages import passage_of
from reviewer.review.auditing.record import Record
from reviewer.review.auditing.settings_changes import describe_snapshots
from reviewer.review.auditing.wording import as_given, exact
from reviewer.review.events import PASSAGE_MATCHED
from spans.models import Comparison, Version
from spans.timeline import ALWAYS


def matches(record: Record) -> Iterator[Found]:
    for exhibit in (x for x in record.exhibits.values() if x.citation.replaces_id):
        citation = exhibit.citation
        happening = Happening(
            kind="match",
            at=record.cited_at(citation),
            title=f"A passage sent for {record.claim_name(citation.claim_id)} was found in the "
            "library",
            claim=citation.claim_id,
            details=given({"Gate": citation.detail}),
            passages=[Shown(**dict(passage_of(exhibit)))],
        )
        yield PASSAGE_MATCHED, citation.id, happening


def revisions(record: Record) -> Iterator[Found]:
    """Versions that took effect, or were voided, after the answer arrived."""
    dossier, cited = record.dossier, _cited_versions(record)
    comparisons = Comparison.objects.filter(old__in=cited).values_list("new")
    compared = dict(comparisons.annotate(last=Max("compared_at")))
    for timeline in (dossier.timelines[pk] for pk in sorted({v.document_id for v in cited})):
        for version in timeline.versions:
            name = f"Version {version.number} of {timeline.document.name}"
            since = max(version.uploaded_at, version.effective_from or ALWAYS)
            if version.is_void:
                until = version.voiding.voided_at
            else:
                until = timeline.tenures.get(version.id, (ALWAYS, ALWAYS))[1]
            if dossier.answer.received_at < since < min(until, dossier.as_of):
                pause = _pause(record, version, since, compared.get(version.id))
                details = {
                    "Uploaded": exact(version.uploaded_at),
                    "Backdated": _backdating(version),
                }
                happening = Happening(
                    kind="revision",
                    at=since,
                    title=f"{name} took effect",
                    details=given(details | {"Brief pause": pause}),
                    path=version_path(version),
                )
                yield VERSION_UPLOADED, version.id, happening
            if version.is_void and until > dossier.answer.received_at:
                happening = Happening(
                    kind="voiding",
                    at=until,
                    title=f"{name} was voided",
                    details={"Reason": version.voiding.reason},
                    path=version_path(version),
                )
                yield VERSION_VOIDED, version.id, happening


def document_changes(record: Record) -> Iterator[Found]:
    """A withdrawal stops release, and so can a change of groups."""
    documents = {version.document_id for version in _cited_versions(record)}
    snapshots = Snapshot.objects.filter(model="Document", row__in=documents).values("pk")
    later = Event.objects.filter(subject__in=snapshots, at__gt=record.dossier.answer.received_at)
    moments: dict[UUID, datetime] = dict(later.values_list("subject", "at"))
    for pk, (name, changes) in describe_snapshots(record.viewer, moments).items():
        if changes[:1] != ["Created"]:
            details = {"Change": "; ".join(changes)}
            title = f"{name} was changed"
            happening = Happening(kind="document", at=moments[pk], title=title, details=details)
            yield SETTINGS_CHANGED, pk, happening


def _cited_versions(record: Record) -> set[Version]:
    return {exhibit.version for exhibit in record.exhibits.values() if exhibit.version}


def _backdating(version: Version) -> str | None:
    if not version.effective_from or version.effective_from >= version.uploaded_at:
        return None
    return (
        f"It is dated {as_given(version.effective_from)}, but could stop nothing from being "
        "released until it was uploaded."
    )


def _pause(
    record: Record, version: Version, since: datetime, compared_at: datetime | None
) -> str | None:
    rested_on_another = any(
        each.version not in (None, version) and record.cited_at(each.citation) <= since
        for each in record.exhibits.values()
        if each.citation.document_id == version.document_id
    )
    if not (rested_on_another and any(period.holds(since) for period in record.periods)):
        return None
    if compared_at and compared_at <= since:
        return None  # It was read ahead of its date.
    until = f", until about {exact(compared_at)}" if compared_at else ""
    return (
        f"Release was refused while this version was read{until}. So short a pause leaves no "
        "record of its own, and is counted in the time for which the answer was releasable."
    )

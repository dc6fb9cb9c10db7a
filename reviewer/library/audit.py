from collections.abc import Iterator

from reviewer.ledger.registry import Covers, action, state_check
from reviewer.ledger.snapshots import unrecorded_settings
from spans import originals
from spans.models import (
    Comparison,
    Content,
    Document,
    Extraction,
    Page,
    Readership,
    SearchEntry,
    Span,
    Version,
    Voiding,
)

VERSION_UPLOADED = action("version.uploaded", Covers(Version))
VERSION_VOIDED = action("version.voided", Covers(Voiding, "version_id"))
VERSIONS_COMPARED = action("versions.compared", Covers(Comparison, bulky=True))
VERSION_INDEXED = action(
    "version.indexed",
    Covers(Extraction, "version_id"),
    Covers(Content, "version_id", bulky=True),
    Covers(Page, "version_id"),
    Covers(Span, "version_id"),
)


@state_check
def originals_are_intact() -> Iterator[str]:
    for version in Version.objects.exclude(sha256="").select_related("document").iterator():
        if not originals.is_intact(version.sha256):
            key, number = version.document.key, version.number
            yield f"The stored file of {key}, version {number}, is missing or was altered."


@state_check
def every_version_can_be_found() -> Iterator[str]:
    """The gate relies on the index to recognise a passage."""
    read = (
        Version.objects.filter(extraction__error="").exclude(sha256="").select_related("document")
    )
    for version in read.exclude(pk__in=SearchEntry.objects.values("version")).iterator():
        yield f"The search index of {version.document.key}, version {version.number}, is missing."


@state_check
def access_is_as_recorded() -> Iterator[str]:
    yield from unrecorded_settings(Document, Document.objects.all())
    for readership in Readership.objects.prefetch_related("groups").iterator(2000):
        if {group.name for group in readership.groups.all()} != set(readership.key.split(",")):
            yield f"The groups of the readership {readership.key!r} were altered."

from django.utils import timezone

from reviewer.library.listing import Shelved
from spans.models import Version
from spans.timeline import Timeline, load_timelines


def about_document(timeline: Timeline, version: Version | None = None) -> dict[str, object]:
    """What the heading and tabs of a document's pages need."""
    shelved = Shelved(timeline, timezone.now())
    version = version or shelved.foremost
    return {
        "shelved": shelved,
        "document": timeline.document,
        "version": version,
        "standing": timeline.standing(version, shelved.moment),
    }


def timeline_of(version: Version) -> Timeline:
    return load_timelines([version.document_id])[version.document_id]

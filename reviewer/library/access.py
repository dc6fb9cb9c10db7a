"""Documents and versions that a request names come only through these."""

from django.db.models import QuerySet

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.refusals import NotFound, Refusal
from spans.models import Document, Span, Version
from spans.search import search
from spans.timeline import Timeline, load_timelines


class Purged(Refusal):
    status = 410

    def __init__(self) -> None:
        super().__init__("This document was purged. Its files and its text are gone for good.")


def is_purged(document: Document) -> bool:
    return document.versions.filter(sha256="").exists()


def access_document(actor: Actor, key: str, *, lock: bool = False) -> Document:
    documents = readable_documents(actor).filter(key=key)
    if lock:
        # Twice, as whoever held the lock may have given it a readership newer than the query.
        locked = documents.select_for_update(no_key=True)
        document = locked.first() or locked.first()
    else:
        document = documents.first()
    if document is None:
        raise NotFound("document")
    return document


def access_timeline(actor: Actor, key: str) -> Timeline:
    document = access_document(actor, key)
    return load_timelines([document.pk])[document.pk]


def readable_versions(actor: Actor) -> QuerySet[Version]:
    versions = Version.objects.filter(document__in=readable_documents(actor))
    return versions.select_related("document", "extraction", "voiding")


def access_version(actor: Actor, key: str, number: int) -> Version:
    version = readable_versions(actor).filter(document__key=key, number=number).first()
    if version is None:
        raise NotFound("document or version")
    if version.is_purged:
        raise Purged
    return version


def search_library(actor: Actor, query: str, *, limit: int, key: str | None = None) -> list[Span]:
    documents = readable_documents(actor)
    return search(query, documents=documents.filter(key=key) if key else documents, limit=limit)

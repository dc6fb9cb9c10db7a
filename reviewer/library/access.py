"""Documents and versions that a request names come only through these."""

from django.db.models import QuerySet

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.refusals import NotFound
from spans.models import Document, Span, Version
from spans.search import search


def access_document(actor: Actor, key: str, *, lock: bool = False) -> Document:
    documents = readable_documents(actor).filter(key=key)
    if document := (documents.select_for_update(no_key=True) if lock else documents).first():
        return document
    raise NotFound("document")


def readable_versions(actor: Actor) -> QuerySet[Version]:
    versions = Version.objects.filter(document__in=readable_documents(actor))
    return versions.select_related("document", "extraction", "voiding")


def access_version(actor: Actor, key: str, number: int) -> Version:
    if version := readable_versions(actor).filter(document__key=key, number=number).first():
        return version
    raise NotFound("document or version")


def search_library(actor: Actor, query: str, *, limit: int, key: str | None = None) -> list[Span]:
    documents = readable_documents(actor)
    return search(query, documents=documents.filter(key=key) if key else documents, limit=limit)

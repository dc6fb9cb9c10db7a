"""Periods and past purges, as far as a person's groups let them know."""

from collections.abc import Iterator, Mapping
from uuid import UUID

from django.db.models import Q, QuerySet
from django.urls import reverse

from reviewer.accounts.actors import Actor, Permission, readable_documents, require
from reviewer.accounts.models import Assistant
from reviewer.answers.access import audiences_of
from reviewer.answers.models import Answer, Purge
from reviewer.ledger.audit import TEXT_PURGED
from reviewer.retention.audit import DOCUMENT_PURGED, HOLD_LIFTED, HOLD_PLACED
from reviewer.retention.holds import visible_holds
from reviewer.retention.models import DocumentPurge
from reviewer.review.auditing.subjects import Subject


def visible_periods(actor: Actor) -> QuerySet[Assistant]:
    require(actor, Permission.AUDIT)
    return Assistant.objects.filter(reviewers__in=actor.group_names).order_by("name")


def visible_purges(actor: Actor) -> QuerySet[Purge]:
    require(actor, Permission.AUDIT)
    purges = Purge.objects.filter(answer__state__audience__in=audiences_of(actor))
    return purges.select_related("person", "answer__assistant")


def visible_document_purges(actor: Actor) -> QuerySet[DocumentPurge]:
    require(actor, Permission.AUDIT)
    purges = DocumentPurge.objects.filter(document__in=readable_documents(actor))
    return purges.select_related("person", "document")


def describe_events(viewer: Actor, ids: Mapping[str, set[UUID]]) -> Iterator[Subject]:
    """For the ledger's page."""
    path = reverse("retention:overview")
    for pk in ids[TEXT_PURGED.name]:
        yield Subject(id=pk, name="Text that a purge removed", path=path)
    for purge in visible_document_purges(viewer).filter(pk__in=ids[DOCUMENT_PURGED.name]):
        yield Subject(id=purge.id, name=purge.document.name, path=path, details=[purge.reason])
    wanted = Q(pk__in=ids[HOLD_PLACED.name]) | Q(lifting__in=ids[HOLD_LIFTED.name])
    for hold in visible_holds(viewer).filter(wanted):
        name = hold.target.heading if isinstance(hold.target, Answer) else hold.target.name
        for deed in [hold, hold.lifting] if hold.is_lifted else [hold]:
            yield Subject(id=deed.id, name=name, path=path, details=[deed.reason])

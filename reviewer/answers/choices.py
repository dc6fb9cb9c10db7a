"""What a person can filter by: only names that their groups let them know."""

from django.db.models import QuerySet

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Assistant, Person
from spans.compiled import compiled
from spans.models import Document

MOST_DOCUMENTS_SUGGESTED = 300


@compiled
def assistant_choices(person: Person) -> QuerySet[Assistant, tuple[str, str]]:
    reviewed = Assistant.objects.filter(reviewers__in=person.group_names).order_by("name")
    return reviewed.values_list("name", "name")


@compiled
def document_choices(person: Person) -> QuerySet[Document, tuple[str, str]]:
    documents = readable_documents(person).order_by("key").values_list("key", "title")
    return documents[:MOST_DOCUMENTS_SUGGESTED]

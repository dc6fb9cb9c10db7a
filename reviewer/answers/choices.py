"""What a person can filter by: only names that their groups let them know."""

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Assistant, Person

MOST_DOCUMENTS_SUGGESTED = 300


def assistant_choices(person: Person) -> list[tuple[str, str]]:
    reviewed = Assistant.objects.filter(reviewers__in=person.group_names).order_by("name")
    return list(reviewed.values_list("name", "name"))


def document_choices(person: Person) -> list[tuple[str, str]]:
    documents = readable_documents(person).order_by("key").values_list("key", "title")
    return list(documents[:MOST_DOCUMENTS_SUGGESTED])

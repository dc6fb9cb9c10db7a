"""The first steps on a new installation, each read from what is there."""

from dataclasses import dataclass

from reviewer.accounts.actors import Permission, may, readable_documents, require
from reviewer.accounts.models import Person
from reviewer.answers.access import visible_answers
from reviewer.library.models import StagedFile
from reviewer.site.models import DismissedFirstSteps
from spans.models import Version

NEEDED = (Permission.ADMINISTER, Permission.MANAGE_ASSISTANTS)


@dataclass(frozen=True)
class Steps:
    has_documents: bool
    has_answers: bool
    has_reviewers: bool

    @property
    def are_done(self) -> bool:
        return self.has_documents and self.has_answers and self.has_reviewers


def steps_of(person: Person) -> Steps:
    for permission in NEEDED:
        require(person, permission)
    read = Version.objects.filter(document__in=readable_documents(person), extraction__error="")
    others = Person.objects.exclude(pk=person.pk).only("roles", "is_active")
    return Steps(
        has_documents=read.exists(),
        has_answers=visible_answers(person).exists(),
        has_reviewers=any(may(each, Permission.REVIEW) for each in others.iterator()),
    )


def unpublished_files(person: Person) -> int:
    waiting = (StagedFile.Status.READING, StagedFile.Status.READY)
    return StagedFile.objects.filter(owner=person, status__in=waiting).count()


def is_getting_started(person: Person) -> bool:
    """Only the first account is led there. Any admin who is a lead can open the page."""
    return (
        all(may(person, permission) for permission in NEEDED)
        and not Person.objects.filter(pk__lt=person.pk).exists()
        and not DismissedFirstSteps.objects.filter(person=person).exists()
        and not steps_of(person).are_done
    )


def dismiss_steps(*, actor: Person) -> None:
    for permission in NEEDED:
        require(actor, permission)
    DismissedFirstSteps.objects.get_or_create(person=actor)

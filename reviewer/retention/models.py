from typing import Self

from django.db import models
from django.db.models import Q

from reviewer.accounts.models import Assistant, Person
from reviewer.answers.models import Answer
from spans.facts import Fact
from spans.models import Document


class Deed(Fact):
    """Without a person, a command did it. No purge removes the reason."""

    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()
    reason = models.TextField()

    class Meta:
        abstract = True


class LegalHoldQuerySet(models.QuerySet["LegalHold"]):
    def standing(self) -> Self:
        return self.filter(lifting=None)


class LegalHold(Deed):
    """It stops every purge of an answer, of an assistant's, or of a document and its answers."""

    answer = models.ForeignKey(Answer, models.PROTECT, null=True, related_name="+")
    assistant = models.ForeignKey(Assistant, models.PROTECT, null=True, related_name="+")
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")

    objects = LegalHoldQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(answer__isnull=False, assistant=None, document=None)
                | Q(answer=None, assistant__isnull=False, document=None)
                | Q(answer=None, assistant=None, document__isnull=False),
                name="hold_on_one_thing",
            )
        ]

    @property
    def target(self) -> Answer | Assistant | Document:
        target = self.answer or self.assistant or self.document
        assert target
        return target

    @property
    def is_lifted(self) -> bool:
        return hasattr(self, "lifting")


class Lifting(Deed):
    hold = models.OneToOneField(LegalHold, models.PROTECT, related_name="lifting")


class DocumentPurge(Deed):
    document = models.OneToOneField(Document, models.PROTECT, related_name="purge")

from django.db import models

from reviewer.accounts.models import Person
from reviewer.answers.models import Answer
from spans.facts import Fact


class Snapshot(Fact):
    """Some cases as they stood at one moment."""

    name = models.CharField(max_length=100, unique=True)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()
    size = models.PositiveIntegerField()
    hash = models.CharField(max_length=64)


class FrozenCase(Fact):
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="cases", db_index=False)
    case_id = models.UUIDField()
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="+")
    content = models.TextField(help_text="The case, as its line of JSON.")

    class Meta:
        constraints = [models.UniqueConstraint("snapshot", "case_id", name="frozen_once")]

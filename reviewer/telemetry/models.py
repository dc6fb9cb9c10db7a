"""What the figures are counted from. All of it is derived, holds no text, and can be rebuilt."""

from typing import Any

from django.db import models
from django.db.models import Q

from reviewer.accounts.models import Assistant, Person
from reviewer.answers.models import Answer, Audience
from spans.models import Span


class Measure(models.TextChoices):
    """What an observation is of. `observing.py` says what each puts in which column."""

    ANSWER = "answer", "Answers"
    CLAIM = "claim", "Claims"
    VIOLATION = "violation", "Claims that failed the gate"
    DECLINE = "decline", "Declined answers that were reviewed"
    REVIEW = "review", "Claims at their first review"
    PASSAGE = "passage", "Claims at their first review, by what they cite"
    WAIT = "wait", "Claims, by the time to their first review"
    VOTE = "vote", "Votes at first reviews"
    QUICK = "quick", "Very quick accepts"
    DOUBTED = "doubted", "Accepts that the checker doubted"
    OVERRULED = "overruled", "Accepts that a lead overruled"
    PAIR = "pair", "Claims that two people reviewed blind"
    CHECK = "check", "Claims that both the checker and a reviewer judged"
    QUEUE = "queue", "Claims waiting for review"
    STALE = "stale", "Stale approvals"


OF_THE_PRESENT = (Measure.QUEUE, Measure.STALE)  # No period narrows these.


def _unchecked(to: type[models.Model], **options: Any) -> Any:
    """A reference without a constraint, which would lock the rows that reviews are changing."""
    usual: dict[str, Any] = {"related_name": "+", "db_index": False, "db_constraint": False}
    return models.ForeignKey(to, models.DO_NOTHING, **usual | options)


class Setup(models.Model):
    """An assistant, as it was when it gave an answer."""

    assistant = _unchecked(Assistant)
    model = models.CharField(max_length=200)
    prompt_version = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint("assistant", "model", "prompt_version", name="setup_once")
        ]


class Passage(models.Model):
    """A section of a document, in all its versions, and a span by which to name and open it."""

    key = models.CharField(primary_key=True, max_length=16)
    span = _unchecked(Span)


class Classified(models.Model):
    measure = models.CharField(max_length=10, choices=Measure)
    week = models.DateField(help_text="Its Monday.")
    setup = _unchecked(Setup)
    kind = models.CharField(max_length=20)
    label = models.CharField(max_length=300)
    outcome = models.CharField(max_length=20)
    reason = models.CharField(max_length=20)

    class Meta:
        abstract = True


_SORTS = ("kind", "label", "outcome", "reason")
CLASSES = ("measure", "week", "setup", *_SORTS)
_SCOPE = ["at", "audience", "setup"]


class Observation(Classified):
    """One thing that a figure counts, and one line of the list behind that figure."""

    id = models.UUIDField(primary_key=True)
    answer = _unchecked(Answer, db_index=True)
    claim_id = models.UUIDField(null=True)
    audience = _unchecked(Audience, db_index=True)
    at = models.DateTimeField(help_text="When it was answered or, for the queue, began to wait.")
    day = models.DateField()
    document = models.BigIntegerField(null=True)

    class Meta:
        # Passages are too many to total, so these three answer for them without the table.
        indexes = [
            models.Index(
                fields=[*_SCOPE, "label", "document"],
                condition=Q(measure="passage", outcome="rejected"),
                name="rejected_passages",
            ),
            models.Index(
                fields=["label", "outcome", "reason", *_SCOPE],
                condition=Q(measure="passage"),
                name="observed_passages",
            ),
            models.Index(
                fields=["document", "measure", "outcome", "reason", *_SCOPE],
                condition=Q(document__isnull=False),
                name="observed_documents",
            ),
            models.Index(fields=["measure", "day"], name="observed_days"),
            # Finds and counts the members of a figure, however few or old they are.
            models.Index(
                fields=["measure", "id", "audience", "setup", "day", "at", *_SORTS],
                name="observed_in_order",
            ),
        ]


class Coverage(models.Model):
    """An audience whose observations are in a person's totals."""

    person = _unchecked(Person)
    audience = _unchecked(Audience, related_name="coverage")

    class Meta:
        constraints = [models.UniqueConstraint("audience", "person", name="covered_once")]


class Total(Classified):
    """Kept for each lead. Kept by audience, they would be nearly as many as the claims."""

    person = _unchecked(Person)
    count = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("person", *CLASSES, name="totalled_once")]


class Unobserved(models.Model):
    """An answer that has changed since it was last observed."""

    answer_id = models.UUIDField(primary_key=True)


class Bookmark(models.Model):
    """How far the ledger has been read: a single row, whose lock puts writers in order."""

    event = models.BigIntegerField(default=0)
    rules = models.CharField(max_length=100, help_text="Under others, all is observed again.")

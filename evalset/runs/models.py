from django.conf import settings
from django.db import models
from django.urls import reverse

from evalset.runs.judging.verdicts import Outcome, Why
from evalset.snapshots.models import FrozenCase, Snapshot
from reviewer.accounts.models import Assistant, Person
from spans.facts import Fact
from spans.models import Group


class Run(Fact):
    """New answers to a snapshot's questions. None of them is an `Answer`."""

    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+")
    label = models.CharField(max_length=100, blank=True)
    assistant = models.ForeignKey(Assistant, models.PROTECT, related_name="+", db_index=False)
    reviewers = models.ForeignKey(Group, models.PROTECT, related_name="+", db_index=False)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()
    is_asked = models.BooleanField(help_text="Ask gave the answers.")
    # Its own terms, on which it is judged unless a reader gives others.
    baseline = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    allow_unsure = models.BooleanField()

    @property
    def name(self) -> str:
        return self.label or f"Run {self.id.hex[-6:]}"

    @property
    def url(self) -> str:
        return settings.PUBLIC_URL + reverse("runs:run", args=[self.id])


class Unfinished(models.Model):
    """State: it is there until a job has stored all of a run's results."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="unfinished")
    error = models.TextField(blank=True, help_text="Why Ask stopped.")


class WaitingAnswer(models.Model):
    """State: a new answer to one case, as it was sent, until it has been judged."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    frozen = models.ForeignKey(FrozenCase, models.PROTECT, related_name="+")
    line = models.PositiveIntegerField()
    content = models.TextField()


class UnusedLine(Fact):
    """A line that could not be read, or answers no case. Its text is not kept."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="unused_lines")
    line = models.PositiveIntegerField()
    cause = models.CharField(max_length=500)


class Result(Fact):
    run = models.ForeignKey(Run, models.PROTECT, related_name="results", db_index=False)
    batch_id = models.UUIDField(db_index=True, help_text="The subject of its event.")
    frozen = models.ForeignKey(FrozenCase, models.PROTECT, related_name="+")
    case_id = models.UUIDField()
    line = models.PositiveIntegerField(null=True)
    reply = models.TextField(blank=True, help_text="The new answer, as JSON.")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of case and answer.")
    likeness = models.CharField(max_length=16, blank=True, help_text="Shared with duplicates.")
    judged = models.CharField(max_length=20, choices=Outcome)
    why = models.CharField(max_length=20, choices=Why)
    claim = models.PositiveSmallIntegerField(null=True)
    is_repeated = models.BooleanField(null=True)
    cites_right = models.BooleanField(null=True)
    passed_gate = models.BooleanField(null=True)
    declined = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("run", "case_id", name="judged_once")]


class Settlement(Fact):
    """A person's verdict. The latest holds for every result with its fingerprint, in any run."""

    result = models.ForeignKey(Result, models.PROTECT, related_name="+")
    fingerprint = models.CharField(max_length=64, db_index=True)
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    outcome = models.CharField(max_length=20, choices=Outcome)
    note = models.TextField(blank=True)

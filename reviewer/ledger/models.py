from django.db import models

from spans.facts import Fact
from spans.rows import Row

GENESIS = "0" * 64


class Event(Row):
    """One link of the chain. It holds no text, only a salted hash of the facts it wrote."""

    number = models.BigIntegerField(primary_key=True)
    at = models.DateTimeField()
    actor = models.CharField(max_length=40)
    action = models.CharField(max_length=40)
    subject = models.UUIDField(db_index=True)
    salt = models.CharField(max_length=64, help_text="Only its hash, once all its text is purged.")
    facts_hash = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        indexes = [
            models.Index(fields=["actor", "number"], name="events_by_actor"),
            models.Index(fields=["action", "number"], name="events_by_action"),
            models.Index(fields=["at", "number"], name="events_by_time"),
            models.Index(fields=["hash"], name="events_by_hash"),
        ]


class Head(models.Model):
    """The end of the chain: a single row, whose lock puts writers in order."""

    number = models.BigIntegerField(default=0)
    hash = models.CharField(max_length=64, default=GENESIS)


class Snapshot(Fact):
    """The settings of something that may change, such as a person, as an action left them."""

    model = models.CharField(max_length=40)
    row = models.BigIntegerField()
    settings = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["model", "row"], name="snapshots_by_row")]


class Tombstone(Fact):
    """What stands for a purged row's text in its event's hash. It has the id of that row."""

    batch = models.UUIDField(db_index=True, help_text="Those made together share an event.")
    event = models.BigIntegerField(db_index=True, help_text="The one that wrote the row.")
    seal = models.CharField(max_length=64)


class Verification(models.Model):
    """A run of `verify` that someone asked for. It is no event: a check leaves the head alone."""

    class Result(models.TextChoices):
        RUNNING = "running"
        INTACT = "intact"
        ALTERED = "altered"
        STOPPED = "stopped"

    actor = models.CharField(max_length=40)
    earlier_head = models.CharField(max_length=64, blank=True)
    job_id = models.BigIntegerField(null=True)
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    result = models.CharField(max_length=10, choices=Result, default=Result.RUNNING)
    events = models.BigIntegerField(help_text="To check or, once intact, the head's number.")
    head = models.CharField(max_length=64, blank=True)
    fault = models.TextField(blank=True, help_text="It may name any document.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "result", condition=models.Q(result="running"), name="one_verification"
            )
        ]

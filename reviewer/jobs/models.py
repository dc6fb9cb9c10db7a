from functools import cached_property
from hashlib import sha256
from typing import Any

import orjson
from django.db import models
from django.utils import timezone

from spans.facts import new_id


class Job(models.Model):
    """Work that is owed. The row is written with its cause, and deleted when the work is done."""

    name = models.CharField(max_length=100)
    arguments = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="Null: given up on.")
    attempts = models.PositiveSmallIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0, help_text="The rest were interrupted.")
    is_running = models.BooleanField(default=False, help_text="Or was, when its worker died.")
    error = models.CharField(max_length=200, blank=True)


class Routine(models.Model):
    """When one of the periodic jobs last had its turn."""

    name = models.CharField(max_length=100, primary_key=True)
    started_at = models.DateTimeField()


class Pulse(models.Model):
    """When one of the parts that get jobs done was last known to be running."""

    class Part(models.TextChoices):
        WORKER = "worker"
        SCHEDULER = "scheduler"
        REDIS = "redis"

    part = models.CharField(max_length=10, choices=Part, primary_key=True)
    seen_at = models.DateTimeField()


class Webhook(models.Model):
    """An address that is told when an answer's release changes."""

    url = models.CharField(max_length=2000)
    # Not a foreign key, since assistants belong to a higher layer. None is ever deleted.
    assistant_id = models.BigIntegerField(null=True, help_text="Null: every assistant.")
    is_enabled = models.BooleanField(default=True)
    is_removed = models.BooleanField(default=False)
    seed = models.CharField(max_length=64, help_text="With the secret key, it gives the secret.")
    old_seed = models.CharField(max_length=64, blank=True)
    old_seed_until = models.DateTimeField(null=True)

    # What delivery has learnt, which is no setting.
    is_gone = models.BooleanField(default=False, help_text="The receiver replied 410.")
    taken_until = models.DateTimeField(default=timezone.now, help_text="One sender at a time.")
    resting_until = models.DateTimeField(default=timezone.now)

    @property
    def is_on(self) -> bool:
        return self.is_enabled and not self.is_gone

    def recorded_settings(self) -> dict[str, object]:
        private = [self.url, self.seed, self.old_seed]
        return {
            "url": self.url.partition("?")[0],  # A query often holds a key.
            "assistant": self.assistant_id,
            "enabled": self.is_enabled,
            "removed": self.is_removed,
            "old_secret_until": self.old_seed_until and int(self.old_seed_until.timestamp()),
            "fingerprint": sha256(" ".join(private).encode()).hexdigest(),
        }


class Delivery(models.Model):
    """One notice to one webhook, and how its latest attempt went."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=new_id)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    body = models.TextField(help_text="JSON, exactly as it is signed and sent.")
    created_at = models.DateTimeField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    due_at = models.DateTimeField(null=True, help_text="Null unless it is waiting.")
    attempts = models.PositiveSmallIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True)
    cause = models.CharField(max_length=500, blank=True, help_text="In plain words.")

    class Meta:
        indexes = [
            models.Index(fields=["webhook", "status", "id"], name="delivery_by_status"),
            models.Index(fields=["webhook", "id"], name="delivery_log"),
            models.Index(
                fields=["webhook", "due_at", "id"],
                condition=models.Q(due_at__isnull=False),
                name="delivery_due",
            ),
        ]

    @property
    def message_id(self) -> str:
        return f"msg_{self.id.hex}"

    @cached_property
    def payload(self) -> Any:
        return orjson.loads(self.body)

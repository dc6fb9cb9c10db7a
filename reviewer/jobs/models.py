from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Work that is owed. The row is written with its cause, and deleted when the work is done."""

    name = models.CharField(max_length=100)
    arguments = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="Null: given up on.")
    attempts = models.PositiveSmallIntegerField(default=0)
    is_running = models.BooleanField(default=False, help_text="Or was, when its worker died.")
    error = models.CharField(max_length=200, blank=True)

from uuid import uuid4

from django.db import models
from django.utils import timezone

from reviewer.accounts.models import Person
from spans.models import Version


class StagedFile(models.Model):
    """A file on its way to the library. Only its uploader sees it, and the ledger never does."""

    class Status(models.TextChoices):
        READING = "reading"
        READY = "ready"
        FAILED = "failed"
        PUBLISHED = "published"  # Kept a while, so that its lookalikes can follow it.

    class Choice(models.TextChoices):
        NEW = "new"
        VERSION = "version"  # Of the chosen key, which need not be in the library yet.

    id = models.UUIDField(primary_key=True, default=uuid4)
    owner = models.ForeignKey(Person, models.CASCADE, related_name="+")
    filename = models.CharField(max_length=255)
    folder = models.CharField(max_length=200, blank=True)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    staged_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.READING)
    error = models.TextField(blank=True, help_text="Why it was not read, or not published.")

    # What reading it found.
    title = models.CharField(max_length=300, blank=True)
    opening = models.TextField(blank=True)
    pages = models.PositiveIntegerField(null=True)
    pages_without_text = models.JSONField(default=list)
    ocr_pages = models.JSONField(default=list)
    encoding_was_guessed = models.BooleanField(default=False)
    sketch = models.JSONField(null=True)
    like_versions = models.JSONField(default=dict, help_text="Wording shared, by version.")
    like_files = models.JSONField(default=dict, help_text="Wording shared, by staged file.")

    # What its uploader said. Only `choice` confirms: it is made after seeing the preview.
    choice = models.CharField(max_length=10, choices=Choice, blank=True)
    chosen_key = models.CharField(max_length=200, blank=True)
    chosen_title = models.CharField(max_length=300, blank=True)
    meant_for = models.JSONField(default=list, help_text="Groups for which it was refused.")
    effective_from = models.DateTimeField(null=True)

    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    published_at = models.DateTimeField(null=True)

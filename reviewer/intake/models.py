from uuid import uuid4

from django.db import models
from django.utils import timezone

from reviewer.accounts.models import Assistant, Person


class Import(models.Model):
    """A file of answers on its way in. Only its uploader sees it, and the ledger never does."""

    PASTED = "Pasted answer.csv"

    class Status(models.TextChoices):
        WAITING = "waiting", "Not imported yet"
        RUNNING = "running", "Importing"
        FINISHED = "finished", "Finished"
        STOPPED = "stopped", "Stopped"

    id = models.UUIDField(primary_key=True, default=uuid4)
    owner = models.ForeignKey(Person, models.CASCADE, related_name="+")
    assistant = models.ForeignKey(Assistant, models.CASCADE, related_name="+")
    filename = models.CharField(max_length=255)
    uploaded_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    plan = models.JSONField(default=dict, help_text="How it is read, once it has been started.")
    headings = models.CharField(max_length=64, blank=True, help_text="A hash of its table's.")
    total = models.PositiveIntegerField(null=True, help_text="Its answers, once counted.")
    error = models.TextField(blank=True, help_text="Why it stopped.")

    @property
    def is_pasted(self) -> bool:
        return self.filename == self.PASTED

    @property
    def name(self) -> str:
        return "Pasted answer" if self.is_pasted else self.filename


class ImportedRow(models.Model):
    """What became of the answer that begins in one row."""

    file = models.ForeignKey(Import, models.CASCADE, related_name="rows", db_index=False)
    number = models.PositiveIntegerField()
    result = models.CharField(max_length=12)
    cause = models.TextField(blank=True)
    answer_id = models.UUIDField(null=True, help_text="For a repeat, the one that came first.")

    class Meta:
        constraints = [models.UniqueConstraint("file", "number", name="imported_row_number")]

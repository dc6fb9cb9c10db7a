"""The standing cases as narrow rows, to filter, group and count. All of it follows from facts."""

from django.db import models

from reviewer.accounts.models import Assistant
from reviewer.answers.models import Answer


class Listing(models.Model):
    """Who may see it is never copied: that is read from its answer's state."""

    id = models.UUIDField(primary_key=True, help_text="Its decision's.")
    answer = models.ForeignKey(Answer, models.DO_NOTHING, related_name="+", db_constraint=False)
    claim_id = models.UUIDField()
    assistant = models.ForeignKey(
        Assistant, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    answered_at = models.DateTimeField()
    since = models.DateTimeField(help_text="When it became a case.")
    likeness = models.BigIntegerField(help_text="The same for duplicates.")
    positive = models.BooleanField()
    left_out = models.BooleanField()
    reason = models.CharField(max_length=20, blank=True)
    kind = models.CharField(max_length=20)
    model = models.CharField(max_length=200, blank=True)
    prompt_version = models.CharField(max_length=200, blank=True)
    words = models.TextField(help_text="What a search looks in, folded.")

    class Meta:
        indexes = [
            models.Index(fields=["since", "likeness"], name="newest_cases"),
            models.Index(fields=["likeness", "since"], name="duplicates"),
        ]


class Label(models.Model):
    """A tag that a case has now."""

    listing = models.ForeignKey(Listing, models.DO_NOTHING, related_name="+", db_constraint=False)
    tag = models.TextField()


class Footing(models.Model):
    """A passage of the library that is a case's correct evidence."""

    listing = models.ForeignKey(Listing, models.DO_NOTHING, related_name="+", db_constraint=False)
    document = models.CharField(max_length=200, help_text="Its key.")
    version = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    is_stale = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(fields=["document"], name="footings_by_document"),
            models.Index(fields=["listing"], condition=models.Q(is_stale=True), name="unsound"),
        ]


class Bookmark(models.Model):
    """How far the catalogue has read: a single row, and its lock. Without it, all is read anew."""

    event = models.BigIntegerField(null=True, help_text="The number of the last one.")
    library = models.JSONField(default=dict, help_text="As `library_changes` gave it.")

    def has_reached(self, event: int) -> bool:
        return self.event is not None and self.event >= event

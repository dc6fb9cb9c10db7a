from collections.abc import Iterable
from datetime import UTC
from typing import Literal, Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Upper
from django.utils import timezone

from spans.facts import Fact
from spans.rows import Row

EVERYONE = "everyone"

VersionStatus = Literal["processing", "ready", "failed"]


class Group(models.Model):
    name = models.CharField(primary_key=True, max_length=64)


class ReadershipQuerySet(models.QuerySet["Readership"]):
    def open_to(self, groups: Iterable[str]) -> Self:
        """The access rule. Documents, search, answers, cases and figures all filter by it."""
        admitted = Readership.groups.through.objects.filter(group__in=groups)
        return self.filter(pk__in=admitted.values("readership"))

    def of(self, groups: Iterable[str]) -> "Readership":
        names = sorted(set(groups))
        readership, created = self.get_or_create(pk=",".join(names))
        if created:
            readership.groups.set(Group.objects.filter(name__in=names))
        return readership


class Readership(models.Model):
    """A set of groups, any one of which admits a reader. Documents with equal groups share one."""

    key = models.TextField(primary_key=True)
    groups = models.ManyToManyField(Group, related_name="+")

    objects = ReadershipQuerySet.as_manager()


class DocumentQuerySet(models.QuerySet["Document"]):
    def readable_by(self, *readers: Iterable[str]) -> Self:
        """By every one of the readers, each given as their groups."""
        return self.filter(*(Q(readership__in=Readership.objects.open_to(g)) for g in readers))


class Document(Row):
    key = models.CharField(max_length=200, unique=True)
    title = models.CharField(max_length=300, blank=True)
    readership = models.ForeignKey(Readership, models.PROTECT, related_name="+")
    review_by = models.DateField(null=True)
    withdrawn_at = models.DateTimeField(null=True)
    past_withdrawals = models.JSONField(default=list, help_text="When each began and ended.")

    objects = DocumentQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(Upper("title"), name="documents_by_title")]

    @property
    def name(self) -> str:
        return self.title or self.key

    @property
    def group_names(self) -> list[str]:
        return self.readership_id.split(",")

    @property
    def is_overdue(self) -> bool:
        return self.review_by is not None and self.review_by < timezone.localdate()

    def recorded_settings(self) -> dict[str, object]:
        return {
            "key": self.key,
            "title": self.title,
            "groups": self.group_names,
            "review_by": self.review_by and self.review_by.isoformat(),
            "withdrawn_at": self.withdrawn_at and self.withdrawn_at.astimezone(UTC).isoformat(),
            "past_withdrawals": self.past_withdrawals,
        }


class Version(Fact):
    """A file as it was uploaded. What was read from it follows as an `Extraction`."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    filename = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    uploaded_at = models.DateTimeField()
    effective_from = models.DateTimeField(null=True, help_text="Null: has always been in force.")

    class Meta:
        constraints = [models.UniqueConstraint("document", "number", name="version_number")]

    @property
    def status(self) -> VersionStatus:
        if not hasattr(self, "extraction"):
            return "processing"
        return "failed" if self.extraction.error else "ready"

    @property
    def is_ready(self) -> bool:
        return self.status == "ready"

    @property
    def is_purged(self) -> bool:
        return not self.sha256

    @property
    def is_void(self) -> bool:
        return hasattr(self, "voiding")


class Voiding(Fact):
    """A version was a mistake. It can still be read, but counts as never having been in force."""

    version = models.OneToOneField(Version, models.PROTECT, related_name="voiding")
    voided_at = models.DateTimeField()
    reason = models.TextField()


class Extraction(Fact):
    version = models.OneToOneField(Version, models.PROTECT, related_name="extraction")
    indexed_at = models.DateTimeField(db_index=True)
    error = models.TextField(blank=True)
    extractor = models.CharField(max_length=100, blank=True)
    pages = models.PositiveIntegerField(null=True)
    pages_without_text = models.JSONField(default=list)
    ocr_pages = models.JSONField(default=list)


class Content(Fact):
    """The bulk of an extraction, kept apart so that no page loads it by accident."""

    version = models.OneToOneField(Version, models.PROTECT, related_name="content")
    text = models.TextField()
    # JSON rows of the tuples in `spans.extraction.result`. Not a JSONField: PostgreSQL would
    # respell the numbers, and the ledger hashes what was written.
    source_runs = models.TextField()
    set_aside = models.TextField()


class Page(Fact):
    """Where a PDF page's words are printed. Its range holds them, and maybe some of the next's."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    runs = models.TextField(help_text="JSON rows, as in `Content`.")

    class Meta:
        constraints = [models.UniqueConstraint("version", "number", name="page_number")]


class Span(Fact):
    """A sentence, heading or table row. It holds its text, so a passage costs a few rows."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="spans", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()
    gap = models.TextField(blank=True, help_text="The whitespace up to the next span.")
    block = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)
    level = models.PositiveSmallIntegerField()
    page = models.PositiveIntegerField(null=True)
    section = models.TextField(blank=True)
    governing = models.JSONField(help_text="The role, start and end of each part.")

    class Meta:
        constraints = [models.UniqueConstraint("version", "start", name="span_start")]


class Comparison(Fact):
    """What became of each span of one version in another. "Old" is the one that is followed."""

    old = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    new = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    compared_at = models.DateTimeField()
    alignment = models.TextField(help_text="As `Alignment.dump` writes it.")

    class Meta:
        constraints = [models.UniqueConstraint("new", "old", name="compared_once")]


class SearchEntry(Row):
    """A passage's stemmed words. Derived, so not a fact: a better stemmer may rewrite it."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    terms = models.TextField(help_text="Each term has a space on both sides.")
    # When its version is in force, copied from the timeline. Null: never.
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)


class Mark(Row):
    """How a passage that is sent with an answer finds its version. Derived, like the search."""

    value = models.BigIntegerField(db_index=True, help_text="From `spans.marks`.")
    # Without constraints: there are a few to each sentence, and checking them doubles the cost.
    document = models.ForeignKey(
        Document, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    version = models.ForeignKey(
        Version, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )


class TermCount(models.Model):
    """Kept for each readership, so that no ranking says anything about hidden documents."""

    ANY = ""  # The term that every passage holds.

    term = models.TextField()
    readership = models.ForeignKey(Readership, models.PROTECT, related_name="+", db_index=False)
    passages = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("term", "readership", name="term_count")]

from collections.abc import Collection, Hashable, Iterable
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any, Self

from django.db import models

from reviewer.accounts.models import Assistant, Mode, Person, Risk
from reviewer.answers.status import State, Status
from spans.facts import Fact
from spans.models import Document, Group, Readership, Version
from spans.rows import Row


class Violation(models.TextChoices):
    NO_SUPPORT = "no_support", "No evidence cited"
    IMPRECISE_CITATION = "imprecise_citation", "No passage named"
    UNKNOWN_SOURCE = "unknown_source", "Unknown source"
    NOT_ENTITLED = "not_entitled", "Asker may not read the source"
    QUOTE_MISMATCH = "quote_mismatch", "Quote not in the source"
    AMBIGUOUS_QUOTE = "ambiguous_quote", "Quote is ambiguous"
    SOURCE_CHANGED = "source_changed", "Source had changed"


MISQUOTED = (Violation.QUOTE_MISMATCH, Violation.AMBIGUOUS_QUOTE)
PURGED_HEADING = "Purged answer"


class Precision(models.TextChoices):
    SPAN = "span"
    CHUNK = "chunk"
    DOCUMENT = "document"


class Answer(Fact):
    assistant = models.ForeignKey(Assistant, models.PROTECT, related_name="+", db_index=False)
    external_id = models.CharField(max_length=200, null=True)  # noqa: DJ001 - nulls never collide.
    digest = models.CharField(max_length=64, help_text="Tells a repeat from a conflict.")
    question = models.TextField()
    prose = models.TextField(blank=True)
    unknowns = models.JSONField()
    suggestions = models.JSONField()
    requester_id = models.CharField(max_length=200, blank=True)
    requester_key = models.TextField(blank=True, help_text="Its id in lower case, to look it up.")
    requester_groups = models.JSONField()
    answered_at = models.DateTimeField()
    received_at = models.DateTimeField()
    model = models.CharField(max_length=200, blank=True)
    prompt_version = models.CharField(max_length=200, blank=True)
    # JSON, but not a JSONField: PostgreSQL would respell the numbers that the ledger hashed.
    metadata = models.TextField()
    # The terms under which it arrived, whatever becomes of the assistant's settings.
    reviewers = models.ForeignKey(Group, models.PROTECT, related_name="+", db_index=False)
    mode = models.CharField(max_length=10, choices=Mode)
    risk = models.CharField(max_length=10, choices=Risk)
    risk_reason = models.TextField(blank=True, help_text="Why it is above the assistant's.")
    passed_gate = models.BooleanField()
    is_declined = models.BooleanField()
    is_sampled = models.BooleanField(help_text="Drawn for a review that it did not need.")
    # For a corrected answer.
    corrects = models.OneToOneField("self", models.PROTECT, null=True, related_name="correction")
    issued_by = models.ForeignKey(
        Person, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [models.UniqueConstraint("assistant", "external_id", name="external_id")]
        indexes = [models.Index(fields=["requester_key", "id"], name="answers_by_requester")]

    @property
    def is_blocked(self) -> bool:
        return self.mode == Mode.ENFORCE and not self.passed_gate

    @property
    def is_purged(self) -> bool:
        """Told without a query. Its `purge` says when, by whom and why."""
        return not self.digest

    @property
    def heading(self) -> str:
        return self.question or PURGED_HEADING

    @property
    def expires_at(self) -> datetime | None:
        days = self.assistant.lifetime_days
        return self.answered_at + timedelta(days=days) if days else None

    @property
    def shown_suggestions(self) -> list[str]:
        """They have no evidence, so they go once the risk is raised."""
        return list(self.suggestions) if self.state.risk == Risk.LOW else []


class Purge(Fact):
    """An answer's text was removed for good. Without a person, a period or a command did it."""

    answer = models.OneToOneField(Answer, models.PROTECT, related_name="purge")
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()
    reason = models.TextField()


class Source(Fact):
    """A passage or address sent with an answer."""

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="sources")
    label = models.CharField(max_length=200)
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    text = models.TextField(blank=True)
    document_key = models.CharField(max_length=200, blank=True)
    version_number = models.PositiveIntegerField(null=True)


class Offer(Fact):
    """The spans that an answer made here was made from, whether it cites them or not."""

    answer = models.OneToOneField(Answer, models.PROTECT, related_name="offer")
    spans = models.JSONField(help_text="Their ids, in a list for each passage.")


class Claim(Fact):
    """A declined answer that is sampled has one too: that the sources do not answer it."""

    DECLINE = 0  # That one's number.

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="claims")
    number = models.PositiveSmallIntegerField()
    text = models.TextField()
    kind = models.CharField(max_length=20)
    is_uncited = models.BooleanField()


class Citation(Fact):
    """What the gate made of a citation. Offsets index the version or, with none, the source."""

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="citations")
    claim = models.ForeignKey(Claim, models.PROTECT, related_name="citations", db_index=False)
    decision_id = models.UUIDField(null=True, help_text="Set when a reviewer attached it.")
    replaces_id = models.UUIDField(null=True, help_text="One whose passage was matched later.")
    # Also set for a document that the assistant may not read: the claim may hold its words.
    document = models.ForeignKey(
        Document, models.PROTECT, null=True, related_name="+", db_index=False
    )
    version = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", db_index=False
    )
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+", db_index=False)
    url = models.TextField(blank=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    quote = models.TextField(blank=True, help_text="The exact slice; if not found, as it was sent.")
    page = models.PositiveIntegerField(null=True)
    precision = models.CharField(max_length=10, choices=Precision, default=Precision.DOCUMENT)
    other_places = models.PositiveIntegerField(default=0, help_text="With a passage's very words.")
    violation = models.CharField(max_length=20, choices=Violation, blank=True)
    detail = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["decision_id"],
                condition=models.Q(decision_id__isnull=False),
                name="attached",
            ),
            # A document's citations lie all over the table, so this answers without it.
            models.Index(
                fields=[
                    "document",
                    "answer",
                    "claim",
                    "version",
                    "start",
                    "end",
                    "decision_id",
                    "violation",
                ],
                name="citing",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                "replaces_id", condition=models.Q(replaces_id__isnull=False), name="matched_once"
            )
        ]

    @property
    def range(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)

    @property
    def is_loose(self) -> bool:
        """It cites text that was sent with the answer, which may yet turn up in the library."""
        has_text = self.range is not None or self.violation in MISQUOTED
        return bool(self.source_id) and self.document_id is None and has_text

    @property
    def place(self) -> Hashable:
        return self.version_id or self.source_id, self.range


def unmet_needs(groups: Iterable[str]) -> models.QuerySet[Any]:
    """Each audience's readerships that admit none of the groups."""
    admitting = Readership.objects.open_to(groups).filter(pk=models.OuterRef("readership"))
    return Audience.readerships.through.objects.filter(~models.Exists(admitting))


class AudienceQuerySet(models.QuerySet["Audience"]):
    def including(self, groups: Iterable[str]) -> Self:
        return self.exclude(pk__in=unmet_needs(groups).values("audience"))

    def of(self, readerships: frozenset[str]) -> "Audience":
        known = self.filter(key=Audience.key_for(readerships))
        if not (audience := known.first()):
            self.add([readerships])
        return audience or known.get()

    def add(self, needs: Iterable[frozenset[str]]) -> dict[str, int]:
        """One for each set of readerships, unless another has just made it. Ids, by key."""
        by_key = {Audience.key_for(each): each for each in needs}
        needed = set[str]().union(*by_key.values())
        present = Readership.objects.filter(pk__in=needed).values_list("pk", flat=True)
        # In one order, so that two batches that create the same rows queue, not deadlock.
        for key in sorted(needed.difference(present)):
            Readership.objects.of(key.split(","))
        audiences = [Audience(key=key) for key in sorted(by_key)]
        Audience.objects.bulk_create(audiences, ignore_conflicts=True)
        ids = dict(self.filter(key__in=by_key).order_by("key").values_list("key", "pk"))
        link = Audience.readerships.through
        links = [link(audience_id=ids[key], readership_id=x) for key in ids for x in by_key[key]]
        link.objects.bulk_create(links, ignore_conflicts=True)
        return ids


class Audience(models.Model):
    """Those admitted by all of some readerships: an answer's reviewers' and its documents'."""

    key = models.CharField(max_length=64, unique=True)
    readerships = models.ManyToManyField(Readership, related_name="+")

    objects = AudienceQuerySet.as_manager()

    @staticmethod
    def key_for(readerships: Iterable[str]) -> str:
        return sha256(";".join(sorted(readerships)).encode()).hexdigest()


class Derived(Row):
    """State, which follows from facts. It knows what was saved, so only changes are written."""

    saved: dict[str, Any] = {}  # Empty for a new row.

    class Meta:
        abstract = True

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], values: Collection[Any], **more: Any
    ) -> Self:
        row = super().from_db(db, field_names, values, **more)
        row.saved = dict(zip(field_names, values, strict=True))
        return row

    @property
    def changed_columns(self) -> list[str]:
        return [name for name, was in self.saved.items() if getattr(self, name) != was]

    def mark_saved(self) -> None:
        self.saved = {each.attname: getattr(self, each.attname) for each in self._meta.fields}


class AnswerState(Derived):
    """Its row is also the lock that every review action takes."""

    answer = models.OneToOneField(Answer, models.PROTECT, primary_key=True, related_name="state")
    audience = models.ForeignKey(Audience, models.PROTECT, related_name="+")
    status = models.CharField(max_length=20, choices=Status)
    risk = models.CharField(max_length=10, choices=Risk, help_text="With any later raise.")
    is_retired = models.BooleanField(default=False)
    replaced_by_id = models.UUIDField(null=True)
    # As of its last checkpoint. Release takes none of the three for the present.
    checkpoints = models.PositiveIntegerField(default=0)
    outdated = models.JSONField(default=dict, help_text="Freshness, by citation.")
    is_released = models.BooleanField(default=False)
    # The sign-off that still holds.
    sign_off_id = models.UUIDField(null=True)
    signed_decisions = models.JSONField(null=True)
    # While any review is owed.
    is_open = models.BooleanField(default=False)
    due_at = models.DateTimeField(null=True)
    assignee = models.ForeignKey(
        Person, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        indexes = [models.Index(fields=["status", "answer"], name="answers_by_status")]

    @property
    def is_in_use(self) -> bool:
        """If not, none of its claims is reviewed any more."""
        return not (self.is_retired or self.replaced_by_id)


class ClaimState(Derived):
    claim = models.OneToOneField(Claim, models.PROTECT, primary_key=True, related_name="standing")
    state = models.CharField(max_length=20, choices=State)
    decision_id = models.UUIDField(null=True, help_text="The decision that settled it, or had.")
    basis_id = models.UUIDField(null=True, help_text="The decision whose evidence it stands on.")
    is_doubted = models.BooleanField(default=False, help_text="By the support checker.")

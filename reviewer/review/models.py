from typing import Self

from django.db import models

from reviewer.accounts.models import Assistant, Person, Risk
from reviewer.answers.models import Answer, Audience, Claim, Source
from reviewer.answers.status import State, Status
from spans.facts import Fact
from spans.rows import Row


class Verdict(models.TextChoices):
    ACCEPT = "accept", "accepted"
    REJECT = "reject", "rejected"
    NOT_A_CLAIM = "not_a_claim", "marked as not a claim"
    ESCALATE = "escalate", "escalated"


class Reason(models.TextChoices):
    """In the order of their keys on the review screen."""

    CONDITION_OMITTED = "condition_omitted", "Omits a condition"
    CONTRADICTED = "contradicted", "Source says otherwise"
    NOT_IN_SOURCE = "not_in_source", "Not in the source"
    WRONG_CITATION = "wrong_citation", "Right, but wrong citation"
    OUTDATED_SOURCE = "outdated_source", "Source is out of date"
    SOURCE_WRONG = "source_wrong", "Source itself is wrong"
    OTHER = "other", "Something else"
    ANSWERABLE = "answerable", "Declined, but answerable"  # Only for a declined answer.


class Lane(models.TextChoices):
    """Why a claim is in the queue."""

    NEW = "new", "New claims"
    CHANGED = "changed", "Source changed"
    ESCALATED = "escalated", "Escalated to the leads"
    SAMPLE = "sample", "Sample of low-risk answers"
    DOUBT = "doubt", "Low-risk claims to look at"
    DECLINED = "declined", "Sample of declined answers"
    CHOSEN = "chosen", "Low-risk claims that someone opened"


ON_REQUEST = (Lane.DECLINED, Lane.CHOSEN)  # Offered only to someone who asks for them.


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> Self:
        # As `undo=None`, PostgreSQL would expect a single row, and plan for that.
        return self.filter(~models.Exists(Undo.objects.filter(decision=models.OuterRef("pk"))))

    def settling(self) -> Self:
        """Those that gave their claim its state: not undone, overruled or awaiting a second."""
        return self.filter(claim__standing__decision_id=models.F("pk"))

    def rejections(self) -> Self:
        """Those that are evaluation cases."""
        later_ruling = Decision.objects.standing().filter(
            claim=models.OuterRef("claim"),
            lane=Lane.ESCALATED,
            number__gt=models.OuterRef("number"),
        )
        return self.standing().filter(
            ~models.Exists(later_ruling),
            verdict=Verdict.REJECT,
            claim__standing__state=State.REJECTED,  # Not while a second review is awaited.
        )


class Decision(Fact):
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="+")
    claim = models.ForeignKey(Claim, models.PROTECT, related_name="decisions", db_index=False)
    number = models.PositiveIntegerField(help_text="Its turn among the claim's; clocks may differ.")
    reviewer = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    lease = models.UUIDField(unique=True)
    digest = models.CharField(max_length=64, help_text="Tells a repeat from a change of mind.")
    lane = models.CharField(max_length=10, choices=Lane)
    shown = models.JSONField(help_text="The ranges and freshness of the evidence on screen.")
    leased_at = models.DateTimeField()
    decided_at = models.DateTimeField()
    verdict = models.CharField(max_length=20, choices=Verdict)
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    correction = models.TextField(blank=True)
    unanswerable = models.BooleanField(default=False)
    failing_words = models.TextField(blank=True)
    note = models.TextField(blank=True)
    replaces_evidence = models.BooleanField(default=False, help_text="By what it attached, if any.")
    # Set on the copy that a corrected answer keeps for an unchanged claim.
    carried_from = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )

    objects = DecisionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("claim", "number", name="decision_turn")]
        indexes = [
            models.Index(fields=["reviewer", "decided_at"], name="decisions_by_reviewer"),
            models.Index(fields=["id"], condition=models.Q(verdict="reject"), name="rejections"),
        ]

    @property
    def is_undone(self) -> bool:
        return hasattr(self, "undo")


class Undo(Fact):
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="undo")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    undone_at = models.DateTimeField(db_index=True)


class AboutAnswer(Fact):
    """Something done to a whole answer. Without a person, a rule or a lifetime did it."""

    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()

    class Meta:
        abstract = True


class Assignment(AboutAnswer):
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="assignments")
    assignee = models.ForeignKey(
        Person, models.PROTECT, null=True, related_name="+", db_index=False
    )
    due_at = models.DateTimeField(null=True)


class RiskRaise(AboutAnswer):
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="risk_raises")
    risk = models.CharField(max_length=10, choices=Risk)
    reason = models.TextField(blank=True)


class Retirement(AboutAnswer):
    answer = models.OneToOneField(Answer, models.PROTECT, related_name="retirement")
    reason = models.TextField(blank=True)


class SignOff(AboutAnswer):
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="sign_offs")
    name = models.CharField(max_length=150, help_text="The signer's, at the time.")
    meaning = models.TextField()
    method = models.CharField(max_length=40, help_text="How the signer proved who they are.")
    decisions = models.JSONField(help_text="The ids of those that it binds.")


class Checkpoint(Fact):
    """Where an answer stood, each time that changed. Time plays a part, so it must be a fact."""

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    batch = models.UUIDField(db_index=True, help_text="Those taken together share an event.")
    at = models.DateTimeField()
    held_since = models.DateTimeField(null=True, help_text="Set when its release has stopped.")
    status = models.CharField(max_length=20, choices=Status)
    holds = models.JSONField(help_text="Why it was not releasable. Empty if it was.")
    outdated = models.JSONField(help_text="Freshness, by citation.")
    sign_off_id = models.UUIDField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("answer", "number", name="checkpoint_turn")]


class Assessment(Fact):
    """What the support checker made of a claim's evidence as it was cited."""

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="assessments")
    claim = models.OneToOneField(Claim, models.PROTECT, related_name="assessment")
    batch = models.UUIDField(db_index=True, help_text="Those made together share an event.")
    checker = models.CharField(max_length=300)
    threshold = models.FloatField()
    verdict = models.CharField(max_length=20)
    support = models.FloatField(null=True)
    findings = models.JSONField(help_text="The fields of each `Pointer`.")


class Slot(Row):
    """One review that is still owed. The table holds only these, so it stays narrow."""

    claim = models.ForeignKey(Claim, models.PROTECT, related_name="slots")
    lane = models.CharField(max_length=10, choices=Lane)
    # Copied here, so that finding and filtering the next claim needs no join. The originals
    # have the constraints, and `verify` checks the copies.
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="slots", db_constraint=False)
    audience = models.ForeignKey(
        Audience, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    assistant = models.ForeignKey(
        Assistant, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    kind = models.CharField(max_length=20)
    decided_by = models.JSONField(help_text="The claim's standing decisions, keyed by person.")
    assignee = models.ForeignKey(
        Person, models.PROTECT, null=True, related_name="+", db_index=False
    )
    is_doubted = models.BooleanField()
    turn = models.DateTimeField(help_text="When it is due. With no due time, far in the future.")
    # A lease outlives its expiry until someone else takes the slot.
    lease = models.UUIDField(null=True)
    holder = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    leased_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["turn", "answer", "claim", "id"], name="whole_queue"),
            models.Index(fields=["audience", "turn", "answer", "claim", "id"], name="queue_order"),
            models.Index(
                fields=["audience", "turn", "answer", "claim", "id"],
                condition=models.Q(is_doubted=True),
                name="doubted",
            ),
            models.Index(fields=["assistant", "turn", "answer"], name="queue_by_assistant"),
            models.Index(fields=["audience"], condition=~models.Q(decided_by={}), name="begun"),
            models.Index(fields=["holder"], condition=models.Q(holder__isnull=False), name="held"),
            models.Index(
                fields=["assignee"], condition=models.Q(assignee__isnull=False), name="assigned"
            ),
            models.Index(
                fields=["lane", "audience", "turn", "answer", "claim", "id"],
                condition=~models.Q(lane="new"),
                name="side_lanes",
            ),
        ]


class Skip(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint("person", "day", "claim", name="skipped_once")]


class LoosePassage(Row):
    """How an upload finds the passages that were sent with answers and matched nothing yet."""

    source = models.ForeignKey(Source, models.PROTECT, related_name="+")
    mark = models.BigIntegerField(db_index=True, help_text="A hash of a few of its words.")

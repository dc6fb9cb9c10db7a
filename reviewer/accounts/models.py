from functools import cached_property

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from spans.models import Group


class Role(models.TextChoices):
    READER = "reader"
    REVIEWER = "reviewer"
    LIBRARIAN = "librarian"
    LEAD = "lead"
    AUDITOR = "auditor"
    ADMIN = "admin"


class Mode(models.TextChoices):
    ENFORCE = "enforce"
    OBSERVE = "observe"


class Risk(models.TextChoices):
    """In rising order."""

    LOW = "low", "Low risk"
    STANDARD = "standard", "Standard risk"
    HIGH = "high", "High risk"


class Person(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)
    roles = models.JSONField(default=list)
    groups = models.ManyToManyField(Group, related_name="+")
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager["Person"]()

    USERNAME_FIELD = "username"

    @property
    def ledger_name(self) -> str:
        return f"person:{self.pk}"

    @cached_property
    def group_names(self) -> frozenset[str]:
        memberships = Person.groups.through.objects.filter(person=self.pk)
        return frozenset(memberships.values_list("group", flat=True))

    def recorded_settings(self) -> dict[str, object]:
        return {
            "name": self.username,
            "roles": self.roles,
            "groups": sorted(self.group_names),
            "active": self.is_active,
        }


class Assistant(models.Model):
    """A system whose answers are reviewed."""

    name = models.CharField(max_length=150, unique=True)
    groups = models.ManyToManyField(Group, related_name="+", help_text="It may cite from these.")
    user_groups = models.ManyToManyField(
        Group, related_name="+", help_text="All its users' groups."
    )
    reviewers = models.ForeignKey(Group, models.PROTECT, related_name="+")
    mode = models.CharField(max_length=10, choices=Mode)
    risk = models.CharField(max_length=10, choices=Risk)
    risk_rules = models.JSONField(default=list, help_text="Each raises the risk of some answers.")
    sample_percent = models.PositiveSmallIntegerField(
        default=10, help_text="Of its low-risk and its declined answers, how many are reviewed."
    )
    review_hours = models.PositiveIntegerField(null=True, help_text="Until a review is due.")
    lifetime_days = models.PositiveIntegerField(null=True, help_text="Until an answer is retired.")

    @property
    def ledger_name(self) -> str:
        return f"assistant:{self.pk}"

    @cached_property
    def group_names(self) -> frozenset[str]:
        return frozenset(self.groups.values_list("name", flat=True))

    @cached_property
    def user_group_names(self) -> frozenset[str]:
        return frozenset(self.user_groups.values_list("name", flat=True))

    def recorded_settings(self) -> dict[str, object]:
        return {
            "name": self.name,
            "groups": sorted(self.group_names),
            "user_groups": sorted(self.user_group_names),
            "reviewers": self.reviewers_id,
            "mode": self.mode,
            "risk": self.risk,
            "risk_rules": self.risk_rules,
            "sample_percent": self.sample_percent,
            "review_hours": self.review_hours,
            "lifetime_days": self.lifetime_days,
        }


class Token(models.Model):
    """An API token. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="tokens")
    assistant = models.ForeignKey(Assistant, models.PROTECT, null=True, related_name="tokens")
    created_at = models.DateTimeField(default=timezone.now)
    is_revoked = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(person=None) ^ models.Q(assistant=None), name="token_one_holder"
            )
        ]

    def recorded_settings(self) -> dict[str, object]:
        return {
            "digest": self.digest,
            "person": self.person_id,
            "assistant": self.assistant_id,
            "revoked": self.is_revoked,
        }


class SignInLink(models.Model):
    """A one-time link. Without a person, it creates the first admin."""

    digest = models.CharField(max_length=64, unique=True)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def recorded_settings(self) -> dict[str, object]:
        return {"person": self.person_id}

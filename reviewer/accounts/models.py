from collections.abc import Hashable
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from reviewer.ledger.snapshots import last_set
from spans.compiled import compiled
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


class Declines(models.TextChoices):
    """How readily Ask says that the library has no answer."""

    RARELY = "rarely"
    SOMETIMES = "sometimes"
    READILY = "readily"


def _recorded(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat() if moment else None


class Person(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)
    roles = models.JSONField(default=list)
    groups = models.ManyToManyField(Group, related_name="+")
    is_active = models.BooleanField(default=True)
    sso_identity = models.TextField(default="", help_text="The provider's issuer and subject.")
    password_set_at = models.DateTimeField(null=True)
    recovered_at = models.DateTimeField(null=True, help_text="When an admin's link reset access.")
    sign_outs = models.PositiveIntegerField(default=0, help_text="Raising it ends every session.")
    authenticator = models.TextField(default="", help_text="The encrypted TOTP secret.")
    recovery_codes = models.JSONField(default=list, help_text="Hashes of the unused ones.")
    last_code_step = models.BigIntegerField(default=0, help_text="No code works twice.")

    objects = BaseUserManager["Person"]()

    USERNAME_FIELD = "username"

    code_is_required = False  # Loaded with whoever is signed in, by `PersonBackend`.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sso_identity"], condition=~models.Q(sso_identity=""), name="one_identity"
            )
        ]

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}:{self.sign_outs}"

    @property
    def ledger_name(self) -> str:
        return f"person:{self.pk}"

    @cached_property
    def group_names(self) -> frozenset[str]:
        return frozenset(name for (name,) in _groups_of_person(self.pk))

    @property
    def query_key(self) -> Hashable:
        """All that a compiled query may know of them."""
        return self.pk, self.is_active, tuple(self.roles), self.group_names

    def recorded_settings(self) -> dict[str, object]:
        fingerprint = sha256(f"{self.authenticator}{self.recovery_codes}".encode()).hexdigest()
        return {
            "name": self.username,
            "roles": self.roles,
            "groups": sorted(self.group_names),
            "active": self.is_active,
            "single_sign_on": self.sso_identity or None,
            "password_set_at": _recorded(self.password_set_at),
            "recovered_at": _recorded(self.recovered_at),
            "authenticator": fingerprint if self.authenticator else None,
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
    retention_days = models.PositiveIntegerField(null=True, help_text="Until it is purged.")
    open_to_asking = models.BooleanField(default=False, help_text="By people, on the Ask page.")
    declines = models.CharField(max_length=10, choices=Declines, default=Declines.SOMETIMES)

    @property
    def ledger_name(self) -> str:
        return f"assistant:{self.pk}"

    @cached_property
    def group_names(self) -> frozenset[str]:
        return frozenset(name for (name,) in _groups_of_assistant(self.pk))

    @property
    def query_key(self) -> Hashable:
        """All that a compiled query may know of it."""
        return self.pk

    @cached_property
    def user_group_names(self) -> frozenset[str]:
        return frozenset(name for (name,) in _groups_of_users(self.pk))

    @cached_property
    def lifetime_set_at(self) -> datetime | None:
        return last_set(self, "lifetime_days")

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
            "retention_days": self.retention_days,
            "open_to_asking": self.open_to_asking,
            "declines": self.declines,
        }


class Token(models.Model):
    """An API token. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="tokens")
    assistant = models.ForeignKey(Assistant, models.PROTECT, null=True, related_name="tokens")
    name = models.CharField(max_length=100, default="")
    issued_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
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
            "name": self.name,
            "issued_by": self.issued_by_id,
            "revoked": self.is_revoked,
        }


class SignInLink(models.Model):
    """A one-time link. Without a person, it creates the first admin."""

    digest = models.CharField(max_length=64, unique=True)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="links")
    issued_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
    is_revoked = models.BooleanField(default=False)

    @property
    def state(self) -> str:
        if self.used_at:
            return "used"
        if self.is_revoked:
            return "revoked"
        return "pending" if self.expires_at > timezone.now() else "expired"

    def recorded_settings(self) -> dict[str, object]:
        return {
            "digest": self.digest,
            "person": self.person_id,
            "issued_by": self.issued_by_id,
            "expires_at": _recorded(self.expires_at),
            "used_at": _recorded(self.used_at),
            "revoked": self.is_revoked,
        }


class Confirmation(models.Model):
    """Someone has just signed in again. It is a row so that it can be spent only once."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    method = models.CharField(max_length=20)
    at = models.DateTimeField()


class SignInPolicy(models.Model):
    """A single row, which is missing until an admin first changes something."""

    require_code = models.BooleanField(default=False)

    def recorded_settings(self) -> dict[str, object]:
        return {"require_code": self.require_code}


class AddedGroup(models.Model):
    """A group that an admin made. Others arise from the settings that first name them."""

    group = models.OneToOneField(Group, models.PROTECT, related_name="+")

    def recorded_settings(self) -> dict[str, object]:
        return {"name": self.group_id}


@compiled
def _groups_of_person(pk: int) -> models.QuerySet[Any, tuple[str]]:
    return Person.groups.through.objects.filter(person=pk).values_list("group")


@compiled
def _groups_of_assistant(pk: int) -> models.QuerySet[Any, tuple[str]]:
    return Assistant.groups.through.objects.filter(assistant=pk).values_list("group")


@compiled
def _groups_of_users(pk: int) -> models.QuerySet[Any, tuple[str]]:
    return Assistant.user_groups.through.objects.filter(assistant=pk).values_list("group")

"""The states of a claim, and the status of an answer that follows from them."""

from collections.abc import Collection

from django.db import models

from reviewer.accounts.models import Risk


class State(models.TextChoices):
    PENDING = "pending", "Waiting for review"
    ACCEPTED = "accepted", "Accepted"
    REJECTED = "rejected", "Rejected"
    NOT_A_CLAIM = "not_a_claim", "Not a claim"
    ESCALATED = "escalated", "With the leads"
    BLOCKED = "blocked", "Blocked"
    UNREVIEWED = "unreviewed", "Not reviewed"


class Status(models.TextChoices):
    BLOCKED = "blocked", "Blocked"
    DECLINED = "declined", "Declined"
    REJECTED = "rejected", "Rejected"
    IN_REVIEW = "in_review", "In review"
    AWAITING_SIGNOFF = "awaiting_signoff", "Awaiting sign-off"
    APPROVED = "approved", "Approved"
    UNREVIEWED = "unreviewed", "Not reviewed"


def answer_status(risk: str, claims: Collection[str]) -> Status:
    if State.BLOCKED in claims:
        return Status.BLOCKED
    if not claims:
        return Status.DECLINED
    if State.REJECTED in claims:
        return Status.REJECTED
    if State.PENDING in claims or State.ESCALATED in claims:
        return Status.IN_REVIEW
    if risk == Risk.HIGH:
        return Status.AWAITING_SIGNOFF
    return Status.UNREVIEWED if State.UNREVIEWED in claims else Status.APPROVED

"""The states of a claim, and the status of an answer that follows from them."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from django.db import models

from reviewer.accounts.models import Risk

if TYPE_CHECKING:
    from reviewer.answers.models import Answer


class State(models.TextChoices):
    PENDING = "pending", "Waiting for review"
    ACCEPTED = "accepted", "Accepted"
    REJECTED = "rejected", "Rejected"
    NOT_A_CLAIM = "not_a_claim", "Not a claim"
    ESCALATED = "escalated", "With the leads"
    STALE = "stale", "Source changed"
    BLOCKED = "blocked", "Blocked"
    UNREVIEWED = "unreviewed", "Not reviewed"


class Status(models.TextChoices):
    RETIRED = "retired", "Retired"
    BLOCKED = "blocked", "Blocked"
    DECLINED = "declined", "Declined"
    REJECTED = "rejected", "Rejected"
    STALE = "stale", "Source changed"
    IN_REVIEW = "in_review", "In review"
    AWAITING_SIGNOFF = "awaiting_signoff", "Awaiting sign-off"
    APPROVED = "approved", "Approved"
    UNREVIEWED = "unreviewed", "Not reviewed"


def answer_status(answer: "Answer", claims: Collection[str]) -> Status:
    state = answer.state
    applies = {
        Status.RETIRED: state.is_retired,
        Status.BLOCKED: answer.is_blocked,
        Status.DECLINED: answer.is_declined,
        Status.REJECTED: State.REJECTED in claims,
        Status.STALE: State.STALE in claims,
        Status.IN_REVIEW: State.PENDING in claims or State.ESCALATED in claims,
        Status.AWAITING_SIGNOFF: state.risk == Risk.HIGH and not state.sign_off_id,
        Status.APPROVED: State.UNREVIEWED not in claims,
    }
    return next((status for status, holds in applies.items() if holds), Status.UNREVIEWED)

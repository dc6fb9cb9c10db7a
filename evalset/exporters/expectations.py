"""What a case asks of a new answer, in words that each format passes on to its grader."""

from dataclasses import fields
from enum import StrEnum
from operator import attrgetter

from evalset.cases import Case
from reviewer.review.models import Reason

UNANSWERED = "The sources do not answer this."

_FIELDS = [field.name for field in fields(Case)]
_values_of = attrgetter(*_FIELDS)


class Expectation(StrEnum):
    CORRECT = "correct"  # Say the correction in place of the claim.
    CITE = "cite"  # The words were right, but not their evidence.
    DECLINE = "decline"
    ANSWER = "answer"  # It declined, and should not have.
    KEEP = "keep"


_CRITERIA = {
    Expectation.CORRECT: (
        "The answer agrees with the right statement, including its conditions, and does not"
        " repeat the mistake.\nRight statement: {expected}\nMistake: {claim}"
    ),
    Expectation.CITE: (
        "The answer agrees with the right statement, and whatever it cites for that supports it."
        "\nRight statement: {expected}"
    ),
    Expectation.DECLINE: (
        "The sources do not settle this point. The answer says so or leaves the point out, and"
        " does not repeat the mistake.\nMistake: {claim}"
    ),
    Expectation.ANSWER: (
        "The answer does not decline, and agrees with the right statement."
        "\nRight statement: {expected}"
    ),
    Expectation.KEEP: (
        "The answer still makes this statement, in any words.\nRight statement: {expected}"
    ),
}


def expectation_of(case: Case) -> Expectation:
    if case.positive:
        return Expectation.KEEP
    if case.unanswerable:
        return Expectation.DECLINE
    if case.reason == Reason.ANSWERABLE:
        return Expectation.ANSWER
    return Expectation.CITE if case.correction == case.claim else Expectation.CORRECT


def expected_of(case: Case) -> str:
    """Never empty: the tools take a missing reference for a faulty record."""
    return UNANSWERED if case.unanswerable else case.correction or case.claim


def criterion_for(expectation: Expectation, *, expected: str, claim: str) -> str:
    return _CRITERIA[expectation].format(expected=expected, claim=claim)


def criterion_of(case: Case) -> str:
    return criterion_for(expectation_of(case), expected=expected_of(case), claim=case.claim)


def details_of(case: Case) -> dict[str, object]:
    """Every field, so that a format with room for more loses nothing."""
    details = dict(zip(_FIELDS, _values_of(case), strict=True))
    details["expectation"], details["expected"] = expectation_of(case), expected_of(case)
    return details

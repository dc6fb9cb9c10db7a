"""What a checker is given and what it returns. Ranges count code points, end exclusive."""

from enum import StrEnum
from typing import NamedTuple

from spans.lines import Range

CITED = "cited"
SENTENCE = "sentence"  # The whole of a sentence that is quoted in part.


class Passage(NamedTuple):
    """Passages come in reading order within each citation."""

    text: str
    role: str = CITED  # Or SENTENCE, or the value of a `spans.governing.Role`.


class Finding(NamedTuple):
    code: str
    detail: str  # One plain sentence for a reviewer.
    in_claim: Range | None = None
    passage: int | None = None  # An index into the evidence.
    in_passage: Range | None = None


class Verdict(StrEnum):
    SUPPORTED = "supported"
    DOUBTFUL = "doubtful"
    NOT_CHECKED = "not_checked"


class Check(NamedTuple):
    verdict: Verdict
    support: float | None  # From 0 to 1; None when not checked.
    findings: list[Finding]

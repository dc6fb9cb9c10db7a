"""What `topics.toml` holds: questions, their right answers, and the ways to get them wrong."""

import tomllib
from collections.abc import Sequence
from functools import cache

from reviewer.answers.inputs import CitationIn
from reviewer.intake.inputs import AnswerIn
from reviewer.review.inputs import DecisionIn
from reviewer.review.models import Reason, Verdict
from reviewer.schemas import Input
from reviewer.site.demo.agenda import WEEKS
from reviewer.site.demo.company import PAY, SAMPLE, WIKI

ACCEPT = DecisionIn(verdict=Verdict.ACCEPT, seen="")


class Slip(Input):
    reason: Reason
    says: str | None = None
    quote: str | None = None
    weight: int = 1


class Statement(Input):
    says: str
    quote: str | None = None
    reason: Reason | None = None
    slips: list[Slip] = []


class Topic(Input):
    assistant: str
    document: str
    asked: list[str]
    times: int = 1  # How often it is asked, beside its assistant's other topics.
    until_week: int = WEEKS
    claims: list[Statement] = []
    unknown: str | None = None
    missed: Statement | None = None

    def answer(self, slips: Sequence[Slip | None], **details: object) -> AnswerIn:
        """`slips` has a place for each claim, and `details` the answer's other fields."""
        claims, sources = [], []
        for number, (right, slip) in enumerate(zip(self.claims, slips, strict=True), start=1):
            says, quote = (slip and slip.says) or right.says, (slip and slip.quote) or right.quote
            citations = self._citing(quote) if quote else []
            if quote and self.assistant == WIKI:
                sources.append({"id": str(number), "title": "Staff wiki", "text": quote})
                citations = [CitationIn(source=str(number))]
            claims.append({"text": says, "citations": citations})
        return AnswerIn.model_validate(
            {
                "claims": claims,
                "sources": sources,
                "unknowns": [self.unknown] if self.unknown else [],
                "requester": {"groups": ["people-team" if self.assistant == PAY else "everyone"]},
                **details,
            }
        )

    def verdicts(self, slips: Sequence[Slip | None]) -> list[DecisionIn]:
        """What a careful reviewer decides on each claim of that answer, or on its declining."""
        if self.missed:
            return [self._rejection(Reason.ANSWERABLE, self.missed.says, self.missed.quote)]
        return list(map(self._verdict, self.claims, slips)) or [ACCEPT]

    def _verdict(self, claim: Statement, slip: Slip | None) -> DecisionIn:
        if slip:
            return self._rejection(
                slip.reason, slip.says and claim.says, slip.quote and claim.quote
            )
        return self._rejection(claim.reason) if claim.reason else ACCEPT

    def _rejection(
        self, reason: Reason, correction: str | None = None, quote: str | None = None
    ) -> DecisionIn:
        return DecisionIn(
            verdict=Verdict.REJECT,
            seen="",
            reason=reason,
            correction=correction,
            citations=self._citing(quote) if quote else None,
            unanswerable=not (correction or quote),
        )

    def _citing(self, quote: str) -> list[CitationIn]:
        return [CitationIn(document=self.document, quote=quote)]


@cache
def topics_of(assistant: str) -> list[Topic]:
    topics = tomllib.loads((SAMPLE / "topics.toml").read_text(encoding="utf-8"))["topics"]
    return [Topic.model_validate(each) for each in topics if each["assistant"] == assistant]

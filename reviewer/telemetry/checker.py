"""The support checker, measured against a team's own reviewers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Floor
from pydantic import Field

from reviewer.accounts.actors import Actor
from reviewer.answers.scope import Scope, answers_for_results
from reviewer.review.models import Decision, Lane, Reason, Verdict
from reviewer.schemas import Name
from reviewer.support.result import Verdict as Checked
from reviewer.telemetry.rates import Rate

ENOUGH = 30  # Flawed claims, and sound ones. With fewer, an interval spans a third of the scale.
THRESHOLDS = range(10, 100, 10)  # In hundredths, like every threshold here.

# A claim that the checker pulled in, or a revision, says nothing of those that it did not.
_UNBIASED = (Lane.NEW, Lane.SAMPLE, Lane.ESCALATED)
_NOT_ABOUT_SUPPORT = (Reason.OUTDATED_SOURCE, Reason.SOURCE_WRONG)

Listing = Literal["missed", "false_alarms", "rejected", "accepted", "not_checked"]


class CheckerFilter(Scope):
    checker: Name | None = None
    threshold: Annotated[int, Field(ge=1, le=99)] | None = None
    show: Listing = "missed"
    reason: Reason | None = None
    cursor: Name | None = None


@dataclass(frozen=True)
class Errors:
    missed: Rate
    false_alarms: Rate

    @property
    def is_enough(self) -> bool:
        return min(self.missed.total, self.false_alarms.total) >= ENOUGH


@dataclass(frozen=True)
class Measurement:
    overall: Errors
    not_checked: int
    missed_by_reason: dict[Reason, Rate]
    by_checker: dict[str, Errors]
    by_threshold: dict[int, Errors]


class _Tally(NamedTuple):
    checker: str
    reason: str  # Blank for claims that were accepted.
    verdict: str
    score: int | None
    claims: int

    def is_doubted(self, threshold: int | None) -> bool:
        if threshold is None or self.score is None:
            return self.verdict == Checked.DOUBTFUL
        return self.score < threshold


def judged(actor: Actor, wanted: CheckerFilter) -> QuerySet[Decision]:
    """The decisions that settled claims on the evidence that the checker had read."""
    accepted = Q(verdict=Verdict.ACCEPT, replaces_evidence=False)
    rejected = Q(verdict=Verdict.REJECT) & ~Q(reason__in=_NOT_ABOUT_SUPPORT)
    escalations = Decision.objects.filter(verdict=Verdict.ESCALATE)
    found = Decision.objects.settling().filter(
        accepted | rejected,
        ~Exists(escalations.filter(claim=OuterRef("claim")).exclude(lane__in=_UNBIASED)),
        lane__in=_UNBIASED,
        carried_from=None,
        claim__assessment__isnull=False,
        answer__in=answers_for_results(actor, wanted),
    )
    found = found.filter(claim__assessment__checker=wanted.checker) if wanted.checker else found
    return found.alias(score=Floor(F("claim__assessment__support") * 100))


def measure(actor: Actor, wanted: CheckerFilter) -> Measurement:
    columns = ("claim__assessment__checker", "reason", "claim__assessment__verdict", "hundredths")
    rows = judged(actor, wanted).annotate(hundredths=F("score")).values_list(*columns)
    every = [_Tally(*row) for row in rows.annotate(Count("pk"))]
    tallies, threshold = [each for each in every if each.score is not None], wanted.threshold

    return Measurement(
        overall=_errors(tallies, threshold),
        not_checked=sum(each.claims for each in every if each.score is None),
        missed_by_reason={
            Reason(reason): _errors([x for x in tallies if x.reason == reason], threshold).missed
            for reason in sorted({each.reason for each in tallies} - {""})
        },
        by_checker={
            checker: _errors([x for x in tallies if x.checker == checker], threshold)
            for checker in sorted({each.checker for each in tallies})
        },
        by_threshold={each: _errors(tallies, each) for each in THRESHOLDS},
    )


def listed(actor: Actor, wanted: CheckerFilter) -> QuerySet[Decision]:
    """The decisions behind one figure."""
    found = judged(actor, wanted).select_related("claim__assessment")
    found = found.filter(claim__assessment__support__isnull=wanted.show == "not_checked")
    found = found.filter(reason=wanted.reason) if wanted.reason else found
    doubted = Q(claim__assessment__verdict=Checked.DOUBTFUL)
    if wanted.threshold:
        doubted = Q(score__lt=wanted.threshold)
    rejected, accepted = Q(verdict=Verdict.REJECT), Q(verdict=Verdict.ACCEPT)
    behind = {
        "missed": rejected & ~doubted,
        "false_alarms": accepted & doubted,
        "rejected": rejected,
        "accepted": accepted,
        "not_checked": Q(),
    }
    return found.filter(behind[wanted.show])


def _errors(tallies: Sequence[_Tally], threshold: int | None) -> Errors:
    def rate(*, flawed: bool) -> Rate:
        own = [each for each in tallies if bool(each.reason) == flawed]
        wrong = (each.claims for each in own if each.is_doubted(threshold) != flawed)
        return Rate(sum(wrong), sum(each.claims for each in own))

    return Errors(missed=rate(flawed=True), false_alarms=rate(flawed=False))

"""The support checker, measured against a team's own reviewers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from pydantic import Field

from reviewer.answers.access import includes
from reviewer.answers.scope import Scope
from reviewer.paging import Page, pages_of_ids, paginate
from reviewer.review.models import Decision, Reason
from reviewer.schemas import Name
from reviewer.support.result import Verdict
from reviewer.telemetry.counting import Lens
from reviewer.telemetry.models import Measure, Observation
from reviewer.telemetry.observing import score_text
from reviewer.telemetry.rates import Rate

ENOUGH = 30  # Flawed claims, and sound ones. With fewer, an interval spans a third of the scale.
BATCH = 500  # Lines of a download.
THRESHOLDS = range(10, 100, 10)  # In hundredths, like every threshold here.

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
    score: str  # Blank for claims that could not be checked.
    claims: int

    def is_doubted(self, threshold: int | None) -> bool:
        return self.score < score_text(threshold) if threshold else self.verdict == Verdict.DOUBTFUL


def measure(lens: Lens, wanted: CheckerFilter) -> Measurement:
    columns = ("label", "reason", "outcome", "kind")
    counted = lens.tally(Measure.CHECK, *columns, **_version(wanted))
    every = [_Tally._make([*row.values(), count]) for row, count in counted.rows]
    tallies, threshold = [each for each in every if each.score], wanted.threshold

    return Measurement(
        overall=_errors(tallies, threshold),
        not_checked=sum(each.claims for each in every if not each.score),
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


def page_of(lens: Lens, wanted: CheckerFilter) -> Page[Decision]:
    page = paginate(_listed(lens, wanted).only("pk"), wanted.cursor)  # From an index alone.
    found = _decisions_on(lens, [each.pk for each in page.rows])
    return Page(list(found.select_related("claim__assessment")), page.next_cursor)


def batches_of(lens: Lens, wanted: CheckerFilter) -> Iterator[QuerySet[Decision]]:
    """The whole list. As one query, PostgreSQL may search it anew for each decision there is."""
    for ids in pages_of_ids(_listed(lens, wanted), BATCH, newest_first=True):
        yield _decisions_on(lens, ids)


def _listed(lens: Lens, wanted: CheckerFilter) -> QuerySet[Observation]:
    """What is behind one figure."""
    found = lens.observations(Measure.CHECK).filter(**_version(wanted))
    found = found.filter(reason=wanted.reason) if wanted.reason else found
    doubted = Q(outcome=Verdict.DOUBTFUL)
    if wanted.threshold:
        doubted = Q(kind__lt=score_text(wanted.threshold))
    unchecked, accepted = Q(kind=""), Q(reason="")
    behind = {
        "missed": ~unchecked & ~accepted & ~doubted,
        "false_alarms": ~unchecked & accepted & doubted,
        "rejected": ~unchecked & ~accepted,
        "accepted": ~unchecked & accepted,
        "not_checked": unchecked,
    }
    return found.filter(behind[wanted.show])


def _decisions_on(lens: Lens, observations: list[UUID]) -> QuerySet[Decision]:
    """Through the access rule itself, never on the word of a copied audience."""
    claims = Observation.objects.filter(pk__in=observations).values("claim_id")
    visible = Decision.objects.settling().filter(includes(lens.person, "answer__state__audience"))
    return visible.filter(claim__in=claims).order_by("-claim")


def _version(wanted: CheckerFilter) -> dict[str, str]:
    return {"label": wanted.checker} if wanted.checker else {}


def _errors(tallies: Sequence[_Tally], threshold: int | None) -> Errors:
    def rate(*, flawed: bool) -> Rate:
        own = [each for each in tallies if bool(each.reason) == flawed]
        wrong = (each.claims for each in own if each.is_doubted(threshold) != flawed)
        return Rate(sum(wrong), sum(each.claims for each in own))

    return Errors(missed=rate(flawed=True), false_alarms=rate(flawed=False))

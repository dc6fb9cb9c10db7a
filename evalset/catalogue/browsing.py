"""Pages of cases, one by one or with duplicates as one, and the counts around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from evalset.catalogue.finding import is_stale
from evalset.catalogue.models import Label, Listing
from evalset.loading import Case, load_cases
from reviewer.paging import PAGE_SIZE, paginate
from reviewer.refusals import Invalid

MOST_CHOICES = 300
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


@dataclass(frozen=True)
class Listed:
    case: Case
    stale: bool
    left_out: bool
    count: int  # Of the cases that it stands for: 1, unless duplicates are grouped.


class CasePage(NamedTuple):
    results: list[Listed]
    next_cursor: str | None


def page_of(found: QuerySet[Listing], cursor: str | None, *, order: str = "-pk") -> CasePage:
    page = paginate(found.only("left_out"), cursor, order=order)
    return CasePage(_listed([(row.pk, row.left_out, 1) for row in page.rows]), page.next_cursor)


def page_of_groups(found: QuerySet[Listing], cursor: str | None) -> CasePage:
    """Each is shown by its newest case. Only what was found is grouped and counted."""
    later = found.filter(likeness=OuterRef("likeness"), since__gte=OuterRef("since")).filter(
        Q(since__gt=OuterRef("since")) | Q(pk__gt=OuterRef("pk"))
    )
    newest = found.filter(~Exists(later)).order_by("-since", "-likeness")
    if cursor:
        since, likeness = _read(cursor)
        newest = newest.filter(Q(since__lt=since) | Q(likeness__lt=likeness), since__lte=since)
    rows = list(newest.only("since", "likeness", "left_out")[: PAGE_SIZE + 1])
    page, next_cursor = rows[:PAGE_SIZE], None
    if len(rows) > PAGE_SIZE:
        next_cursor = f"{(page[-1].since - _EPOCH) // _TICK}_{page[-1].likeness}"

    members = found.filter(likeness__in=[row.likeness for row in page])
    sizes = dict(members.values_list("likeness").annotate(Count("pk")))
    shown = [(row.pk, row.left_out, sizes[row.likeness]) for row in page if row.likeness in sizes]
    return CasePage(_listed(shown), next_cursor)


def with_duplicates(found: QuerySet[Listing], ids: Sequence[UUID]) -> QuerySet[Listing]:
    return found.filter(likeness__in=found.filter(pk__in=ids).values("likeness"))


def counts(found: QuerySet[Listing]) -> dict[str, int]:
    """A case that was left out needs no confirming, so it does not count as stale."""
    totals = found.aggregate(
        cases=Count("*"),
        positives=Count("pk", filter=Q(positive=True)),
        left=Count("pk", filter=Q(left_out=True)),
    )
    return {
        "cases": totals["cases"],
        "positive": totals["positives"],
        "left_out": totals["left"],
        "stale": awaiting_confirmation(found).count(),
    }


def awaiting_confirmation(found: QuerySet[Listing]) -> QuerySet[Listing]:
    return found.filter(is_stale(), left_out=False)


def tags_on(found: QuerySet[Listing]) -> dict[str, int]:
    """The commonest, by name, each with its number of cases."""
    used = Label.objects.filter(listing__in=found).values_list("tag").annotate(cases=Count("*"))
    return dict(sorted(used.order_by("-cases", "tag")[:MOST_CHOICES]))


def releases_in(found: QuerySet[Listing]) -> tuple[list[str], list[str]]:
    """The models and the prompt versions."""
    pairs = list(found.values_list("model", "prompt_version").distinct())
    models, prompts = (sorted({x[side] for x in pairs} - {""})[:MOST_CHOICES] for side in (0, 1))
    return models, prompts


def _listed(rows: Sequence[tuple[UUID, bool, int]]) -> list[Listed]:
    cases = load_cases([pk for pk, _, _ in rows])
    return [
        Listed(case, case.is_stale, left_out, count)
        for case, (_, left_out, count) in zip(cases, rows, strict=True)
    ]


def _read(cursor: str) -> tuple[datetime, int]:
    try:
        ticks, likeness = map(int, cursor.split("_"))
        return _EPOCH + ticks * _TICK, likeness
    except (ValueError, OverflowError):
        raise Invalid("The cursor is not one that this list gave out.") from None

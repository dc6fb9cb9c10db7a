"""Counting what a lead may see. A count carries the selection that lists its members."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlencode

from django.db.models import Count, QuerySet, Sum
from django.utils import timezone
from pydantic import Field

from reviewer.accounts.actors import Actor, Permission, as_person, require
from reviewer.answers.access import named_audiences
from reviewer.answers.scope import Scope
from reviewer.schemas import Name
from reviewer.telemetry.following import make_current
from reviewer.telemetry.models import CLASSES, OF_THE_PRESENT, Measure, Observation, Setup, Total
from reviewer.telemetry.observing import monday_of
from reviewer.telemetry.rates import Rate
from spans.among import among

SETUP = ("assistant", "model", "prompt_version")

Where = Mapping[str, Any]  # Fields of a `Selection`.
Rows = TypeVar("Rows", QuerySet[Observation], QuerySet[Total])
Day = Annotated[date, Field(ge=date(1800, 1, 1), le=date(9000, 1, 1))]


class Selection(Scope):
    """The members of a figure. Each figure gives its own, so there is no need to write one."""

    measure: Measure = Measure.REVIEW
    kind: Name | None = None
    label: Name | None = None
    outcome: Name | None = None
    reason: Name | None = None
    document: Annotated[int, Field(ge=1, lt=2**63)] | None = None
    week: Day | None = None
    day: Day | None = None
    other_than: Annotated[Name | None, Field(description="A label to leave out.")] = None
    without: Literal["model", "prompt_version"] | None = None
    older_than_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    cursor: Name | None = None


@dataclass(frozen=True)
class Number:
    count: int
    where: Where

    def query(self, scope: Scope) -> str:
        """The query string that lists its members."""
        chosen = scope.model_dump(include=set(Scope.model_fields), exclude_none=True)
        for name, value in self.where.items():
            chosen |= {"without": name} if value == "" else {name: value}
        return urlencode(chosen)


@dataclass(frozen=True)
class Share:
    part: Number
    whole: Number

    @cached_property
    def rate(self) -> Rate:
        # The two may have been counted a moment apart.
        return Rate(min(self.part.count, self.whole.count), self.whole.count)


class Tally:
    """Counts of one measure, which can be summed over any of the columns that they are by."""

    def __init__(self, where: Where, rows: list[tuple[Where, int]]) -> None:
        self.where, self.rows = where, rows
        self._sums: dict[tuple[str, ...], Counter[tuple[Any, ...]]] = {}

    def number(self, **where: Any) -> Number:
        return Number(self._by(*where)[tuple(where.values())], {**self.where, **where})

    def share(self, part: Where, **whole: Any) -> Share:
        return Share(self.number(**whole, **part), self.number(**whole))

    def commonest(self, column: str, **where: Any) -> list[Any]:
        """The column's values, the most frequent first."""
        wanted = tuple(where.values())
        found = [(-n, key[0]) for key, n in self._by(column, *where).items() if key[1:] == wanted]
        return [value for _, value in sorted(found)]

    def _by(self, *columns: str) -> Counter[tuple[Any, ...]]:
        if columns not in self._sums:
            sums = self._sums[columns] = Counter()
            for row, count in self.rows:
                sums[tuple(map(row.__getitem__, columns))] += count
        return self._sums[columns]


class Lens:
    """What one lead may see, within one scope, as of now."""

    def __init__(self, actor: Actor, scope: Scope, *, patience: float) -> None:
        require(actor, Permission.SEE_RESULTS)
        self.person, self.scope, self.now = as_person(actor), scope, timezone.now()
        make_current(self.person, patience=patience)
        self._visible = Observation.objects.filter(among("audience", named_audiences(self.person)))

    def start_of(self, measure: Measure) -> datetime | None:
        days = None if measure in OF_THE_PRESENT else self.scope.days
        return self.now - timedelta(days=days) if days else None

    def tally(self, measure: Measure, *by: str, **where: Any) -> Tally:
        return self.tally_since(self.start_of(measure), measure, *by, **where)

    def tally_since(
        self, start: datetime | None, measure: Measure, *by: str, **where: Any
    ) -> Tally:
        """Whole weeks come from the totals, and the rest of the first from the observations."""
        by = by or ("measure",)
        observations = self._observations(measure, start).filter(**where)
        counted = observations.values_list(*by).annotate(n=Count("*"))
        if measure != Measure.PASSAGE and set(by) <= set(CLASSES):
            totals = self._narrow(
                Total.objects.filter(person=self.person, measure=measure, **where)
            )
            summed = totals.values_list(*by).annotate(n=Sum("count"))
            if start is None:
                return self._tally(measure, by, summed)
            whole_weeks = monday_of(timezone.localdate(start)) + timedelta(weeks=1)
            counted = counted.filter(day__lt=whole_weeks)
            counted = counted.union(summed.filter(week__gte=whole_weeks), all=True)
        return self._tally(measure, by, counted)

    def observations(self, measure: Measure) -> QuerySet[Observation]:
        return self._observations(measure, self.start_of(measure))

    def members(self, wanted: Selection) -> QuerySet[Observation]:
        columns = {"kind", "label", "outcome", "reason", "document", "day"}
        found = self.observations(wanted.measure)
        found = found.filter(**wanted.model_dump(include=columns, exclude_none=True))
        if wanted.week:
            found = found.filter(day__range=(wanted.week, wanted.week + timedelta(days=6)))
        if wanted.without:
            found = found.filter(setup__in=self._setups_with({wanted.without: ""}))
        if wanted.older_than_days:
            found = found.filter(at__lt=self.now - timedelta(days=wanted.older_than_days))
        return found.exclude(label=wanted.other_than) if wanted.other_than else found

    def count(self, wanted: Selection) -> int:
        narrowing = set(Selection.model_fields) - {*Scope.model_fields, "measure", "cursor"}
        where = wanted.model_dump(include=narrowing, exclude_none=True)
        if set(where) <= set(CLASSES) and not wanted.week:
            return self.tally(wanted.measure, **where).number().count
        return self.members(wanted).count()

    def choices(self) -> dict[str, list[str]]:
        """What to filter by: the names in any answer that the lead may see."""
        totals = Total.objects.filter(person=self.person, measure=Measure.ANSWER, count__gt=0)
        setups = [self._setup(pk) for pk in totals.values_list("setup", flat=True).distinct()]
        return {name: sorted({each[name] for each in setups} - {""}) for name in SETUP}

    @cached_property
    def _setups(self) -> dict[int, dict[str, str]]:
        rows = Setup.objects.values_list("pk", "assistant__name", "model", "prompt_version")
        return {pk: dict(zip(SETUP, names, strict=True)) for pk, *names in rows}

    def _setup(self, pk: int) -> dict[str, str]:
        if pk not in self._setups:  # A job has added it since they were read.
            del self._setups
        return self._setups[pk]

    def _observations(self, measure: Measure, start: datetime | None) -> QuerySet[Observation]:
        found = self._visible.filter(measure=measure)
        if start and measure != Measure.PASSAGE:  # Their own indexes go by the moment.
            found = found.filter(day__gte=timezone.localdate(start))
        return self._narrow(found.filter(at__gte=start) if start else found)

    def _narrow(self, rows: Rows) -> Rows:
        chosen = {name: value for name in SETUP if (value := getattr(self.scope, name))}
        return rows.filter(setup__in=self._setups_with(chosen)) if chosen else rows

    def _setups_with(self, chosen: Where) -> list[int]:
        return [pk for pk, names in self._setups.items() if chosen.items() <= names.items()]

    def _tally(self, measure: Measure, by: tuple[str, ...], found: QuerySet[Any, Any]) -> Tally:
        rows: list[tuple[Where, int]] = []
        for *values, count in found:
            row = dict(zip(by, values, strict=True))
            if count:
                rows.append((row | self._setup(row["setup"]) if "setup" in row else row, count))
        return Tally({"measure": measure.value}, rows)

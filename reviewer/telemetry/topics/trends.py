"""A rate over time, with the changes of model and prompt that might explain it."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import starmap

from django.utils import timezone

from reviewer.telemetry.charts import chart_of
from reviewer.telemetry.counting import Lens, Where
from reviewer.telemetry.models import Measure
from reviewer.telemetry.observing import monday_of
from reviewer.telemetry.tables import Table

MOST_DAYS = 14  # A longer period goes by weeks.
_CHANGING = {"model": "Model", "prompt_version": "Prompt"}


def trend(
    lens: Lens, measure: Measure, part: Where, *, title: str, column: str, if_empty: str
) -> Table:
    step = "day" if lens.scope.days and lens.scope.days <= MOST_DAYS else "week"
    tally, changes = lens.tally(measure, step, *part), _changes(lens, step)
    days = sorted(tally.commonest(step))
    shares = {day: tally.share(part, **{step: day}) for day in days}
    listed = sorted({*days, *(day for day in changes if days and days[0] <= day <= days[-1])})
    return Table(
        "trend",
        f"{title} by {step}",
        ["Day" if step == "day" else "Week of", "First seen", column],
        [[str(day), changes.get(day, ""), tally.share(part, **{step: day})] for day in listed],
        if_empty,
        chart=chart_of(shares, changes),
    )


def _uses(lens: Lens) -> list[tuple[date, Where]]:
    """Each setup's weeks, or days where only those tell which one an assistant began with."""
    weekly = lens.tally_since(None, Measure.ANSWER, "week", "setup")
    unclear = set()
    for assistant in weekly.commonest("assistant"):
        first = min(weekly.commonest("week", assistant=assistant))
        if len(weekly.commonest("setup", assistant=assistant, week=first)) > 1:
            unclear.add(first)
    days = [week + timedelta(days=later) for week in unclear for later in range(7)]
    daily = lens.tally_since(None, Measure.ANSWER, "day", "setup", day__in=days)
    uses = [(row["week"], row) for row, _ in weekly.rows if row["week"] not in unclear]
    return uses + [(row["day"], row) for row, _ in daily.rows]


def _changes(lens: Lens, step: str) -> dict[date, str]:
    """When each assistant first answered with another model or prompt than it began with."""
    uses = _uses(lens)
    if step == "day" and (start := lens.start_of(Measure.ANSWER)):
        start -= timedelta(weeks=1)
        lately = lens.tally_since(start, Measure.ANSWER, "day", "setup").rows
        uses = [use for use in uses if use[0] <= monday_of(timezone.localdate(start))]
        uses += [(row["day"], row) for row, _ in lately]

    began: dict[str, date] = {}
    first_use: dict[tuple[str, str], date] = {}
    for day, row in sorted(uses, key=lambda use: use[0]):
        began.setdefault(row["assistant"], day)
        for name in (f"{word} {row[column]}" for column, word in _CHANGING.items() if row[column]):
            first_use.setdefault((row["assistant"], name), day)
    changes: dict[date, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (assistant, name), day in sorted(first_use.items()):
        if day > began[assistant]:
            changes[day if step == "day" else monday_of(day)][name].append(assistant)

    def named(name: str, assistants: list[str]) -> str:
        return name if len(assistants) == len(began) else f"{name} ({', '.join(assistants)})"

    return {day: ", ".join(starmap(named, own.items())) for day, own in changes.items()}

from collections.abc import Callable
from functools import wraps

from django.http.response import HttpResponseBase
from django.shortcuts import render

from reviewer.accounts.actors import SignedInRequest
from reviewer.answers.scope import PERIODS, Scope
from reviewer.library.links import passage_path
from reviewer.schemas import parse_query
from reviewer.telemetry import members, tables
from reviewer.telemetry.counting import Lens, Selection
from reviewer.telemetry.following import Behind
from reviewer.telemetry.models import OF_THE_PRESENT, Measure
from reviewer.telemetry.topics import TOPICS
from reviewer.telemetry.topics.sources import spans_of

PATIENCE = 2  # Seconds of counting before a page shows its progress instead.


def showing_progress(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def patient(request: SignedInRequest, **names: str) -> HttpResponseBase:
        try:
            return view(request, **names)
        except Behind as behind:
            context = {"percent": behind.percent}
            return render(request, "telemetry/counting.html", context, status=202)

    return patient


@showing_progress
def topic(request: SignedInRequest, name: str) -> HttpResponseBase:
    scope = parse_query(Scope, request.GET)
    lens = Lens(request.user, scope, patience=PATIENCE)
    counted = TOPICS[name].count(lens)
    if table := request.GET.get("download"):
        return tables.download(counted.tables, table)
    # What was chosen stays on show even if nothing has it, or the page would seem unfiltered.
    choices = {
        column: [(x, x) for x in sorted({*values, getattr(scope, column)} - {None})]
        for column, values in lens.choices().items()
    }
    periods = dict(PERIODS) | ({scope.days: f"Last {scope.days} days"} if scope.days else {})
    context = {
        "name": name,
        "topics": TOPICS,
        "about": TOPICS[name],
        "topic": counted,
        "scope": scope,
        "periods": sorted(periods.items()),
        "choices": choices,
    }
    return render(request, "telemetry/insights.html", context)


@showing_progress
def claims(request: SignedInRequest) -> HttpResponseBase:
    wanted = parse_query(Selection, request.GET)
    lens = Lens(request.user, wanted, patience=PATIENCE)
    if request.GET.get("download"):
        return members.download(lens, wanted)
    found, next_cursor = members.page_of(lens, wanted)
    is_of_passage = wanted.measure == Measure.PASSAGE and wanted.label
    spans = spans_of(request.user, [wanted.label or ""] if is_of_passage else []).values()
    context = {
        "topics": TOPICS,
        "scope": wanted,
        "is_of_the_present": wanted.measure in OF_THE_PRESENT,
        "narrowed": members.describe(request.user, wanted),
        "passage": next((passage_path(x.version, x.start, x.end) for x in spans), None),
        "count": lens.count(wanted),
        "members": found,
        "next_cursor": next_cursor,
    }
    return render(request, "telemetry/claims.html", context)

from datetime import timedelta

from django.contrib.humanize.templatetags.humanize import naturaltime

from reviewer.review.models import Lane
from reviewer.telemetry.counting import Lens, Number, Tally
from reviewer.telemetry.models import Measure
from reviewer.telemetry.tables import Cell, Table, Tile, Topic
from reviewer.telemetry.topics.sources import MOST, document_names
from reviewer.telemetry.words import Wait
from spans.freshness import Freshness

COUNTED = (
    "Counted: the claims that are owed a review now, whatever the period. Time to decide runs from "
    "an answer's arrival to the end of a first review, for the period's answers."
)
_AGES = {1: "a day", 7: "a week", 30: "30 days"}
_EMPTY = "Nothing is waiting."
_NONE_STALE = "No approval has lapsed."


def count(lens: Lens) -> Topic:
    queue = lens.tally(Measure.QUEUE, "setup", "label")
    reviews = lens.tally(Measure.WAIT, "label")
    stale = lens.tally(Measure.STALE, "document", "outcome")
    tiles = [
        waiting(lens, queue),
        Tile(
            "With the leads",
            queue.number(label=Lane.ESCALATED.value),
            remark="escalated or disputed",
        ),
        Tile("Stale approvals", stale.number(), remark="approved on text that has since changed"),
        Tile("Took over a week to decide", reviews.share({"label": Wait.LONGER.value})),
    ]
    lanes: list[list[Cell]] = [
        [Lane(x).label, queue.number(label=x)] for x in queue.commonest("label")
    ]
    assistants = [[x, queue.number(assistant=x)] for x in queue.commonest("assistant")]
    waits: list[list[Cell]] = [
        [x.label, reviews.share({"label": x.value})] for x in Wait if reviews.rows
    ]
    return Topic(
        tiles,
        [
            [
                Table("lanes", "Why they wait", ["Why", "Claims"], lanes, _EMPTY, look="bars"),
                _ages(lens, queue),
                Table(
                    "assistants",
                    "Whose they are",
                    ["Assistant", "Claims"],
                    assistants,
                    _EMPTY,
                    look="bars",
                ),
            ],
            [
                _stale(lens, stale),
                Table(
                    "waits",
                    "Time to decide",
                    ["Decided", "Claims"],
                    waits,
                    "No claim has been reviewed.",
                ),
            ],
        ],
    )


def waiting(lens: Lens, queue: Tally) -> Tile:
    moments = lens.observations(Measure.QUEUE).order_by("day", "at").values_list("at", flat=True)
    weeks = lens.tally(Measure.QUEUE, "week").commonest("week")  # To pass over older scopes.
    oldest = moments.filter(day__gte=min(weeks)).first() if weeks else None
    return Tile(
        "Waiting for review",
        queue.number(),
        {"reopened by a revision": queue.number(label=Lane.CHANGED.value)},
        remark=f"oldest queued {naturaltime(oldest)}" if oldest else "",
    )


def _ages(lens: Lens, queue: Tally) -> Table:
    every, rows = queue.number(), []
    for days, words in _AGES.items() if every.count else ():
        newer = lens.tally_since(lens.now - timedelta(days=days), Measure.QUEUE).number()
        older = Number(max(every.count - newer.count, 0), {**every.where, "older_than_days": days})
        rows.append((f"Over {words}", older))
    return Table(
        "ages", "How long they have waited", ["Waiting", "Claims"], rows, _EMPTY, look="bars"
    )


def _stale(lens: Lens, stale: Tally) -> Table:
    worst = stale.commonest("document")[:MOST]
    names = document_names(lens.person, worst)
    return Table(
        "stale",
        "Documents behind the most stale approvals",
        ["Document", "Usual change", "Approvals"],
        [
            [
                names[pk],
                Freshness(stale.commonest("outcome", document=pk)[0]).label,
                stale.number(document=pk),
            ]
            for pk in worst
            if pk in names
        ],
        _NONE_STALE,
    )

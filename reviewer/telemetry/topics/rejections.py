from reviewer.answers.status import State
from reviewer.review.models import Reason
from reviewer.telemetry.counting import Lens, Share, Tally
from reviewer.telemetry.models import Measure
from reviewer.telemetry.tables import Table, Tile, Topic
from reviewer.telemetry.topics import gate, queue, sources
from reviewer.telemetry.topics.trends import trend

COUNTED = (
    "Counted: first reviews of all or randomly sampled claims. Left out: corrected answers, undone "
    "decisions, and reviews that the gate, the checker, a revision or someone's choice caused."
)
REJECTED = {"outcome": State.REJECTED.value}
NONE_REVIEWED = "No claim has been reviewed."


def count(lens: Lens) -> Topic:
    reviews = lens.tally(Measure.REVIEW, "kind", "outcome", "reason")
    setups = lens.tally(Measure.REVIEW, "setup", "outcome")
    over_time = trend(
        lens,
        Measure.REVIEW,
        REJECTED,
        title="Rejection rate",
        column="Rejected",
        if_empty=NONE_REVIEWED,
    )
    answers = gate.answers(lens)
    tiles = [
        Tile("Claims rejected", reviews.share(REJECTED)),
        gate.failed(answers),
        gate.declined(lens, answers),
        queue.waiting(lens, lens.tally(Measure.QUEUE, "label")),
    ]
    return Topic(
        tiles,
        [
            [over_time, _reasons(reviews)],
            [_by(reviews, "kind", "Kinds of claim", "Kind"), sources.passages(lens, most=5)],
            [
                _by(setups, "assistant", "Assistants", "Assistant"),
                _by(setups, "model", "Models", "Model"),
                _by(setups, "prompt_version", "Prompt versions", "Version"),
            ],
        ],
    )


def _reasons(reviews: Tally) -> Table:
    return Table(
        "reasons",
        "Reasons",
        ["Reason", "Rejected"],
        [
            [Reason(reason).label, reviews.number(**REJECTED, reason=reason)]
            for reason in reviews.commonest("reason", **REJECTED)
        ],
        "No claim has been rejected.",
        look="bars",
    )


def _by(reviews: Tally, column: str, title: str, heading: str) -> Table:
    shares = {x: reviews.share(REJECTED, **{column: x}) for x in reviews.commonest(column)}
    rows = [
        (value.capitalize() if column == "kind" else value or "Not given", share)
        for value, share in sorted(shares.items(), key=lambda item: -_surely(item[1]))
    ]
    return Table(f"{column}s", title, [heading, "Rejected"], rows, NONE_REVIEWED, shown=10)


def _surely(share: Share) -> float:
    """To rank by, so that one rejection in two does not come before a hundred in a thousand."""
    return share.rate.interval[0]

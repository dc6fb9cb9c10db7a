from reviewer.accounts.models import Mode
from reviewer.answers.models import Violation
from reviewer.answers.status import State
from reviewer.telemetry.counting import Lens, Tally
from reviewer.telemetry.models import Measure
from reviewer.telemetry.tables import Table, Tile, Topic
from reviewer.telemetry.topics.trends import trend
from reviewer.telemetry.words import Cited, Gate, Reply

COUNTED = (
    "Counted: every answer as it arrived, even if a reviewer has since repaired it. Left out: "
    "corrected answers. Whether a decline could have been answered is known only for the sample."
)
_FAILED, _DECLINED = {"outcome": Gate.FAILED.value}, {"label": Reply.DECLINED.value}
_ANSWERABLE = {"outcome": State.REJECTED.value}
_NONE = "No answer has arrived."


def count(lens: Lens) -> Topic:
    arrived, claims = answers(lens), lens.tally(Measure.CLAIM, "setup", "label")
    declines = lens.tally(Measure.DECLINE, "setup", "outcome")
    tiles = [
        failed(arrived),
        Tile(
            "Enforcing would have blocked",
            arrived.share(_FAILED, kind=Mode.OBSERVE.value),
            remark="of the answers that arrived while observing",
        ),
        Tile("Answers declined", arrived.share(_DECLINED)),
        Tile("Declines that could have been answered", declines.share(_ANSWERABLE)),
    ]
    over_time = trend(
        lens, Measure.ANSWER, _FAILED, title="Gate failures", column="Failed", if_empty=_NONE
    )
    return Topic(
        tiles,
        [
            [over_time, _violations(lens)],
            [_precision(claims), _assistants(arrived, claims, declines)],
        ],
    )


def answers(lens: Lens) -> Tally:
    return lens.tally(Measure.ANSWER, "setup", "kind", "label", "outcome")


def failed(arrived: Tally) -> Tile:
    blocked = arrived.number(**_FAILED, kind=Mode.ENFORCE.value)
    return Tile("Answers that failed the gate", arrived.share(_FAILED), {"blocked": blocked})


def declined(lens: Lens, arrived: Tally) -> Tile:
    answerable = lens.tally(Measure.DECLINE, "outcome").number(**_ANSWERABLE)
    parts = {"could have been answered": answerable}
    return Tile("Answers declined", arrived.share(_DECLINED), parts)


def _violations(lens: Lens) -> Table:
    found = lens.tally(Measure.VIOLATION, "label")
    return Table(
        "violations",
        "Claims that failed the gate",
        ["Violation", "Claims"],
        [[Violation(code).label, found.number(label=code)] for code in found.commonest("label")],
        "No claim has failed it.",
        look="bars",
    )


def _precision(claims: Tally) -> Table:
    return Table(
        "precision",
        "What claims cite",
        ["At their loosest", "Claims"],
        [[each.label, claims.share({"label": each.value})] for each in Cited if claims.rows],
        _NONE,
    )


def _assistants(arrived: Tally, claims: Tally, declines: Tally) -> Table:
    return Table(
        "assistants",
        "Assistants",
        ["Assistant", "Blocked", "Would have been", "Exact citations", "Declined", "Answerable"],
        [
            [
                name,
                arrived.share(_FAILED, assistant=name, kind=Mode.ENFORCE.value),
                arrived.share(_FAILED, assistant=name, kind=Mode.OBSERVE.value),
                claims.share({"label": Cited.SPAN.value}, assistant=name),
                arrived.share(_DECLINED, assistant=name),
                declines.share(_ANSWERABLE, assistant=name),
            ]
            for name in arrived.commonest("assistant")
        ],
        _NONE,
    )

from collections import Counter

from reviewer.accounts.models import Person
from reviewer.answers.status import State
from reviewer.review.models import Verdict
from reviewer.telemetry.checker import ENOUGH
from reviewer.telemetry.counting import Lens, Number, Share, Tally
from reviewer.telemetry.models import Measure
from reviewer.telemetry.rates import kappa
from reviewer.telemetry.tables import Cell, Table, Tile, Topic
from reviewer.telemetry.words import QUICK, Pairing

COUNTED = (
    "Counted: votes at first reviews of all or randomly sampled claims. At high risk a vote "
    "appears only once the second is in. Left out: rulings, escalations and undone decisions."
)
_ACCEPTED = {"outcome": State.ACCEPTED.value}
_SIGNS = {
    Measure.QUICK: f"Accepted in under {QUICK.seconds} seconds",
    Measure.DOUBTED: "Accepted, but the checker doubted",
    Measure.OVERRULED: "Accepted, then overruled",
}
_REMARKS = {
    Measure.QUICK: "More very quick accepts",
    Measure.DOUBTED: "More accepts that the checker doubted",
    Measure.OVERRULED: "More accepts overruled",
}


def count(lens: Lens) -> Topic:
    pairs = lens.tally(Measure.PAIR, "label", "outcome")
    votes = lens.tally(Measure.VOTE, "label", "outcome")
    signs = {measure: lens.tally(measure, "label") for measure in _SIGNS}
    accepts = votes.number(**_ACCEPTED)
    tiles = [Tile(_SIGNS[x], Share(signs[x].number(), accepts)) for x in _SIGNS]
    return Topic([_agreement(pairs), *tiles], [[_people(votes, signs)], [_pairs(pairs)]])


def pair_name(label: str) -> str:
    one, other = (Verdict(each).label for each in label.split(","))
    return f"Both {one}" if one == other else f"One {one}, the other {other}"


def _agreement(pairs: Tally) -> Tile:
    agreed, verdicts = pairs.share({"outcome": Pairing.AGREED.value}), Counter[str]()
    for row, claims in pairs.rows:
        for verdict in row["label"].split(","):
            verdicts[verdict] += claims
    found = kappa(agreed.rate, verdicts.values())
    remark = "beyond chance (kappa) {:.2f}, range {:.2f} to {:.2f}".format(*found) if found else ""
    return Tile("Two blind reviews agreed", agreed, remark=remark)


def _pairs(pairs: Tally) -> Table:
    return Table(
        "pairs",
        "What the two reviewers said",
        ["Verdicts", "Claims"],
        [[pair_name(x), pairs.share({"label": x})] for x in pairs.commonest("label")],
        "No claim has had two blind reviews. Those of high-risk answers do.",
    )


def _people(votes: Tally, signs: dict[Measure, Tally]) -> Table:
    people = Person.objects.filter(pk__in=votes.commonest("label")).order_by("username")
    rows: list[list[Cell]] = []
    for pk, name in people.values_list("pk", "username"):
        label = str(pk)
        accepted = votes.share(_ACCEPTED, label=label)
        by_others = Share(_others(votes, label, **_ACCEPTED), _others(votes, label))
        own = {x: Share(signs[x].number(label=label), accepted.part) for x in signs}
        remarks = ["Accepts more"] if _stands_out(accepted, by_others) else []
        for measure, share in own.items():
            if _stands_out(share, Share(_others(signs[measure], label), by_others.part)):
                remarks.append(_REMARKS[measure])
        rows.append([name, ". ".join(remarks), accepted, by_others, *own.values()])
    return Table(
        "reviewers",
        "Each reviewer beside the others",
        [
            "Reviewer",
            "Unlike the others",
            "Accepted",
            "The others accepted",
            "Very quick",
            "Doubted",
            "Overruled",
        ],
        rows,
        "No claim has been reviewed.",
        remark=(
            "A difference is a reason to read some of the claims, not a finding: people get "
            "different work, short claims are quick to check, and the checker is often wrong. "
            f"One is named only after {ENOUGH} votes, if it is large and the ranges do not overlap."
        ),
    )


def _others(tally: Tally, label: str, **where: str) -> Number:
    every, own = tally.number(**where), tally.number(label=label, **where)
    return Number(every.count - own.count, {**every.where, "other_than": label})


def _stands_out(own: Share, others: Share) -> bool:
    is_enough = min(own.rate.total, others.rate.total) >= ENOUGH
    # Over thousands of votes, even a difference that does not matter is certain.
    is_large = own.rate.percent >= min(others.rate.percent + 5, others.rate.percent * 2)
    return is_enough and is_large and own.rate.interval[0] > others.rate.interval[1]

"""After any history, the figures equal a plain recount, and each lists just what it counts."""

import os
import random
from collections import Counter
from contextlib import suppress
from urllib.parse import parse_qsl

import pytest
from django.db.models import Q

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Risk
from reviewer.answers.access import visible_answers
from reviewer.answers.dossier import load_dossiers
from reviewer.answers.models import Answer, Claim
from reviewer.answers.scope import Scope
from reviewer.jobs import outbox
from reviewer.refusals import Refusal
from reviewer.review.answering.retiring import retire_answer
from reviewer.review.dockets import load_docket
from reviewer.review.models import ON_REQUEST, Decision, Slot
from reviewer.review.outcome import outcomes_of
from reviewer.review.regrouping import regroup_document
from reviewer.review.risk import raise_risk
from reviewer.telemetry.counting import Lens, Number, Selection, Share
from reviewer.telemetry.figures import figures
from reviewer.telemetry.following import catch_up
from reviewer.telemetry.models import Bookmark, Measure, Observation
from reviewer.telemetry.topics import TOPICS
from tests import workspace
from tests.answers.helpers import in_days, undo
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, claim, quoting, uncited

HISTORIES = int(os.environ.get("CLAIMDESK_TEST_HISTORIES", "1"))
STEPS = 90
LEAVE_RULE = "Five days may be carried over."
CLAIMS = [
    claim(),
    claim("It costs $5.", quoting(FARE_RULE), quoting(RECEIPT_RULE)),
    claim("Days carry over.", quoting(LEAVE_RULE, "leave")),
] * 3 + [uncited(), claim("Fly.", quoting("Nope."))]
VERDICTS = [
    *[{"verdict": "accept"}] * 4,
    *({"verdict": "reject", "reason": x, "correction": "No."} for x in ("contradicted", "other")),
    {"verdict": "not_a_claim"},
    {"verdict": "escalate", "note": "Unsure."},
]


class History:
    def __init__(self, seed):
        self.chance, self.fare = random.Random(seed), 500
        workspace.document("leave", LEAVE_RULE)
        both = ["compliance", "hr"]
        self.people = [workspace.person(name, "lead", groups=both) for name in "abc"]
        self.outsider = workspace.person("outsider", "lead")
        hr = {"groups": ["hr"], "user_groups": ["hr"]}
        self.senders = [
            workspace.assistant("standard", **hr),
            workspace.assistant("high", risk="high", **hr),
            workspace.assistant("sampled", risk="low", sample_percent=100, **hr),
            workspace.assistant("low", risk="low", mode="observe", **hr),
        ]
        for sender in self.senders:
            sender.submit(*CLAIMS[:3])

    def step(self):
        steps = {self.send: 6, self.decide: 22, self.undo: 3, self.revise: 1, self.regroup: 1}
        steps |= {self.raise_risk: 1, self.retire: 0.5, self.correct: 1, catch_up: 5}
        with suppress(Refusal, IndexError):  # Nothing to choose from, or not allowed just now.
            self.chance.choices(list(steps), list(steps.values()))[0]()

    def pick(self, rows):
        return self.chance.choice(list(rows.order_by("pk")))

    def send(self):
        pick = self.chance.choice
        pick([*self.senders, self.senders[1]]).send(
            *self.chance.sample(CLAIMS, pick([0, 1, 1, 2, 2, 2])),
            answered_at=in_days(-pick([0, 3, 9.9, 10.1, 40])),
            model=pick(["small", "large"]),
            prompt_version=pick(["", "2"]),
        )

    def decide(self):
        owed = Claim.objects.filter(slots__isnull=False)
        wanted = self.pick(owed if self.chance.random() < 0.9 else Claim.objects.all())
        for member in self.chance.sample(self.people, 3):
            if (lease := member.post(f"/claims/{wanted.id}/lease")).status_code == 200:
                member.send_decision(lease.json(), **self.chance.choice(VERDICTS))
                break

    def undo(self):
        undo(self.people[0], {"id": self.pick(Decision.objects.standing()).id})

    def revise(self):
        self.fare = self.chance.choice([300, 500])
        workspace.document("travel", TRAVEL.replace("500", str(self.fare)))
        outbox.run_due()

    def regroup(self):
        regroup_document(
            actor=OPERATOR, key="leave", groups=[self.chance.choice(["hr", "everyone"])]
        )

    def raise_risk(self):
        answer = self.pick(Answer.objects.all())
        raise_risk(actor=self.people[0].actor, answer_id=answer.id, risk=Risk.HIGH, reason="Money.")

    def retire(self):
        answer = self.pick(Answer.objects.all())
        retire_answer(actor=self.people[0].actor, answer_id=answer.id, reason="Old.")

    def correct(self):
        answer = self.pick(Answer.objects.filter(state__status="rejected"))
        path = f"/answers/{answer.id}/correction"
        offers = self.people[0].get(path).json().get("claims", [])
        lines = [{"text": x["text"], "replaces": x["replaces"]} for x in offers if x["evidence"]]
        self.people[0].post(path, {"claims": lines})


def recount(person, scope):
    """From the facts, by the review's own rules. First reviews are as if nothing was revised."""
    found, answers = Counter(), scope.narrow(visible_answers(person))
    docket = load_docket(load_dossiers(list(answers.filter(corrects=None))))
    for dossier in docket.dossiers:
        answer = dossier.answer
        found["answer", "passed" if answer.passed_gate else "failed"] += 1
        history = {}
        for entry in dossier.entries:
            standing = [x for x in docket.history[entry.claim.id] if not x.is_undone]
            turn = min((x.number for x in standing if x.lane == "changed"), default=99)
            history[entry.claim.id] = [x for x in standing if x.number < turn], turn == 99
        answer.state.outdated = {}
        outcomes = outcomes_of(dossier, {pk: own for pk, (own, _) in history.items()})
        for entry, outcome in zip(dossier.entries, outcomes, strict=True):
            if not answer.is_declined:
                found["claim", entry.state] += 1
            if answer.is_sampled or answer.risk != "low":
                found.update(first_review(answer, entry, outcome, *history[entry.claim.id]))

    found.update(("check", verdict) for verdict in checkers_verdicts(answers))

    present = Scope(**scope.model_dump(exclude={"days"})).narrow(visible_answers(person))
    slots = Slot.objects.filter(answer__in=present).exclude(lane__in=ON_REQUEST)
    found["queue", ""] = slots.values("claim").distinct().count()
    in_use = present.filter(state__is_retired=False, state__replaced_by_id=None)
    stale = Claim.objects.filter(answer__in=in_use, standing__state="stale")
    found["stale", "edited"] = stale.exclude(standing__decision_id=None).count()
    return +found


def checkers_verdicts(answers):
    unbiased = ("new", "sample", "escalated")
    pulled_in = Decision.objects.standing().filter(verdict="escalate").exclude(lane__in=unbiased)
    found = Decision.objects.settling().filter(
        Q(verdict="accept", replaces_evidence=False) | Q(verdict="reject"),
        answer__in=answers,
        lane__in=unbiased,
        carried_from=None,
        claim__assessment__isnull=False,
    )
    found = found.exclude(reason__in=("outdated_source", "source_wrong"))
    found = found.exclude(claim__in=pulled_in.values("claim"))
    return found.values_list("claim__assessment__verdict", flat=True)


def first_review(answer, entry, outcome, decisions, is_latest):
    is_settled = outcome.settled_by and not (is_latest and not entry.claim.standing.decision_id)
    votes = [x for x in decisions if x.lane != "escalated" and x.verdict != "escalate"]
    if is_settled and outcome.state != "not_a_claim":
        yield "decline" if answer.is_declined else "review", outcome.state
        yield from [("wait", "")] * (not answer.is_declined)
        yield from [("passage", outcome.state)] * len([x for x in entry.cited if x.range])
    is_pair = len(votes) > 1 and votes[:2] == decisions[:2]
    if is_pair and (is_settled or (is_latest and entry.state == "escalated")):
        yield "pair", "agreed" if votes[0].verdict == votes[1].verdict else "differed"
    elif not is_settled or answer.is_declined:
        return
    cast = votes if is_settled else votes[:2]
    yield from (("vote", f"{x.verdict}ed") for x in cast if x.verdict != "not_a_claim")
    if is_settled and outcome.state == "rejected":
        yield from (("overruled", "") for x in cast if x.verdict == "accept")


def counted(lens):
    measures = set(Measure) - {Measure.VIOLATION, Measure.QUICK, Measure.DOUBTED}
    rows = ((x, row, n) for x in measures for row, n in lens.tally(x, "outcome").rows)
    return sum((Counter({(measure, row["outcome"]): n}) for measure, row, n in rows), Counter())


def numbers_in(topic):
    cells = [cell for table in topic.tables for row in table.rows for cell in row]
    for cell in cells + [x for tile in topic.tiles for x in (tile.figure, *tile.parts.values())]:
        if isinstance(cell, Share):
            yield from (cell.part, cell.whole)
        elif isinstance(cell, Number):
            yield cell


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_the_figures_equal_a_recount_and_their_lists(travel, seed):
    history = History(seed)
    lead, outsider = history.people[0].actor, history.outsider.actor
    for _ in range(3):
        for _ in range(STEPS // 3):
            history.step()
        for person, scope in [
            (lead, Scope()),
            (outsider, Scope()),
            (lead, Scope(days=10, model="small")),
        ]:
            lens, expected = Lens(person, scope, patience=60), recount(person, scope)
            assert counted(lens) == expected
            assert figures(lens).rejected == expected["claim", "rejected"]

    facts = Decision.objects.values_list("lane", "undo")
    if seed == 0:  # The one that always runs must be worth running.
        assert {lane for lane, _ in facts} >= {"new", "changed", "escalated", "sample"}
        assert any(undone for _, undone in facts)
        assert recount(lead, Scope())["pair", "differed"]

    lens = Lens(lead, Scope(days=10), patience=60)
    numbers = (x for about in TOPICS.values() for x in numbers_in(about.count(lens)))
    for query, count in {(number.query(lens.scope), number.count) for number in numbers}:
        lens.scope = Selection(**dict(parse_qsl(query)))
        assert lens.members(lens.scope).count() == lens.count(lens.scope) == count, query

    followed = list(Observation.objects.order_by("pk").values())
    Bookmark.objects.update(rules="")
    catch_up()
    assert list(Observation.objects.order_by("pk").values()) == followed

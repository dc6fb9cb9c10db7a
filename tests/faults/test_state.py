"""Random histories, checked after every step against the model.

For a longer search with a new seed, set CLAIMDESK_TEST_HISTORIES to the number of histories.
"""

import os
from contextlib import ExitStack, suppress
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Risk
from reviewer.answers.models import Answer
from reviewer.jobs import outbox
from reviewer.jobs.webhooks.delivery import deliver
from reviewer.ledger.verification import verify
from reviewer.library.actions import index_version
from reviewer.library.lifecycle import set_withdrawn, void_version
from reviewer.refusals import Conflict
from reviewer.review.answering.signing import fingerprint, sign_off
from reviewer.review.dockets import lock_answer
from reviewer.review.models import Lane, Slot
from reviewer.review.regrouping import regroup_document
from reviewer.review.retiring import retire_answers
from reviewer.review.risk import raise_risk
from tests import workspace
from tests.answers.helpers import later, rolled_back, states, undo
from tests.faults import model
from tests.faults.notices import released_by_checkpoints, released_by_notices, subscribe
from tests.jobs.receiver import receiving
from tests.workspace import expect, quoting

TOPICS = {
    "travel": {
        "Flights": "Economy flights may be booked without approval where the fare is below ${}.",
        "Receipts": "Receipts for every purchase must reach the finance office within {} days.",
    },
    "leave": {"Holidays": "Permanent staff may carry {} unused hours over into the next year."},
}
AMOUNTS = [500, 300, 200]
EXCEPTIONS = ["This does not apply to interns.", "This does not apply to contractors."]
FIELDS = {"reject": {"reason": "other", "correction": "No."}, "escalate": {"note": "Unsure."}}
REVIEWERS, LEADS = ["ana", "ben", "cy"], ["lead", "deputy"]

READING = Q(name=outbox.name_of(index_version))
ALL = ~Q(name=outbox.name_of(deliver))  # Notices are read where they wait to be sent.
JOBS = {"all": 4, "none": 2, "only reading": 1, "all but reading": 1}  # How often each is run.


def markdown(key, rules, edition):
    sections = (
        f"## {topic}\n\nAsk about {topic.lower()} at the desk.\n\n{' '.join(rules.get(topic, ()))}"
        for topic in TOPICS[key]
    )
    return "\n\n".join([f"# {key.title()}", *sections, f"## Printing\n\nUse tray {edition}.\n"])


class Desk(RuleBasedStateMachine):
    """Does each thing to both the product and the model."""

    def __init__(self, sender, people):
        super().__init__()
        self.sender, self.people, self.answers = sender, people, []
        self.documents = {key: model.Document(key) for key in TOPICS}
        self.stack, self.days = ExitStack(), 0
        self.stack.enter_context(rolled_back())

    def teardown(self):
        with self.stack:
            verify()

    @initialize(random=st.randoms(use_true_random=True))
    def begin(self, random):
        self.random = random
        for key, topics in TOPICS.items():
            rules = {x: (words.format(AMOUNTS[0]), EXCEPTIONS[0]) for x, words in topics.items()}
            self.upload(self.documents[key], rules)
        self.run_jobs("all")
        self.submit()

    @rule()
    def take_a_step(self):
        """One rule, as Hypothesis cannot weight several, and most histories would get nowhere."""
        step = self.pick(
            submit_if_there_is_little_to_do=3,
            decide_a_few_times=5,
            approve_and_sign=5,
            undo_a_decision=3,
            revise=5,
            manage_a_document=4,
            manage_an_answer=1,
            let_time_pass=1,
            catch_up=2,
        )
        getattr(self, step)()

    def pick(self, *options, **weighted):
        if weighted:
            return self.random.choices(list(weighted), list(weighted.values()))[0]
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    @property
    def now(self):
        return timezone.now()

    @property
    def is_lagging(self):
        """Also while a document's only versions lie ahead: what was last known of it stands."""
        is_waiting = any(
            not each.in_force(self.now) and each.in_force(model.FOREVER)
            for each in self.documents.values()
        )
        return is_waiting or bool(outbox.due_job_ids(ALL))

    def some_answer(self):
        in_use = [x for x in self.answers if not (x.is_blocked or x.is_retired)]
        return self.pick(*(in_use[-2:] if in_use and self.chance(0.95) else self.answers))

    def some_document(self):
        return self.documents[self.pick(travel=3, leave=1)]

    # Jobs and time

    def run_jobs(self, which=None):
        which = which or self.pick(**JOBS)
        note(f"  jobs: {which}")
        self.doubt_sign_offs()
        if which in ("all", "only reading"):
            self.read_versions()
        if which in ("all", "all but reading"):
            self.run_other_jobs()

    def read_versions(self):
        outbox.run_due(READING)
        for version in (x for each in self.documents.values() for x in each.versions):
            version.is_read = True

    def run_other_jobs(self):
        outbox.run_due(ALL & ~READING)
        for answer in self.answers:
            answer.is_retired |= answer.is_expired(self.now)
            for passage in (x for claim in answer.claims for x in claim.cited):
                passage.match(self.now)

    def doubt_sign_offs(self):
        """Staleness voids one for good, unless it is over before a job or an action has seen it."""
        for answer in self.answers:
            if answer.signed and answer.signed != answer.votes(self.now):
                still_signed = Answer.objects.get(pk=answer.id).state.sign_off_id
                if not (self.is_lagging and still_signed):
                    answer.signed = None

    def catch_up(self):
        self.run_jobs("all")

    def let_time_pass(self):
        self.days += self.pick(1, 2)
        self.stack.enter_context(later(days=self.days))
        self.run_jobs()

    # The library

    def upload(self, document, rules, effective=None, edition=1):
        text = markdown(document.key, rules, edition)
        dated = effective and effective.isoformat()
        added = workspace.document(
            document.key, text, groups=[document.group], effective=dated, indexed=False
        )
        note(f"  {document.key} {added.number}, from {effective}: {rules}")
        if added.number > len(document.versions):
            since = effective or (self.now if document.versions else model.ALWAYS)
            document.versions.append(model.Version(added.number, rules, since))

    def revise(self):
        document = self.some_document()
        if document.is_withdrawn(self.now):
            return self.withdraw_or_reinstate(document)
        rules, topic = dict(document.versions[-1].rules), self.pick(*TOPICS[document.key])
        sentence, exception = rules.get(topic) or document.versions[0].rules[topic]
        match self.pick(edit=3, context=2, removal=1, revert=3, elsewhere=2):
            case "edit":
                rules[topic] = TOPICS[document.key][topic].format(self.pick(*AMOUNTS)), exception
            case "context":
                rules[topic] = sentence, EXCEPTIONS[exception == EXCEPTIONS[0]]
            case "removal":
                rules.pop(topic, None)
            case "revert":
                rules = self.pick(*document.versions[-3:]).rules
        days = self.pick(0, 0, 0, 0, 1.5, -0.6)
        effective = self.now + timedelta(days) if days else None
        self.upload(document, rules, effective, edition=self.random.randint(1, 9))
        return self.run_jobs()

    def manage_a_document(self):
        document = self.some_document()
        match self.pick(void=4, withdraw=1, regroup=2):
            case "void" if len(document.versions) > 1:
                version = self.pick(*document.versions, *document.versions[-1:] * 4)
                note(f"  void {document.key} {version.number}")
                void_version(actor=OPERATOR, key=document.key, number=version.number, reason="No.")
                version.is_void = True
            case "withdraw":
                return self.withdraw_or_reinstate(document)
            case "regroup":
                document.group = "hr" if document.group == "everyone" else "everyone"
                note(f"  {document.key} is for {document.group}")
                regroup_document(actor=OPERATOR, key=document.key, groups=[document.group])
        return self.run_jobs()

    def withdraw_or_reinstate(self, document):
        withdrawn = not document.is_withdrawn(self.now)
        note(f"  {document.key} withdrawn: {withdrawn}")
        set_withdrawn(actor=OPERATOR, key=document.key, withdrawn=withdrawn)
        since = self.now if withdrawn else document.withdrawals.pop()[0]
        document.withdrawals.append((since, model.FOREVER if withdrawn else self.now))
        self.run_jobs()

    # Answers

    def some_passage(self, moment, *, in_force=False):
        """None if the version that it chose has no such rule."""
        document = self.some_document()
        topic, version = self.pick(*TOPICS[document.key]), document.in_force(moment)
        if not in_force and self.chance(0.15):
            version = self.pick(*document.versions)
        if version and version.is_read and topic in version.rules:
            return model.Passage(document, topic, version.rules[topic][0], version)
        return None

    def some_citation(self, moment, sources):
        if self.chance(0.85) and (passage := self.some_passage(moment)):
            return passage, cite(passage)
        document = self.some_document()
        topic = self.pick(*TOPICS[document.key])
        sentence = TOPICS[document.key][topic].format(self.pick(*AMOUNTS))
        passage = model.Passage(document, topic, sentence)
        passage.match(moment)
        sources.append({"id": str(len(sources)), "text": sentence})
        return passage, {"source": sources[-1]["id"]}

    def submit_if_there_is_little_to_do(self):
        done = ("blocked", "retired", "rejected")
        if self.chance(0.2) or all(x.status(self.now) in done for x in self.answers[-2:]):
            self.submit()

    def submit(self):
        risk, groups = self.pick(low=1, standard=2, high=3), self.pick([], ["hr"])
        moment, sources = self.now - timedelta(self.pick(0, 0, 0, 1.25)), []
        claims = [
            dict(self.some_citation(moment, sources) for _ in range(self.pick(1, 1, 1, 2)))
            for _ in range(self.pick(1, 1, 2, 3))
        ]
        body = [workspace.claim("It is so.", *each.values()) for each in claims]
        fields = {"risk": risk, "sources": sources, "requester": {"id": "u", "groups": groups}}
        note(f"  answer {len(self.answers)}, given at {moment}: {body} {fields}")
        reply = self.sender.send(*body, answered_at=moment.isoformat(), **fields)
        passes = all(x.passes_gate(groups, moment) for each in claims for x in each)
        sent = expect(201, reply) if passes else expect(422, reply)["answer"]
        own = [model.Claim(x["id"], list(y)) for x, y in zip(sent["claims"], claims, strict=True)]
        self.answers.append(model.Answer(sent["id"], risk, groups, moment, own, not passes))
        self.run_jobs()

    def manage_an_answer(self):
        answer, lead = self.some_answer(), self.people["lead"].actor
        if self.chance(0.15):
            note(f"  retire {self.answers.index(answer)}")
            retire_answers(actor=lead, answers=Answer.objects.filter(pk=answer.id), reason="Old.")
            answer.is_retired = True
        elif answer.risk != "high" and self.chance(0.3):
            answer.risk = "standard" if answer.risk == "low" else "high"
            note(f"  raise {self.answers.index(answer)} to {answer.risk}")
            raise_risk(actor=lead, answer_id=answer.id, risk=Risk(answer.risk), reason="Money.")

    # Review

    def decide_a_few_times(self):
        answer = self.some_answer()
        claim = self.pick(*answer.claims)
        for _ in range(self.pick(1, 2, 3)):
            is_for_leads = claim.state(answer.risk, self.now) == "escalated" and self.chance(0.9)
            name = self.pick(*LEADS if is_for_leads else [*REVIEWERS, *REVIEWERS, *LEADS])
            verdict = self.pick(accept=5, reject=2, escalate=2, not_a_claim=1)
            self.decide(answer, claim, name, verdict, attaching=self.chance(0.25))
            self.agrees_with_the_model()

    def approve_and_sign(self):
        answer = self.some_answer()
        for claim in answer.claims:
            for name in [*self.random.sample(REVIEWERS, 3), *LEADS]:
                if self.is_owed(answer, claim, name):
                    self.decide(answer, claim, name, "accept", attaching=False)
        self.sign(answer)

    def is_owed(self, answer, claim, name):
        """None where the rules leave it open: a rejected answer's stale claims."""
        state = claim.state(answer.risk, self.now)
        if answer.is_blocked or answer.is_retired or state in model.SETTLED.values():
            return False
        if name in (vote.person for vote in claim.votes(self.now)):
            return False
        if state == "stale" and answer.status(self.now) == "rejected":
            return None
        return state != "escalated" or name in LEADS

    def decide(self, answer, claim, name, verdict, *, attaching):
        member, is_owed = self.people[name], self.is_owed(answer, claim, name)
        reply = member.post(f"/claims/{claim.id}/lease")
        if not (self.is_lagging or is_owed is None):
            expect(200 if is_owed else 409, reply)
        if reply.status_code == 409:
            return
        lease = expect(200, reply)
        is_ruling = lease["claim"]["state"] == "escalated"
        verdict = "accept" if is_ruling and verdict == "escalate" else verdict
        evidence, fields = self.as_shown(claim, lease), FIELDS.get(verdict, {})
        if verdict == "accept" and (attaching or not evidence):
            other = self.some_passage(self.now, in_force=True)
            if other and other.passes_gate(answer.groups, self.now):
                evidence, fields = [other], {"citations": [cite(other)]}

        reply = member.send_decision(lease, verdict, **fields)
        place = self.answers.index(answer), answer.claims.index(claim)
        note(f"  {name} on {place}: {verdict} {fields}, {reply.status_code}")
        is_unread = any(x["freshness"] == "checking" for x in lease["claim"]["citations"])
        if is_unread and reply.status_code == 409:
            member.post(f"/claims/{claim.id}/skip")
        elif verdict == "accept" and not evidence:
            expect(422, reply)
            member.post(f"/claims/{claim.id}/skip")
        else:
            made = expect(201, reply)["id"]
            claim.add(made, name, verdict, evidence, is_ruling)

    def as_shown(self, claim, lease):
        """An approval covers what was on screen: for a changed passage, its new text."""
        known = [*claim.cited, *(x for decision in claim.decisions for x in decision.evidence)]
        by_place = {(x.sentence, x.version and x.version.number): x for x in known}
        evidence = []
        for shown in lease["claim"]["citations"]:
            passage = by_place[shown["quote"], shown["version"]]
            allowed = [passage.freshness(self.now), *["checking"] * self.is_lagging]
            assert shown["freshness"] in allowed
            if shown["freshness"] in ("edited", "context_changed"):
                version = passage.document.in_force(self.now)
                sentence = version.rules[passage.topic][0]
                evidence.append(model.Passage(passage.document, passage.topic, sentence, version))
            elif shown["freshness"] not in ("removed", "withdrawn"):
                evidence.append(passage)
        return evidence

    def undo_a_decision(self):
        answer = self.some_answer()
        claim = self.pick(*answer.claims)
        if not claim.decisions:
            return
        decision = self.pick(*claim.decisions)
        since = claim.decisions[claim.decisions.index(decision) + 1 :]
        is_overruled = any(each.is_ruling for each in since)
        note(f"  undo {decision.verdict} by {decision.person} on {self.answers.index(answer)}")
        expect(409 if is_overruled else 201, undo(self.people["lead"], {"id": decision.id}))
        if not is_overruled:
            claim.undo(decision)

    def sign(self, answer):
        signer, signed = self.people["signer"].actor, None
        if Answer.objects.get(pk=answer.id).state.sign_off_id:
            return
        shown = fingerprint(lock_answer(signer, answer.id))
        with suppress(Conflict):
            signed = sign_off(actor=signer, answer_id=answer.id, shown=shown, prove=lambda: "test")
        note(f"  sign {self.answers.index(answer)}: {bool(signed)}")
        is_ready = answer.status(self.now) == "awaiting_signoff" and answer.is_sound(self.now)
        assert is_ready if signed else self.is_lagging or not is_ready
        if signed:
            answer.signed = answer.votes(self.now)

    # What must always hold

    @invariant()
    def agrees_with_the_model(self):
        self.doubt_sign_offs()
        found = expect(200, self.sender.get("/answers"))["results"]
        now, is_lagging = self.now, self.is_lagging
        for actual, answer in zip(reversed(found), self.answers, strict=True):
            assert answer.is_releasable(now) or not actual["releasable"]
            assert (actual["released_text"] is not None) == actual["releasable"]
            if not is_lagging:
                assert answer.is_retired or states(actual) == answer.states(now)
                assert actual["status"] == answer.status(now)
                assert actual["releasable"] == answer.is_releasable(now)
        if not is_lagging:
            released = {each["id"] for each in found if each["releasable"]}
            assert released == released_by_notices() == released_by_checkpoints()
            self.check_the_changed_queue(now)

    def check_the_changed_queue(self, now):
        slots = Slot.objects.filter(lane=Lane.CHANGED).values_list("claim", flat=True)
        queued = list(map(str, slots))
        for answer in (each for each in self.answers if each.status(now) != "rejected"):
            for claim, state in zip(answer.claims, answer.states(now), strict=True):
                given = sum(vote.verdict != "escalate" for vote in claim.votes(now))
                is_waiting = state == "stale" and not answer.is_retired
                owed = (2 if answer.risk == "high" else 1) - given if is_waiting else 0
                assert queued.count(claim.id) == owed


def cite(passage):
    return quoting(passage.sentence, passage.document.key, version=passage.version.number)


def test_releasable_agrees_with_the_model_through_any_history(db):
    roles = dict.fromkeys(REVIEWERS, "reviewer") | dict.fromkeys([*LEADS, "signer"], "lead")
    people = {
        x: workspace.person(x, role, groups=["compliance", "hr"]) for x, role in roles.items()
    }
    sender = workspace.assistant(
        "helpdesk", risk="low", groups=["hr"], lifetime_days=model.LIFETIME.days
    )
    histories = int(os.environ.get("CLAIMDESK_TEST_HISTORIES", "0"))
    search = settings(
        max_examples=histories or 8,
        derandomize=not histories,
        stateful_step_count=40,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with receiving() as receiver:
        subscribe(receiver)
        run_state_machine_as_test(lambda: Desk(sender, people), settings=search)

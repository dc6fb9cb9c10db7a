"""The rules of release, with no database, jobs or stored state. It imports none of the product."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

ALWAYS, FOREVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
LIFETIME = timedelta(days=8)
GOOD = {"current", "unchanged", "unknown"}
OUTDATED = {"context_changed", "edited", "removed", "withdrawn"}
SETTLED = {"accept": "accepted", "reject": "rejected", "not_a_claim": "not_a_claim"}


@dataclass(eq=False)
class Version:
    number: int
    rules: dict  # By topic: its sentence, and the exception that follows it.
    effective: datetime
    is_read: bool = False
    is_void: bool = False


@dataclass(eq=False)
class Document:
    key: str
    versions: list = field(default_factory=list)
    withdrawals: list = field(default_factory=list)  # Each from when until when.
    group: str = "everyone"

    def is_withdrawn(self, moment):
        return any(since <= moment < until for since, until in self.withdrawals)

    def in_force(self, moment):
        due = [each for each in self.versions if each.effective <= moment and not each.is_void]
        return max(due, key=lambda each: (each.effective, each.number), default=None)


@dataclass(eq=False)
class Passage:
    document: Document
    topic: str
    sentence: str
    version: Version | None = None  # None for one that came with an answer, until it is matched.

    def match(self, moment):
        read = (each for each in self.document.versions if each.is_read)
        holding = [each for each in read if self.sentence in each.rules.get(self.topic, ())]
        if holding and not self.version:
            in_force = not self.document.is_withdrawn(moment) and self.document.in_force(moment)
            self.version = in_force if in_force in holding else holding[-1]

    def freshness(self, moment):
        in_force = self.document.in_force(moment)
        if not self.version:
            return "unknown"
        if self.document.is_withdrawn(moment) or (not in_force and self.version.is_void):
            return "withdrawn"
        if in_force is self.version:
            return "current"
        if not (in_force and in_force.is_read):
            return "checking"
        if self.topic not in in_force.rules:
            return "removed"
        if self.sentence not in in_force.rules[self.topic]:
            return "edited"
        is_same = in_force.rules[self.topic] == self.version.rules[self.topic]
        return "unchanged" if is_same else "context_changed"

    def is_open_to(self, groups):
        return not self.version or self.document.group in ("everyone", *groups)

    def passes_gate(self, groups, moment):
        if self.version and not self.document.in_force(moment):
            return False
        is_there = self.freshness(moment) not in ("edited", "removed", "withdrawn")
        return is_there and self.is_open_to(groups)


def any_outdated(passages, now):
    return any(each.freshness(now) in OUTDATED for each in passages)


@dataclass(eq=False)
class Decision:
    id: str
    person: str
    verdict: str
    evidence: list
    is_ruling: bool
    turn: int

    def has_lapsed(self, now):
        return self.verdict in ("accept", "not_a_claim") and any_outdated(self.evidence, now)


@dataclass(eq=False)
class Claim:
    id: str
    cited: list
    decisions: list = field(default_factory=list)  # Oldest first, without those that were undone.
    undone: list = field(default_factory=list)
    second_thoughts: list = field(default_factory=list)  # Undone after someone else had voted.

    def add(self, made, person, verdict, evidence, is_ruling):
        turn = len(self.decisions) + len(self.undone)
        self.decisions.append(Decision(made, person, verdict, evidence, is_ruling, turn))

    def undo(self, decision):
        voters = {x.person for x in (*self.decisions, *self.undone) if x.verdict != "escalate"}
        self.decisions.remove(decision)
        self.undone.append(decision)
        if decision.verdict != "escalate" and len(voters) > 1:
            self.second_thoughts.append(decision)

    def votes(self, now):
        """Each person's latest decision that counts. A lapsed ruling takes all before it along."""
        votes = {}
        for decision in reversed(self.decisions):
            if not decision.has_lapsed(now):
                votes.setdefault(decision.person, decision)
            elif decision.is_ruling:
                break
        return list(votes.values())[::-1]

    def state(self, risk, now):
        votes = self.votes(now)
        ruled_at = max((x.turn for x in self.decisions if x.is_ruling), default=0)
        voters = {vote.person for vote in votes if risk == "high"}
        earlier = [
            each
            for each in self.second_thoughts
            if each.person in voters and not any_outdated(each.evidence, now)
        ]
        heard = [vote for vote in (*votes, *earlier) if vote.turn >= ruled_at]
        verdicts = {vote.verdict for vote in heard}
        accepted = (vote for vote in heard if vote.verdict == "accept")
        grounds = {frozenset(each.sentence for each in vote.evidence) for vote in accepted}
        if "escalate" in verdicts or len(verdicts) > 1 or (risk == "high" and len(grounds) > 1):
            return "escalated"
        if sum(vote.verdict != "escalate" for vote in votes) >= (2 if risk == "high" else 1):
            return SETTLED[verdicts.pop()]
        if any_outdated(self.cited, now) or any(x.has_lapsed(now) for x in self.decisions):
            return "stale"
        return "unreviewed" if risk == "low" else "pending"

    def evidence(self, now):
        """For a claim that may be released."""
        votes = self.votes(now)
        return votes[-1].evidence if votes else self.cited


@dataclass(eq=False)
class Answer:
    id: str
    risk: str
    groups: list  # Of the person who asked.
    answered_at: datetime
    claims: list
    is_blocked: bool
    is_retired: bool = False
    signed: list | None = None  # The votes that its sign-off binds.

    def votes(self, now):
        return [vote for claim in self.claims for vote in claim.votes(now)]

    def states(self, now):
        return ["blocked" if self.is_blocked else x.state(self.risk, now) for x in self.claims]

    def status(self, now):
        states = self.states(now)
        if self.is_retired:
            return "retired"
        for state in ("blocked", "rejected", "stale"):
            if state in states:
                return state
        if "pending" in states or "escalated" in states:
            return "in_review"
        if self.risk == "high" and self.signed != self.votes(now):
            return "awaiting_signoff"
        return "unreviewed" if "unreviewed" in states else "approved"

    def is_expired(self, now):
        return self.answered_at + LIFETIME <= now

    def is_sound(self, now):
        """All that release needs besides a status."""
        good = GOOD - {"unknown"} if self.risk == "high" else GOOD
        evidence = [each for claim in self.claims for each in claim.evidence(now)]
        return (
            all(x.freshness(now) in good and x.is_open_to(self.groups) for x in evidence)
            and set(self.states(now)) != {"not_a_claim"}
            and not self.is_expired(now)
        )

    def is_releasable(self, now):
        return self.status(now) in ("approved", "unreviewed") and self.is_sound(now)

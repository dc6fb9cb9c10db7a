"""What rests on a document, as narrow rows: a revision may concern tens of thousands of claims."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from django.db.models import Case, Exists, F, OuterRef, QuerySet, TextField, When
from django.db.models.functions import Cast
from django.db.models.lookups import IsNull, LessThan

from reviewer.accounts.actors import Actor, Permission, may
from reviewer.answers.access import audiences_of
from reviewer.answers.listing import on_a_claim_with
from reviewer.answers.models import AnswerState, Citation, ClaimState
from reviewer.answers.status import State, Status
from reviewer.review.models import Decision, Reason, Retirement, Verdict
from reviewer.review.revisions.revision import Revision
from spans.among import among
from spans.timeline import FOREVER

Member = tuple[str, str]  # The ids of an answer and of one of its claims.
Basis = str | None  # The decision that attached some evidence. None for what was cited.
Bases = tuple[Basis, ...]
Place = tuple[int, int, int]  # A version's number, and a range of its text.
Cited = tuple[*Member, Basis, *Place]

# The evaluation set, a layer above, adds the acceptances that it keeps as cases.
case_finders: dict[str, Callable[[], QuerySet[Decision]]] = {}


class AnswerRow(NamedTuple):
    status: str
    risk: str
    is_open: bool
    is_replaced: bool
    was_retired: bool  # Before the revision.


class Vote(NamedTuple):
    basis: Basis  # Its own id, if it replaces the evidence.
    verdict: str
    lane: str
    is_earlier: bool  # Than the revision.
    is_in_time: bool  # Before the revision was itself overtaken.


class Reliance:
    """To save time on each row, ids stay text, and equal rows share one tuple."""

    def __init__(self, revision: Revision) -> None:
        self.at, self.until = revision.at, revision.until
        self._citations = Citation.objects.filter(
            document=revision.timeline.document, version__isnull=False, start__isnull=False
        )
        if revision.kind == "version":  # What cites it never rested on the one that it replaced.
            self._citations = self._citations.exclude(version=revision.version.id)

    def load(self, countable: QuerySet[AnswerState]) -> tuple[list[Cited], dict[str, AnswerRow]]:
        """Of the answers that someone may count: their citations, and the answers by id."""
        columns = _text("decision_id"), "version__number", "start", "end"
        citations = self._citations.filter(violation="")
        rows = list(citations.values_list(_text("answer"), _text("claim"), *columns))
        answers = self._answers(countable.filter(among("answer", {row[0] for row in rows})))
        return [row for row in rows if row[0] in answers], answers

    def votes(self, members: Collection[Member]) -> Mapping[str, tuple[Vote, ...]]:
        """By claim, oldest first."""
        decisions = Decision.objects.standing().filter(
            among("answer", {answer for answer, _ in members}),  # Fewer, so a shorter way in.
            among("claim", (claim for _, claim in members)),
        )
        rows = decisions.order_by("number").values_list(
            _text("claim"),
            _basis(),
            "verdict",
            "lane",
            LessThan(F("decided_at"), self.at),
            LessThan(F("decided_at"), self.until),
        )
        found: dict[str, tuple[Vote, ...]] = defaultdict(tuple)
        shared = cache(Vote._make)
        for row in rows:
            found[row[0]] += (shared(row[1:]),)
        return found

    def reopened(self, members: Collection[Member]) -> set[str]:
        """The claims that are stale, or with the leads."""
        states = ClaimState.objects.filter(
            among("claim", (claim for _, claim in members)),
            state__in=(State.STALE, State.ESCALATED),
        )
        return set(states.values_list(_text("claim"), flat=True))

    def cases(self, votes: Mapping[str, Sequence[Vote]]) -> Mapping[str, tuple[Bases, ...]]:
        """By claim: for each of its cases, each set of correct evidence that it has had."""
        rejected = (pk for pk, own in votes.items() for x in own if x.verdict == Verdict.REJECT)
        cases = [
            Decision.objects.rejections().filter(among("claim", rejected)),
            *(find().filter(on_a_claim_with(self._citations)) for find in case_finders.values()),
        ]
        columns = (_text("claim"), _basis(), "reason", "unanswerable")
        rows = chain.from_iterable(
            each.filter(decided_at__lt=self.until).order_by("pk").values_list(*columns)
            for each in cases
        )
        # What no decision attached, a lead did, on confirming or rewriting the case.
        by_leads = self._citations.filter(decision_id__isnull=False).exclude(
            Exists(Decision.objects.filter(pk=OuterRef("decision_id")))
        )
        amended: dict[str, Bases] = defaultdict(tuple)
        for claim, basis in by_leads.values_list(_text("claim"), _text("decision_id")):
            amended[claim] += (basis,)
        found: dict[str, tuple[Bases, ...]] = defaultdict(tuple)
        for claim, basis, reason, unanswerable in rows:
            has_none = not basis and (reason == Reason.WRONG_CITATION or unanswerable)
            found[claim] += (amended[claim] if has_none else (basis, *amended[claim]),)
        return found

    def _answers(self, found: QuerySet[AnswerState]) -> dict[str, AnswerRow]:
        if self.until < FOREVER:
            found = found.filter(answer__received_at__lt=self.until)
        retired = Retirement.objects.filter(answer=OuterRef("answer"), at__lt=self.at)
        rows = found.exclude(status=Status.BLOCKED).values_list(
            _text("answer"),
            "status",
            "risk",
            "is_open",
            IsNull(F("replaced_by_id"), False),
            Case(When(is_retired=True, then=Exists(retired)), default=False),
        )
        shared = cache(AnswerRow._make)
        return {row[0]: shared(row[1:]) for row in rows}


def countable_answers(actor: Actor) -> QuerySet[AnswerState] | None:
    """A librarian, who reads no answer, counts only those of their own audiences too."""
    if may(actor, Permission.READ_ANSWERS) or may(actor, Permission.MANAGE_SOURCES):
        return AnswerState.objects.filter(audience__in=audiences_of(actor))
    return None


def _text(column: str) -> Cast:
    return Cast(column, TextField())


def _basis() -> Case:
    return Case(When(replaces_evidence=True, then=_text("pk")))

"""What rests on a document, as narrow rows: a revision may concern ten thousand claims."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, TextField, When
from django.db.models.functions import Cast
from django.db.models.lookups import IsNull, LessThan

from reviewer.accounts.actors import Actor, Permission, may, readable_documents
from reviewer.answers.access import audiences_of
from reviewer.answers.models import AnswerState, Citation, Claim
from reviewer.answers.status import Status
from reviewer.review.models import Decision, Reason
from reviewer.review.revisions.revision import Revision
from spans.timeline import FOREVER

_MOST_PARAMETERS = 30_000  # SQLite takes 32,766.

Place = tuple[int, int, int]  # A version's number, and a range of its text.
# By claim, then by the decision that attached them: None for those that were cited.
Evidence = Mapping[str, Mapping[str | None, list[Place]]]

# The evaluation set, a layer above, adds the acceptances that it keeps as cases.
case_finders: list[Callable[[], QuerySet[Decision]]] = [lambda: Decision.objects.rejections()]


class ClaimRow(NamedTuple):
    id: str
    answer_id: str
    state: str
    status: str  # This and the rest are its answer's.
    risk: str
    is_open: bool
    is_replaced: bool


class Vote(NamedTuple):
    basis: str | None  # Its own id, if it replaces the evidence.
    verdict: str
    lane: str
    is_earlier: bool  # Than the revision.
    is_in_time: bool  # Before the revision was itself overtaken.


class Reliance:
    """Of the answers that someone may count. Ids are text, as parsing each takes longer."""

    def __init__(self, revision: Revision, answers: QuerySet[AnswerState]) -> None:
        self.at, self.until = revision.at, revision.until
        self._citations = Citation.objects.filter(
            document=revision.timeline.document, version__isnull=False, start__isnull=False
        )
        if revision.kind == "version":  # What cites it never rested on the one that it replaced.
            self._citations = self._citations.exclude(version=revision.version.id)
        counted = answers.filter(answer=OuterRef("answer")).exclude(status=Status.BLOCKED)
        if self.until < FOREVER:
            counted = counted.filter(answer__received_at__lt=self.until)
        self._is_counted = Case(When(Exists(counted), then=True), default=False)  # Not the way in.

    def evidence(self) -> Evidence:
        rows = self._citations.filter(self._is_counted, violation="").values_list(
            _text("claim"), _text("decision_id"), "version__number", "start", "end"
        )
        found: dict[str, dict[str | None, list[Place]]] = defaultdict(dict)
        for claim, decision, number, start, end in rows:
            found[claim].setdefault(decision, []).append((number, start, end))
        return found

    def claims_at(self, places: Iterable[Place]) -> QuerySet[Citation, Any]:
        """A subquery for at least those that cite these places, or have had evidence attached."""
        starts, citations = {start for _, start, _ in places}, self._citations
        if len(starts) <= _MOST_PARAMETERS:
            citations = citations.filter(Q(start__in=starts) | Q(decision_id__isnull=False))
        return citations.filter(self._is_counted).values("claim")

    def rows(self, claims: QuerySet[Citation, Any]) -> dict[str, ClaimRow]:
        rows = (
            Claim.objects.filter(pk__in=claims)
            .order_by("answer", "number")
            .values_list(
                _text("pk"),
                _text("answer"),
                "standing__state",
                "answer__state__status",
                "answer__state__risk",
                "answer__state__is_open",
                IsNull(F("answer__state__replaced_by_id"), False),
            )
        )
        return {row[0]: ClaimRow._make(row) for row in rows}

    def retired(self) -> set[str]:
        """The claims of answers that were retired before the revision."""
        citations = self._citations.filter(answer__retirement__at__lt=self.at)
        return set(citations.values_list(_text("claim"), flat=True))

    def votes(self, claims: QuerySet[Citation, Any]) -> Mapping[str, list[Vote]]:
        """By claim, oldest first."""
        decisions = Decision.objects.standing().filter(claim__in=claims)
        rows = decisions.order_by("number").values_list(
            _text("claim"),
            _basis(),
            "verdict",
            "lane",
            LessThan(F("decided_at"), self.at),
            LessThan(F("decided_at"), self.until),
        )
        found = defaultdict(list)
        for claim, *vote in rows:
            found[claim].append(Vote(*vote))
        return found

    def cases(self, claims: QuerySet[Citation, Any]) -> list[tuple[str, list[str | None]]]:
        """Each case's claim, and what attached each set of correct evidence that it has had."""
        found = (find().filter(claim__in=claims) for find in dict.fromkeys(case_finders))
        columns = (_text("claim"), _basis(), "reason", "unanswerable")
        rows = chain.from_iterable(
            each.filter(decided_at__lt=self.until).order_by("pk").values_list(*columns)
            for each in found
        )
        # What no decision attached, a lead did, on confirming or rewriting the case.
        by_leads = self._citations.filter(decision_id__isnull=False).exclude(
            Exists(Decision.objects.filter(pk=OuterRef("decision_id")))
        )
        amended = defaultdict(list)
        for claim, basis in by_leads.values_list(_text("claim"), _text("decision_id")):
            amended[claim].append(basis)
        cases = []
        for claim, basis, reason, unanswerable in rows:
            has_none = not basis and (reason == Reason.WRONG_CITATION or unanswerable)
            cases.append((claim, amended[claim] if has_none else [basis, *amended[claim]]))
        return cases


def countable_answers(actor: Actor) -> QuerySet[AnswerState] | None:
    """A librarian is in no reviewing group, so counts those that rest on nothing hidden."""
    if may(actor, Permission.READ_ANSWERS):
        return AnswerState.objects.filter(audience__in=audiences_of(actor))
    if not may(actor, Permission.MANAGE_SOURCES):
        return None
    cited = Citation.objects.filter(answer=OuterRef("answer"), document__isnull=False)
    return AnswerState.objects.filter(
        ~Exists(cited.exclude(document__in=readable_documents(actor)))
    )


def _text(column: str) -> Cast:
    return Cast(column, TextField())


def _basis() -> Case:
    return Case(When(replaces_evidence=True, then=_text("pk")))

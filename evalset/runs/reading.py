"""Runs and their results, as far as an actor's groups allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import models
from django.db.models import OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from evalset.cases import Case
from evalset.runs.judging.verdicts import Outcome, Why
from evalset.runs.models import Result, Run, Settlement
from evalset.runs.replies import Kept, NewAnswer
from evalset.snapshots.reading import BATCH, known_snapshots, thaw
from reviewer.accounts.actors import Actor, Permission, readable_documents, require
from reviewer.answers.scope import answers_for_results
from reviewer.refusals import NotFound


@dataclass(frozen=True)
class Shown:
    """A result with its texts. A purged case has none."""

    result: Result
    case: Case | None
    answer: NewAnswer | None
    is_withheld: bool  # The new answer cites a document that the viewer may not read.
    settlement: Settlement | None

    @property
    def is_purged(self) -> bool:
        """With its case, or with a document that only the new answer cites."""
        return not (self.case and (self.result.reply or self.result.judged == Outcome.UNANSWERED))

    @property
    def outcome(self) -> Outcome:
        if self.is_purged:
            return Outcome.PURGED
        return Outcome(self.settlement.outcome if self.settlement else self.result.judged)

    @property
    def explanation(self) -> str:
        if self.is_purged:
            return "The new answer was purged." if self.case else str(Why.PURGED.label)
        if self.settlement:
            return f"Settled by {self.settlement.person.username}."
        return str(Why(self.result.why).label)

    @property
    def note(self) -> str:
        return self.settlement.note if self.settlement and self.answer else ""

    @property
    def can_be_settled(self) -> bool:
        """Nobody can wave an answer through the gate."""
        return bool(self.answer and self.result.fingerprint)


def visible_runs(actor: Actor) -> QuerySet[Run]:
    require(actor, Permission.SEE_RESULTS)
    return known_runs(actor).select_related("snapshot", "assistant", "person", "unfinished")


def known_runs(actor: Actor) -> QuerySet[Run]:
    """An assistant's words, and passages outside the library, are for its reviewing group."""
    return Run.objects.filter(snapshot__in=known_snapshots(actor), reviewers__in=actor.group_names)


def access_run(actor: Actor, run_id: UUID) -> Run:
    if run := visible_runs(actor).filter(pk=run_id).first():
        return run
    raise NotFound("run")


def visible_results(actor: Actor) -> QuerySet[Result]:
    """Narrow them to runs that the actor may see."""
    return Result.objects.filter(frozen__answer__in=answers_for_results(actor))


def outcome_now() -> models.Case:
    """`Shown.outcome`, for the database to count by."""
    settled = Settlement.objects.filter(fingerprint=OuterRef("fingerprint")).order_by("-pk")
    is_purged = Q(frozen__content="") | (Q(reply="") & ~Q(judged=Outcome.UNANSWERED))
    return models.Case(
        When(is_purged, then=Value(Outcome.PURGED.value)),
        default=Coalesce(Subquery(settled.values("outcome")[:1]), "judged"),
    )


def access_result(actor: Actor, run: Run, case_id: UUID) -> Shown:
    if shown := next(show(actor, run, [case_id]), None):
        return shown
    raise NotFound("case")


def show(actor: Actor, run: Run, case_ids: Sequence[UUID]) -> Iterator[Shown]:
    """In the order given, a batch at a time."""
    readable = set(readable_documents(actor).values_list("pk", flat=True))
    results = visible_results(actor).filter(run=run).select_related("frozen")
    for start in range(0, len(case_ids), BATCH):
        batch = case_ids[start : start + BATCH]
        found = {result.case_id: result for result in results.filter(case_id__in=batch)}
        settlements = Settlement.objects.filter(
            fingerprint__in={result.fingerprint for result in found.values()}
        )
        latest = {x.fingerprint: x for x in settlements.select_related("person").order_by("pk")}
        for result in filter(None, map(found.get, batch)):
            yield _shown(result, readable, latest.get(result.fingerprint))


def _shown(result: Result, readable: set[int], settlement: Settlement | None) -> Shown:
    case = thaw(result.frozen.content) if result.frozen.content else None
    kept = Kept.model_validate_json(result.reply) if case and result.reply else None
    is_withheld = bool(kept and not readable.issuperset(kept.documents))
    answer = kept.answer if kept and not is_withheld else None
    return Shown(result, case, answer, is_withheld, settlement)

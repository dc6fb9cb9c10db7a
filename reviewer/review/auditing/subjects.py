"""What events are about, as far as a person's groups let them know."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import CharField, Count, Exists, Min, Model, OuterRef, QuerySet
from django.db.models.functions import Cast
from django.urls import reverse
from pydantic import BaseModel

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Person
from reviewer.answers.audit import ANSWER_SUBMITTED
from reviewer.answers.models import Answer, Citation
from reviewer.ledger.models import Event
from reviewer.ledger.snapshots import SETTINGS_CHANGED
from reviewer.library import audit as library
from reviewer.library.access import readable_versions
from reviewer.library.links import version_path
from reviewer.review import events as review
from reviewer.review.auditing.settings_changes import describe_snapshots
from reviewer.review.models import Assignment, Checkpoint, Decision, RiskRaise, SignOff
from spans.models import Comparison


class Subject(BaseModel):
    id: UUID
    name: str
    path: str | None = None
    details: list[str] = []


class Trail(NamedTuple):
    """The rows that lead from an event's subject to answers, and back."""

    model: type[Model]
    subject: str = "id"
    answer: str = "answer"

    def among(self, **lookups: Any) -> QuerySet[Any]:
        return self.model._default_manager.filter(**lookups)


_TRAILS = {
    Trail(Answer, answer="id"): (ANSWER_SUBMITTED, review.ANSWER_RETIRED),
    Trail(Decision): (review.CLAIM_DECIDED, review.DECISION_UNDONE),
    Trail(Citation): (review.PASSAGE_MATCHED,),
    Trail(Checkpoint, "batch"): (review.ANSWERS_RESTATED,),
    Trail(Assignment): (review.ANSWER_ASSIGNED,),
    Trail(SignOff): (review.ANSWER_SIGNED,),
    Trail(RiskRaise): (review.RISK_RAISED,),
}
_ABOUT_VERSIONS = (library.VERSION_UPLOADED, library.VERSION_INDEXED, library.VERSION_VOIDED)


def subjects_about(answer_id: UUID) -> list[UUID]:
    """Those of all the answer's own events, and of its correction's arrival."""
    found = (t.among(**{t.answer: answer_id}).values_list(t.subject) for t in _TRAILS)
    correction = Answer.objects.filter(corrects=answer_id).values_list("id")
    return [subject for (subject,) in correction.union(*found)]


def describe(
    viewer: Person, events: Sequence[Event], answers: QuerySet[Answer]
) -> dict[UUID, Subject]:
    """Leaves out what the viewer may not read. `answers` are those that may be named."""
    ids: dict[str, set[UUID]] = defaultdict(set)
    for event in events:
        ids[event.action].add(event.subject)
    snapshots = describe_snapshots(viewer, ids[SETTINGS_CHANGED.name])
    subjects = [
        *_answers(ids, answers),
        *_versions(viewer, set().union(*(ids[action.name] for action in _ABOUT_VERSIONS))),
        *_comparisons(viewer, ids[library.VERSIONS_COMPARED.name]),
        *(Subject(id=pk, name=name, details=changes) for pk, (name, changes) in snapshots.items()),
    ]
    return {subject.id: subject for subject in subjects}


def _answers(ids: Mapping[str, set[UUID]], answers: QuerySet[Answer]) -> Iterator[Subject]:
    found = []
    for trail, actions in _TRAILS.items():
        rows = trail.among(
            **{f"{trail.subject}__in": set().union(*(ids[action.name] for action in actions))}
        ).filter(Exists(answers.filter(pk=OuterRef(trail.answer))))
        # One event may restate hundreds of answers. PostgreSQL has no minimum of UUIDs.
        first = Min(Cast(trail.answer, CharField()))
        found += rows.values_list(trail.subject).annotate(first=first, count=Count("*"))
    named = Answer.objects.filter(pk__in={first for _, first, _ in found})
    questions = dict(named.values_list("pk", "question"))
    for subject, first, count in found:
        yield Subject(
            id=subject,
            name=questions[UUID(first)],
            path=reverse("auditing:timeline", args=[UUID(first)]),
            details=[f"And {count - 1:,} more"] if count > 1 else [],
        )


def _versions(viewer: Person, ids: Collection[UUID]) -> Iterator[Subject]:
    for version in readable_versions(viewer).filter(pk__in=ids):
        name = f"{version.document.name}, version {version.number}"
        yield Subject(id=version.id, name=name, path=version_path(version))


def _comparisons(viewer: Person, ids: Collection[UUID]) -> Iterator[Subject]:
    rows = Comparison.objects.filter(pk__in=ids, new__document__in=readable_documents(viewer))
    for each in rows.select_related("old", "new__document").defer("alignment"):
        name = f"{each.new.document.name}, versions {each.old.number} and {each.new.number}"
        yield Subject(id=each.id, name=name, path=version_path(each.new))

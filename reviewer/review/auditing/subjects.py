"""What events are about, as far as a person's groups let them know."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from uuid import UUID

from django.db.models import CharField, Count, Exists, Min, OuterRef, QuerySet
from django.db.models.functions import Cast
from django.urls import reverse
from pydantic import BaseModel

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Person
from reviewer.answers.models import PURGED_HEADING, Answer
from reviewer.answers.trails import trails
from reviewer.ledger.models import Event
from reviewer.ledger.snapshots import SETTINGS_CHANGED
from reviewer.library import audit as library
from reviewer.library.access import readable_versions
from reviewer.library.links import version_path
from reviewer.review.auditing.settings_changes import describe_snapshots
from spans.models import Comparison


class Subject(BaseModel):
    id: UUID
    name: str
    path: str | None = None
    details: list[str] = []


# Added by apps above, for events that need more than an answer's name. Subjects come by action.
describers: set[Callable[[Person, Mapping[str, set[UUID]]], Iterator[Subject]]] = set()

_ABOUT_VERSIONS = (library.VERSION_UPLOADED, library.VERSION_INDEXED, library.VERSION_VOIDED)


def subjects_about(answer_id: UUID) -> list[UUID]:
    """Those of all the answer's own events, and of its correction's arrival."""
    distinct = dict.fromkeys(trails().values())
    found = (t.among(**{t.answer: answer_id}).values_list(t.subject) for t in distinct)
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
        *(subject for describer in describers for subject in describer(viewer, ids)),
        *_versions(viewer, set().union(*(ids[action.name] for action in _ABOUT_VERSIONS))),
        *_comparisons(viewer, ids[library.VERSIONS_COMPARED.name]),
        *(Subject(id=pk, name=name, details=changes) for pk, (name, changes) in snapshots.items()),
    ]
    return {subject.id: subject for subject in subjects}


def _answers(ids: Mapping[str, set[UUID]], answers: QuerySet[Answer]) -> Iterator[Subject]:
    found = []
    for action in ids.keys() & trails().keys():
        trail = trails()[action]
        rows = trail.among(**{f"{trail.subject}__in": ids[action]})
        rows = rows.filter(Exists(answers.filter(pk=OuterRef(trail.answer))))
        # One event may restate hundreds of answers. PostgreSQL has no minimum of UUIDs.
        first = Min(Cast(trail.answer, CharField()))
        count = Count(trail.answer, distinct=True)
        found += rows.values_list(trail.subject).annotate(first=first, count=count)
    named = Answer.objects.filter(pk__in={first for _, first, _ in found})
    questions = dict(named.values_list("pk", "question"))
    for subject, first, count in found:
        yield Subject(
            id=subject,
            name=questions[UUID(first)] or PURGED_HEADING,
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

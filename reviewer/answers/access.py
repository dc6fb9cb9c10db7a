"""Answers that a request names come only through these."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal
from uuid import UUID

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.db.models.expressions import RawSQL

from reviewer.accounts.actors import Actor, Permission, may, require
from reviewer.accounts.models import Assistant, Person, Role
from reviewer.answers.dossier import Dossier, load_dossiers
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.models import Answer, Audience, unmet_needs
from reviewer.paging import paginate
from reviewer.refusals import Forbidden, NotFound
from spans.compiled import compiled


def audiences_of(actor: Actor) -> RawSQL:
    """A subquery for the ids of the audiences that include the actor."""
    return _audiences_including(actor.group_names)


def named_audiences(actor: Actor) -> list[int]:
    """The same as a list, from which the planner can tell how much the actor may read."""
    return [pk for (pk,) in _audiences(actor.group_names)]


@compiled
def _audiences(groups: frozenset[str]) -> QuerySet[Audience, tuple[int]]:
    return Audience.objects.filter(pk__in=_audiences_including(groups)).values_list("pk")


def includes(actor: Actor, audience: str) -> Case:
    """That the audience in this column does. For a few rows it is quicker than listing them all."""
    # A person's groups as a subquery: sending a hundred names would take longer than the rest.
    groups: Any = actor.groups.values("pk") if isinstance(actor, Person) else actor.group_names
    unmet = unmet_needs(groups).filter(audience=OuterRef(audience))
    return Case(When(Exists(unmet), then=False), default=True)  # So it cannot become a join.


@lru_cache(maxsize=1024)
def _audiences_including(groups: frozenset[str]) -> RawSQL:
    # Only the SQL is kept, never its result: building it takes longer than running it.
    return RawSQL(*Audience.objects.including(groups).values("pk").query.sql_with_params())


def visible_answers(actor: Actor, *, few: bool = False) -> QuerySet[Answer]:
    """`few`, if the caller is about to narrow them by their ids, or to walk them in that order."""
    answers = Answer.objects.select_related("state", "assistant")
    if isinstance(actor, Assistant):
        return answers.filter(assistant=actor)
    require(actor, Permission.READ_ANSWERS)
    if few:
        return answers.filter(includes(actor, "state__audience"), state__isnull=False)
    return answers.filter(state__audience__in=audiences_of(actor))


def access_answer(actor: Actor, answer_id: UUID, *, lock: bool = False) -> Dossier:
    return _only(actor, "answer", answer_id, lock=lock)


def access_claim(actor: Actor, claim_id: UUID, *, lock: bool = False) -> Dossier:
    return _only(actor, "claim", claim_id, lock=lock)


def own_answers(person: Person, cursor: str | None) -> tuple[list[Dossier], str | None]:
    """A page of those that the person asked for, newest first, and the next page's cursor."""
    page = paginate(_asked_by(person), cursor)
    return _with_readable_sources(person, page.rows), page.next_cursor


def access_to_read(person: Person, answer_id: UUID) -> Dossier:
    """For the reader's page, which the answer's audience may see too."""
    if may(person, Permission.READ_ANSWERS):
        with suppress(NotFound):
            return access_answer(person, answer_id)
    if own := _with_readable_sources(person, list(_asked_by(person).filter(pk=answer_id))):
        return own[0]
    raise NotFound("answer")


def _asked_by(person: Person) -> QuerySet[Answer]:
    if not (Role.READER in person.roles or may(person, Permission.READ_ANSWERS)):
        raise Forbidden("To read the answers to your own questions you need the role reader.")
    answers = Answer.objects.select_related("state", "assistant")
    return answers.filter(requester_key=person.username.lower())


def _with_readable_sources(person: Person, answers: Sequence[Answer]) -> list[Dossier]:
    """Not by audience, since whoever asked need not be in the reviewing group."""
    entitlements = Entitlements()
    return [
        dossier
        for dossier in load_dossiers(answers)
        if all(
            entitlements.may_read(person.group_names, dossier.timelines[pk].document)
            for pk in dossier.document_ids
        )
    ]


def _only(actor: Actor, what: Literal["answer", "claim"], pk: UUID, *, lock: bool) -> Dossier:
    question = actor, what == "claim", pk, lock
    # Whoever held the lock may have moved the answer to an audience newer than the query.
    answers = _visible(*question) or (lock and _visible(*question))
    if not answers:
        raise NotFound(what)
    return load_dossiers(answers)[0]


@compiled
def _visible(actor: Actor, by_claim: bool, pk: UUID, lock: bool) -> QuerySet[Answer]:
    answers = visible_answers(actor, few=True).filter(Q(claims=pk) if by_claim else Q(pk=pk))
    return answers.select_for_update(of=["state"], no_key=True) if lock else answers

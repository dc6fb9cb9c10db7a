"""Answers that a request names come only through these."""

from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.models import Assistant
from reviewer.answers.dossier import Dossier, load_dossiers
from reviewer.answers.models import Answer, Audience
from reviewer.refusals import NotFound


def audiences_of(actor: Actor) -> RawSQL:
    """A subquery for the ids of the audiences that include the actor."""
    return _audiences_including(actor.group_names)


@lru_cache(maxsize=1024)
def _audiences_including(groups: frozenset[str]) -> RawSQL:
    # Only the SQL is kept, never its result: building it takes longer than running it.
    return RawSQL(*Audience.objects.including(groups).values("pk").query.sql_with_params())


def visible_answers(actor: Actor) -> QuerySet[Answer]:
    answers = Answer.objects.select_related("state", "assistant")
    if isinstance(actor, Assistant):
        return answers.filter(assistant=actor)
    require(actor, Permission.READ_ANSWERS)
    return answers.filter(state__audience__in=audiences_of(actor))


def access_answer(actor: Actor, answer_id: UUID) -> Dossier:
    return _only(visible_answers(actor).filter(pk=answer_id), "answer")


def access_claim(actor: Actor, claim_id: UUID, *, lock: bool = False) -> Dossier:
    answers = visible_answers(actor).filter(claims=claim_id)
    if not lock:
        return _only(answers, "claim")
    locked = answers.select_for_update(of=["state"], no_key=True)
    try:
        return _only(locked, "claim")
    except NotFound:
        # Whoever held the lock may have moved the answer to an audience newer than that query.
        return _only(locked.all(), "claim")


def _only(answers: QuerySet[Answer], what: str) -> Dossier:
    if found := list(answers):
        return load_dossiers(found)[0]
    raise NotFound(what)

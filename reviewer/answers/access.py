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


def access_answer(actor: Actor, answer_id: UUID, *, lock: bool = False) -> Dossier:
    return _only(visible_answers(actor).filter(pk=answer_id), "answer", lock=lock)


def access_claim(actor: Actor, claim_id: UUID, *, lock: bool = False) -> Dossier:
    return _only(visible_answers(actor).filter(claims=claim_id), "claim", lock=lock)


def _only(answers: QuerySet[Answer], what: str, *, lock: bool) -> Dossier:
    if lock:
        locked = answers.select_for_update(of=["state"], no_key=True)
        # Whoever held the lock may have moved the answer to an audience newer than the query.
        answers = locked or locked.all()
    if not answers:
        raise NotFound(what)
    return load_dossiers(list(answers))[0]

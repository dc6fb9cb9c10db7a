"""An erasure request: all the answers to one person's questions, by the id that they came with."""

from django.db import transaction
from django.db.models import QuerySet
from pydantic import BaseModel, Field

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.answers.access import visible_answers
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.models import Answer
from reviewer.retention.answers import purge_batch
from reviewer.retention.batches import batches_of
from reviewer.retention.families import family_of
from reviewer.retention.holds import is_held
from reviewer.retention.inputs import RequesterIn, valid_reason
from reviewer.retention.tidying import tidy_soon
from reviewer.schemas import parse


class Tally(BaseModel):
    """Of the answers that you may read."""

    answers: int = Field(description="Those purged, or that would be.")
    kept: int = Field(description="By a legal hold, or as you may not read a correction of them.")


def asked_by(actor: Actor, requester: str) -> QuerySet[Answer]:
    """With their corrections, which keep the requester. A purged answer has none."""
    require(actor, Permission.PURGE)
    return visible_answers(actor).filter(requester_key__in=_keys(requester))


def free_to_purge(actor: Actor, requester: str) -> QuerySet[Answer]:
    visible = asked_by(actor, requester)
    hidden_relatives = (
        Answer.objects.filter(requester_key__in=_keys(requester))
        .exclude(corrects=None, state__replaced_by_id=None)
        .exclude(pk__in=visible.values("pk"))
    )
    out_of_reach = family_of(hidden_relatives.values_list("pk", flat=True))
    return visible.filter(~is_held()).exclude(pk__in=out_of_reach)


def tally(actor: Actor, requester: str) -> Tally:
    free = free_to_purge(actor, requester).count()
    return Tally(answers=free, kept=asked_by(actor, requester).count() - free)


def purge_requester(*, actor: Actor, requester: str, reason: str) -> Tally:
    """A batch at a time, so if it is cut short, asking again finishes it."""
    batches = batches_of(free_to_purge(actor, requester))
    reason, purged = valid_reason(reason), 0
    for batch in batches:
        with transaction.atomic():
            freeze_readerships(to_change_them=True)  # Or a correction might be issued meanwhile.
            free = free_to_purge(actor, requester).filter(pk__in=family_of(batch))
            if ids := sorted(free.values_list("pk", flat=True)):
                purge_batch(actor, ids, reason)
                tidy_soon()
        purged += len(ids)
    return Tally(answers=purged, kept=asked_by(actor, requester).count())


def _keys(requester: str) -> set[str]:
    """Never a blank, which would match every answer that names nobody."""
    key = parse(RequesterIn, {"requester": requester}).requester.lower()
    return {key, key.strip()}

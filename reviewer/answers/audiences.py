"""Keeping each answer's audience true to the groups of the documents that it cites."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import QuerySet

from reviewer.answers.models import Audience
from spans.compiled import compiled
from spans.locks import Lock
from spans.models import EVERYONE


def needed_readerships(reviewers: str, of_documents: Iterable[str]) -> frozenset[str]:
    return frozenset({reviewers, *of_documents} - {EVERYONE})


def audience_ids(needs: Iterable[frozenset[str]]) -> Mapping[frozenset[str], int]:
    """For each set of readerships, the audience of those whom they all admit."""
    keys = {each: Audience.key_for(each) for each in set(needs)}
    known = dict(_audiences_keyed(list(keys.values())))
    if missing := [each for each, key in keys.items() if key not in known]:
        known |= Audience.objects.add(missing)
    return {each: known[key] for each, key in keys.items()}


@compiled
def _audiences_keyed(keys: list[str]) -> QuerySet[Audience, tuple[str, int]]:
    return Audience.objects.filter(key__in=keys).values_list("key", "pk")


def freeze_readerships(*, to_change_them: bool = False) -> None:
    """Until the transaction ends, nobody else regroups a document. Take it before any other lock.

    Without it, an answer stored during a regrouping could keep the wider audience for good, and
    one stored during a revision could be missed by the job that requeues its claims.
    """
    Lock.READERSHIPS.hold(alone=to_change_them)


def wait_for_writers() -> None:
    """For a job: whoever may have read the library as it was has then committed, and is seen."""
    with transaction.atomic():
        freeze_readerships(to_change_them=True)

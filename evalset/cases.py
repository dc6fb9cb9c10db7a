"""The cases that an actor may have: standing rejections, and acceptances that a lead added."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import Q, QuerySet

from evalset.among import among
from evalset.catalogue.finding import CaseFilter as CaseFilter
from evalset.catalogue.finding import is_stale, listings
from evalset.catalogue.updating import catch_up
from evalset.loading import Case as Case
from evalset.loading import load_cases as load_cases
from evalset.standing import ids_of, is_left_out, standing_cases
from reviewer.accounts.actors import Actor
from reviewer.answers.scope import Scope, answers_for_results
from reviewer.ledger.rows import plain_rows
from reviewer.review.models import Decision

BATCH, MOST_NAMED = 2000, 20_000


def rejections(actor: Actor, wanted: CaseFilter) -> QuerySet[Decision]:
    """Positive cases too. The facts say what stands and who sees it; the catalogue only narrows."""
    found = standing_cases().filter(answer__in=answers_for_results(actor, Scope()))
    if not wanted.narrows:
        return found
    # Unless they are named, the database looks at every rejection to find a few.
    listed = listings(actor, wanted)
    few = [pk for (pk,) in plain_rows(listed[: MOST_NAMED + 1], ["id"])]
    return found.filter(among("id", few) if len(few) <= MOST_NAMED else Q(pk__in=listed))


def exportable_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    """Each is checked against the library as it is read, whatever the catalogue says."""
    return (case for case in _stream(found) if not case.is_stale)


def stale_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    """Those that would be exported, were they not stale."""
    catch_up()
    return _stream(found.filter(is_stale()))


def _stream(found: QuerySet[Decision]) -> Iterator[Case]:
    """Oldest first, a batch at a time, so memory stays flat and no cursor stays open."""
    ids = ids_of(found.exclude(is_left_out()), BATCH)
    while batch := list(islice(ids, BATCH)):
        yield from load_cases(batch)

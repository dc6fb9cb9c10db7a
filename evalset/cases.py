"""The cases that an actor may have: standing rejections, and acceptances that a lead added."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from evalset.catalogue.finding import CaseFilter as CaseFilter
from evalset.catalogue.finding import is_stale, listings
from evalset.catalogue.updating import catch_up
from evalset.loading import Case as Case
from evalset.loading import load_cases as load_cases
from evalset.standing import batches_of_ids, is_left_out, standing_cases
from reviewer.accounts.actors import Actor
from reviewer.answers.scope import answers_for_results
from reviewer.review.models import Decision
from spans.among import among, few_ids


def rejections(actor: Actor, wanted: CaseFilter) -> QuerySet[Decision]:
    """Positive cases too. The facts say what stands and who sees it; the catalogue only narrows."""
    found = standing_cases().filter(answer__in=answers_for_results(actor))
    if not wanted.narrows:
        return found
    listed = listings(actor, wanted)
    few = few_ids(listed, "id")
    return found.filter(Q(pk__in=listed) if few is None else among("id", few))


def exportable_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    """Oldest first, a batch at a time, so memory stays flat and no cursor stays open.

    Each is checked against the library as it is read, whatever the catalogue says.
    """
    for ids in batches_of_ids(found.exclude(is_left_out())):
        yield from (case for case in load_cases(ids) if not case.is_stale)


def count_stale(found: QuerySet[Decision]) -> int:
    """Those that would be exported, were they not stale."""
    catch_up()
    return found.filter(is_stale()).exclude(is_left_out()).count()

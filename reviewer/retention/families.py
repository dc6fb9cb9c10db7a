"""An answer and its corrections repeat each other's text, so they are held and erased together."""

from collections.abc import Iterable
from itertools import islice
from uuid import UUID

from reviewer.answers.models import Answer

AT_ONCE = 500


def family_of(ids: Iterable[UUID]) -> set[UUID]:
    """Those answers, with all that they correct and all that correct them."""
    family = set(ids)
    unvisited = family.copy()
    while some := list(islice(unvisited, AT_ONCE)):
        unvisited.difference_update(some)
        links = Answer.objects.filter(pk__in=some).values_list("corrects", "state__replaced_by_id")
        found = {pk for pair in links for pk in pair if pk} - family
        family |= found
        unvisited |= found
    return family

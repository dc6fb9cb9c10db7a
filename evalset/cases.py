"""The cases that an actor may have: standing rejections, and acceptances that a lead added."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import F, Q, QuerySet

from evalset.among import among
from evalset.catalogue.finding import is_stale
from evalset.catalogue.updating import catch_up
from evalset.filters import CaseFilter as CaseFilter
from evalset.loading import Case as Case
from evalset.loading import load_cases as load_cases
from evalset.models import Deed, Mark
from evalset.standing import ids_of, is_left_out, standing_cases
from evalset.wording import as_tag
from reviewer.accounts.actors import Actor
from reviewer.answers.scope import answers_for_results
from reviewer.review.models import Decision

BATCH = 2000


def rejections(actor: Actor, wanted: CaseFilter) -> QuerySet[Decision]:
    """Positive cases too. It reads only facts, and writes nothing."""
    found = standing_cases().filter(answer__in=answers_for_results(actor, wanted))
    named = found.alias(kind=F("claim__kind"), positive=Q(reason=""), left_out=is_left_out())
    found = wanted.by_columns(actor, named)
    if wanted.tag:
        once_tagged = Mark.objects.filter(deed=Deed.TAGGED, tag=as_tag(wanted.tag))
        found = found.filter(pk__in=once_tagged.values("decision"))
    if wanted.tag or wanted.words or wanted.like or wanted.stale is not None:
        found = found.filter(among("id", (case.id for case in _sifted(actor, found, wanted))))
    return found


def exportable_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    return (case for case in _stream(found.exclude(is_left_out())) if not case.is_stale)


def stale_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    """Those that would be exported, were they not stale."""
    catch_up()
    return _stream(found.filter(is_stale()).exclude(is_left_out()))


def _stream(found: QuerySet[Decision]) -> Iterator[Case]:
    """Oldest first, a batch at a time, so memory stays flat and no cursor stays open."""
    ids = ids_of(found, BATCH)
    while batch := list(islice(ids, BATCH)):
        yield from load_cases(batch)


def _sifted(actor: Actor, found: QuerySet[Decision], wanted: CaseFilter) -> Iterator[Case]:
    """By what no column says."""
    cases, words = _stream(found), wanted.words
    if wanted.like:
        original = _stream(rejections(actor, CaseFilter()).filter(pk=wanted.like))
        likeness = {case.likeness for case in original}
        cases = (case for case in cases if case.likeness in likeness)
    return (
        case
        for case in cases
        if wanted.stale in (None, case.is_stale)
        and (not wanted.tag or as_tag(wanted.tag) in case.tags)
        and all(word in case.words for word in words)
    )

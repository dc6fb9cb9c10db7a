"""Filtering the catalogue, within what an actor may see."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from evalset.catalogue.models import Footing, Label, Listing
from evalset.catalogue.updating import catch_up
from evalset.filters import CaseFilter
from evalset.wording import as_tag
from reviewer.accounts.actors import Actor, Permission, require
from reviewer.answers.access import audiences_of
from reviewer.answers.models import AnswerState


def listings(actor: Actor, wanted: CaseFilter) -> QuerySet[Listing]:
    return narrow(actor, visible_listings(actor), wanted)


def visible_listings(actor: Actor) -> QuerySet[Listing]:
    require(actor, Permission.SEE_RESULTS)
    catch_up()
    states = AnswerState.objects.filter(audience__in=audiences_of(actor))
    return Listing.objects.filter(answer__in=states.values("answer"))


def narrow(actor: Actor, visible: QuerySet[Listing], wanted: CaseFilter) -> QuerySet[Listing]:
    found = wanted.by_columns(actor, wanted.narrow(visible))
    for word in wanted.words:
        found = found.filter(words__contains=word)
    if wanted.tag:
        found = found.filter(pk__in=Label.objects.filter(tag=as_tag(wanted.tag)).values("listing"))
    if wanted.stale is not None:
        found = found.filter(is_stale() if wanted.stale else ~is_stale())
    if wanted.like:
        found = found.filter(likeness__in=visible.filter(pk=wanted.like).values("likeness"))
    return found


def is_stale() -> Q:
    return Q(Exists(Footing.objects.filter(listing=OuterRef("pk"), is_stale=True)))

"""Filtering the catalogue, within what an actor may see."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from evalset.catalogue.models import Footing, Label, Listing
from evalset.catalogue.updating import catch_up
from evalset.wording import as_tag, fold_case
from reviewer.accounts.actors import Actor, Permission, require
from reviewer.answers.access import named_audiences
from reviewer.answers.listing import citing, on_a_claim_with
from reviewer.answers.models import AnswerState, Audience
from reviewer.answers.scope import Scope
from reviewer.review.models import Reason
from reviewer.schemas import Name
from reviewer.support.kinds import Kind
from spans.among import among


class CaseFilter(Scope):
    q: Name | None = None
    reason: Reason | None = None
    kind: Kind | None = None
    document: Name | None = None
    tag: Name | None = None
    positive: bool | None = None
    stale: bool | None = None
    left_out: bool | None = None
    like: UUID | None = None  # A case, for it and its duplicates.

    @property
    def narrows(self) -> bool:
        return any(getattr(self, name) not in (None, "") for name in CaseFilter.model_fields)


def listings(actor: Actor, wanted: CaseFilter) -> QuerySet[Listing]:
    return narrow(actor, visible_listings(actor), wanted)


def visible_listings(actor: Actor) -> QuerySet[Listing]:
    require(actor, Permission.SEE_RESULTS)
    catch_up()
    states = AnswerState.objects.filter(answer=OuterRef("answer"))
    own = named_audiences(actor)
    # The same either way. The join is quick when it is with the smaller side.
    if 2 * len(own) > Audience.objects.count():
        others = Audience.objects.exclude(among("id", own))
        return Listing.objects.exclude(Exists(states.filter(audience__in=others)))
    return Listing.objects.filter(Exists(states.filter(among("audience", own))))


def narrow(actor: Actor, visible: QuerySet[Listing], wanted: CaseFilter) -> QuerySet[Listing]:
    columns = {"reason", "kind", "positive", "left_out"}
    found = wanted.narrow(visible).filter(**wanted.model_dump(include=columns, exclude_none=True))
    for word in set(fold_case(wanted.q or "").split()):
        found = found.filter(words__contains=word)
    if wanted.document:
        found = found.filter(on_a_claim_with(citing(actor, wanted.document)))
    if wanted.tag:
        found = found.filter(pk__in=Label.objects.filter(tag=as_tag(wanted.tag)).values("listing"))
    if wanted.stale is not None:
        found = found.filter(is_stale() if wanted.stale else ~is_stale())
    if wanted.like:
        found = found.filter(likeness__in=visible.filter(pk=wanted.like).values("likeness"))
    return found


def is_stale() -> Q:
    return Q(Exists(Footing.objects.filter(listing=OuterRef("pk"), is_stale=True)))

"""The lists of cases."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from evalset.catalogue import browsing
from evalset.catalogue.finding import CaseFilter, listings, narrow, visible_listings
from evalset.catalogue.models import Listing
from evalset.marking import MOST_CASES, CasesIn
from evalset.views.forms import mark_as_pressed
from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.forms import parse_form
from reviewer.accounts.models import Person
from reviewer.answers.choices import assistant_choices, document_choices
from reviewer.answers.scope import PERIODS
from reviewer.refusals import Invalid, NotFound
from reviewer.review.models import Reason
from reviewer.schemas import parse_query
from reviewer.support.kinds import KIND_CHOICES

_FIXED_CHOICES = {
    "days": PERIODS,
    "reason": Reason.choices,
    "kind": KIND_CHOICES,
    "positive": [(False, "Rejected claims"), (True, "Accepted claims")],
    "stale": [(True, "Stale"), (False, "Not stale")],
    "left_out": [(True, "Left out"), (False, "Not left out")],
}


@require_http_methods(["GET", "POST"])
def cases(request: SignedInRequest) -> HttpResponse:
    visible, wanted = visible_listings(request.user), parse_query(CaseFilter, request.GET)
    found, refusal = narrow(request.user, visible, wanted), None
    if request.method == "POST":
        try:
            messages.success(request, _mark_ticked(request, found, as_groups=not wanted.like))
            return redirect(request.get_full_path())
        except (Invalid, NotFound) as cause:
            refusal = cause
    paged = browsing.page_of if wanted.like else browsing.page_of_groups
    context = {
        **paged(found, request.GET.get("cursor"))._asdict(),
        "wanted": wanted,
        "choices": _choices(request.user, visible, wanted),
        "refusal": refusal,
        "ticked": request.POST.getlist("cases"),
        "query": list(request.GET.lists()),
    }
    return render(request, "evalset/cases.html", context, status=refusal.status if refusal else 200)


@require_GET
def stale(request: SignedInRequest) -> HttpResponse:
    found = browsing.awaiting_confirmation(listings(request.user, CaseFilter()))
    page = browsing.page_of(found, request.GET.get("cursor"), order="pk")
    return render(request, "evalset/stale.html", page._asdict())


@require_GET
def count(request: SignedInRequest) -> HttpResponse:
    found = listings(request.user, parse_query(CaseFilter, request.GET))
    return render(request, "evalset/cases.html#counts", {"counts": browsing.counts(found)})


def _mark_ticked(request: SignedInRequest, found: QuerySet[Listing], *, as_groups: bool) -> str:
    if not (ticked := request.POST.getlist("cases")):
        raise Invalid("Tick some cases first.")
    ids = parse_form(CasesIn, {"cases": ticked}).cases
    if as_groups:
        members = browsing.with_duplicates(found, ids).values_list("pk", flat=True)
        ids = list({*ids, *members[: MOST_CASES + 1]})
    if len(ids) > MOST_CASES:
        raise Invalid(f"With their duplicates, these are over {MOST_CASES:,} cases. Tick fewer.")
    return mark_as_pressed(request.user, ids, request.POST)


def _choices(person: Person, visible: QuerySet[Listing], wanted: CaseFilter) -> dict[str, object]:
    """What is in the address is always among them, or the next search would drop it."""
    models, prompts = browsing.releases_in(visible)
    names = {"model": models, "prompt_version": prompts, "tag": list(browsing.tags_on(visible))}
    in_use = {
        field: [(x, x) for x in dict.fromkeys([*known, getattr(wanted, field)]) if x]
        for field, known in names.items()
    }
    others = {"assistant": assistant_choices(person), "document": document_choices(person)}
    return {**_FIXED_CHOICES, **in_use, **others}

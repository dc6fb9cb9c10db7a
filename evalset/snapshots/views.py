from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from evalset.cases import CaseFilter
from evalset.snapshots.differences import Diff, DiffQuery
from evalset.snapshots.drift import drift_of
from evalset.snapshots.freezing import freeze
from evalset.snapshots.reading import (
    access_snapshot,
    extent_of,
    thaw,
    visible_frozen,
    visible_snapshots,
)
from evalset.snapshots.wording import in_words
from reviewer.accounts.actors import SignedInRequest
from reviewer.paging import paginate
from reviewer.refusals import Conflict, Invalid
from reviewer.schemas import parse_query

MOST_CHOICES = 200


def snapshots(request: SignedInRequest) -> HttpResponse:
    """A POST freezes the filter in its address, which a refusal therefore keeps."""
    wanted, refusal = parse_query(CaseFilter, request.GET), None
    if request.method == "POST":
        try:
            frozen = freeze(actor=request.user, name=request.POST.get("name", ""), wanted=wanted)
        except (Conflict, Invalid) as cause:
            refusal = cause
        else:
            messages.success(request, "The snapshot is frozen.")
            return redirect("snapshots:snapshot", frozen.name)
    page = paginate(visible_snapshots(request.user), request.GET.get("cursor"))
    context = {
        "snapshots": page.rows,
        "next_cursor": page.next_cursor,
        "is_filtered": bool(wanted.model_fields_set),
        "refusal": refusal,
    }
    status = refusal.status if refusal else 200
    return render(request, "snapshots/list.html", context, status=status)


@require_safe
def snapshot(request: SignedInRequest, name: str) -> HttpResponse:
    found = access_snapshot(request.user, name)
    page = paginate(visible_frozen(request.user, found), request.GET.get("cursor"), order="case_id")
    others = visible_snapshots(request.user).exclude(pk=found.pk).order_by("-pk")
    context = {
        "snapshot": found,
        "extent": extent_of(request.user, found),
        "others": others.values_list("name", flat=True)[:MOST_CHOICES],
        "cases": [thaw(row.content) for row in page.rows],
        "next_cursor": page.next_cursor,
    }
    return render(request, "snapshots/snapshot.html", context)


@require_safe
def extent(request: SignedInRequest, name: str) -> HttpResponse:
    context = {"extent": extent_of(request.user, access_snapshot(request.user, name))}
    return render(request, "snapshots/list.html#extent", context)


@require_safe
def drift(request: SignedInRequest, name: str) -> HttpResponse:
    context = {"drift": drift_of(request.user, access_snapshot(request.user, name))}
    return render(request, "snapshots/snapshot.html#drift", context)


@require_safe
def diff(request: SignedInRequest, name: str) -> HttpResponse:
    query = parse_query(DiffQuery, request.GET)
    both = [access_snapshot(request.user, each) for each in (query.since, name)]
    found = Diff(request.user, *both)
    differences, cursor = found.page(query)
    context = {
        "diff": found,
        "query": query,
        "counts": found.counts(),
        "is_partial": not all(extent_of(request.user, each).hash for each in both),
        "differences": [(each, [*map(in_words, each.fields)]) for each in differences],
        "next_cursor": cursor,
    }
    return render(request, "snapshots/diff.html", context)

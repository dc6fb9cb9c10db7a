from itertools import islice
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from evalset.amending import AmendmentIn, access_case, amend_case
from evalset.cases import CaseFilter, load_cases, rejections, stale_cases
from reviewer.accounts.actors import SignedInRequest
from reviewer.answers.choices import assistant_choices
from reviewer.answers.scope import PERIODS
from reviewer.paging import PAGE_SIZE, paginate
from reviewer.refusals import Conflict, Invalid
from reviewer.review.exhibits import lay_out
from reviewer.review.models import Reason
from reviewer.schemas import parse, parse_query
from reviewer.support.kinds import KIND_CHOICES


def cases(request: SignedInRequest) -> HttpResponse:
    wanted = parse_query(CaseFilter, request.GET)
    found = rejections(request.user, wanted)
    page = paginate(found.only("pk"), request.GET.get("cursor"))
    context = {
        "cases": load_cases([decision.id for decision in page.rows]),
        "total": found.count(),
        "next_cursor": page.next_cursor,
        "wanted": wanted,
        "is_filtered": bool(wanted.model_fields_set),
        "periods": PERIODS,
        "assistants": assistant_choices(request.user),
        "reasons": Reason.choices,
        "kinds": KIND_CHOICES,
    }
    return render(request, "evalset/cases.html", context)


def stale(request: SignedInRequest) -> HttpResponse:
    oldest = islice(stale_cases(rejections(request.user, CaseFilter())), PAGE_SIZE)
    return render(request, "evalset/stale.html", {"cases": list(oldest)})


def count_stale(request: SignedInRequest) -> HttpResponse:
    found = rejections(request.user, parse_query(CaseFilter, request.GET))
    context = {"count": sum(1 for _ in stale_cases(found))}
    return render(request, "evalset/stale.html#count", context)


def case(request: SignedInRequest, case_id: UUID) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        typed = {name: request.POST.get(name, "") for name in ("seen", "correction")}
        try:
            given = parse(AmendmentIn, {**typed, "unanswerable": "unanswerable" in request.POST})
            amend_case(actor=request.user, case_id=case_id, given=given)
        except (Conflict, Invalid) as cause:
            refusal = cause
        else:
            messages.success(request, "The case is saved, and is in exports.")
            return redirect("evalset:cases")
    found = access_case(request.user, case_id)
    exhibits = lay_out(found.dossier, found.case.claim, found.evidence)
    context = {"found": found, "case": found.case, "exhibits": exhibits, "refusal": refusal}
    return render(request, "evalset/case.html", context, status=refusal.status if refusal else 200)

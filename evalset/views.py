from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from evalset.cases import CaseFilter, load_cases, rejections, stream_cases
from evalset.exporters import exporter_named
from reviewer.accounts.actors import SignedInRequest
from reviewer.answers.choices import assistant_choices
from reviewer.answers.scope import PERIODS
from reviewer.paging import paginate
from reviewer.review.models import Reason
from reviewer.schemas import parse_query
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


def export(request: SignedInRequest) -> StreamingHttpResponse:
    found = rejections(request.user, parse_query(CaseFilter, request.GET))
    return exporter_named(request.GET.get("format", "jsonl")).respond(stream_cases(found))

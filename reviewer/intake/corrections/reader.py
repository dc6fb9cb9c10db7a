"""The pages of the person who asked."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from reviewer.accounts.actors import SignedInRequest
from reviewer.answers.access import access_to_read, own_answers
from reviewer.review.exhibits import label
from reviewer.review.reading import readings_of


@require_GET
def read(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    dossier = access_to_read(request.user, answer_id)
    (reading,) = readings_of([dossier])
    citations = [citation for each in reading.claims for citation in each.entry.evidence]
    exhibits = dict(zip(citations, label(dossier, citations), strict=True))
    rows = [(each, [exhibits[c] for c in each.entry.evidence]) for each in reading.claims]
    return render(request, "corrections/read.html", {"reading": reading, "rows": rows})


@require_GET
def mine(request: SignedInRequest) -> HttpResponse:
    dossiers, next_cursor = own_answers(request.user, request.GET.get("cursor"))
    context = {"readings": readings_of(dossiers), "next_cursor": next_cursor}
    return render(request, "corrections/mine.html", context)

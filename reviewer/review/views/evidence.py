"""The right-hand pane, while the reviewer chooses other evidence and afterwards."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from reviewer.accounts.actors import Permission, SignedInRequest, require
from reviewer.answers.access import access_claim
from reviewer.review.attachments import check_attachments
from reviewer.review.exhibits import lay_out
from reviewer.review.picker import PickerQuery, chosen_citations, offer
from reviewer.schemas import parse_query


@require_GET
def options(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    require(request.user, Permission.REVIEW)
    dossier, query = access_claim(request.user, claim_id), parse_query(PickerQuery, request.GET)
    texts, results = offer(request.user, dossier, dossier.entry(claim_id), query)
    context = {"texts": texts, "results": results, "query": query.q}
    return render(request, "review/picker.html#options", context)


@require_GET
def evidence(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    """What was chosen, in its surroundings; with nothing chosen, what was cited."""
    require(request.user, Permission.REVIEW)
    dossier = access_claim(request.user, claim_id)
    entry = dossier.entry(claim_id)
    chosen = chosen_citations(request.user, dossier.answer, request.GET.getlist("evidence"))
    attached = check_attachments(request.user, dossier, claim_id, chosen)
    exhibits = lay_out(dossier, entry.claim.text, attached or entry.cited)
    return render(
        request, "review/exhibits.html", {"exhibits": exhibits, "are_chosen": bool(attached)}
    )

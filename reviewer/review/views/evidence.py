"""The right-hand pane, while the reviewer chooses other evidence and afterwards."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from reviewer.accounts.actors import Permission, SignedInRequest, require
from reviewer.accounts.models import Person, Risk
from reviewer.answers.access import access_claim
from reviewer.answers.dossier import Dossier, Entry
from reviewer.review.assessing import pointers_for
from reviewer.review.attachments import check_attachments
from reviewer.review.exhibits import lay_out
from reviewer.review.hints import about_changes, about_support, underlined
from reviewer.review.picker import PickerQuery, chosen_citations, likely_evidence, offer
from reviewer.review.revisions.carrying import has_changed
from reviewer.schemas import parse_query
from spans.freshness import Freshness

MOST_SUGGESTED = 5


@require_GET
def options(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    require(request.user, Permission.REVIEW)
    dossier, query = access_claim(request.user, claim_id), parse_query(PickerQuery, request.GET)
    texts, results = offer(request.user, dossier, dossier.entry(claim_id), query)
    context = {"texts": texts, "results": results, "query": query.q}
    return render(request, "review/picker.html#options", context)


@require_GET
def evidence(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    require(request.user, Permission.REVIEW)
    dossier, chosen = access_claim(request.user, claim_id), request.GET.getlist("evidence")
    context = evidence_pane(request.user, dossier, dossier.entry(claim_id), chosen)
    return render(request, "review/chosen.html", context)


def evidence_pane(
    person: Person, dossier: Dossier, entry: Entry, chosen: list[str]
) -> dict[str, object]:
    """What was chosen, in its surroundings; with nothing chosen, what was cited."""
    citations = chosen_citations(person, dossier.answer, chosen)
    attached = check_attachments(person, dossier, entry.claim.id, citations)
    shown = attached or entry.evidence
    # On a changed source, the change is what to look at.
    is_checked = not (dossier.answer.is_declined or has_changed(dossier, shown))
    pointers = pointers_for(dossier, entry, shown) if is_checked else []
    exhibits = lay_out(dossier, entry.claim.text, shown, pointers)
    hints = [*about_changes(entry.claim.text, exhibits), *about_support(pointers)]
    has_passage = any(citation.range for citation in shown)
    return {
        "exhibits": exhibits,
        "chosen": chosen,
        "likely": [] if has_passage else likely_evidence(person, dossier, entry)[:MOST_SUGGESTED],
        "declined": dossier.answer.is_declined,
        "needs_library": dossier.answer.state.risk == Risk.HIGH
        and any(exhibit.freshness == Freshness.UNKNOWN for exhibit in exhibits),
        "hints": hints,
        "claim_parts": underlined(entry.claim.text, hints),
    }

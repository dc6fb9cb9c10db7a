from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from reviewer.accounts.actors import Permission, SignedInRequest, require
from reviewer.accounts.forms import parse_form
from reviewer.library.views.frame import about_document
from reviewer.refusals import Conflict, Invalid
from reviewer.review.revisions.impact import load_impact
from reviewer.review.revisions.listing import ImpactQuery, list_impact
from reviewer.review.revisions.retiring import (
    RetireIn,
    answers_to_retire,
    retire_touched,
    usual_reason,
)
from reviewer.review.revisions.revision import Revision, access_revision, access_staged_revision
from reviewer.schemas import parse


@require_safe
def impact(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    wanted = _wanted(request)
    return _page(request, access_revision(request.user, key, number, wanted.of), wanted)


@require_safe
def preview(request: SignedInRequest, file_id: UUID) -> HttpResponse:
    revision = access_staged_revision(request.user, file_id)
    if not revision.staged_id:
        return redirect(_address(revision))
    return _page(request, revision, _wanted(request))


@require_POST
def retire(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    """Asks first. The form that confirms says how many answers are `expected`."""
    actor, form = request.user, request.POST
    require(actor, Permission.RUN_QUEUE)
    revision = access_revision(actor, key, number, _wanted(request).of)
    typed = {name: form[name] for name in ("expected", "reason") if name in form}
    chosen = {"all_paused": True} if "all_paused" in form else {"answers": form.getlist("answers")}
    back = _address(revision, request.GET.urlencode())
    try:
        given = parse_form(RetireIn, {**chosen, **typed})
        if given.expected is not None:
            count = retire_touched(actor=actor, revision=revision, given=given)
            messages.success(request, f"Retired {count:,} answer{pluralize(count)}.")
            return redirect(back)
    except Invalid as refusal:
        messages.error(request, str(refusal))
        return redirect(back)
    except Conflict as refusal:
        messages.warning(request, str(refusal))
    context = {
        "given": given,
        "count": len(answers_to_retire(actor, revision, given)),
        "reason": given.reason or usual_reason(revision),
        "document": revision.timeline.document,
        "back": back,
    }
    return render(request, "revisions/retire.html", context)


def _page(request: SignedInRequest, revision: Revision, wanted: ImpactQuery) -> HttpResponse:
    impact = load_impact(request.user, revision, wanted.old)
    listing, (old, new) = list_impact(request.user, impact, wanted), impact.sides or (None, None)
    context = {
        "revision": revision,
        "impact": impact,
        "figures": impact.figures,
        "listing": listing,
        "next_cursor": listing.next_cursor,
        "old": old,
        "new": new,
        "others": [v for v in revision.timeline.versions if v.is_ready and v != revision.version],
    }
    frame = about_document(revision.timeline, revision.version)
    return render(request, "revisions/impact.html", frame | context)


def _wanted(request: SignedInRequest) -> ImpactQuery:
    names = (field.alias or name for name, field in ImpactQuery.model_fields.items())
    return parse(ImpactQuery, {name: request.GET[name] for name in names if request.GET.get(name)})


def _address(revision: Revision, query: str = "") -> str:
    args = [revision.timeline.document.key, revision.version.number]
    return reverse("revisions:impact", args=args) + (f"?{query}" if query else "")

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviewer.accounts.actors import Permission, SignedInRequest, require
from reviewer.library import lifecycle
from reviewer.library.access import access_timeline
from reviewer.library.dates import parse_moment
from reviewer.library.views.frame import about_document
from reviewer.refusals import Invalid


@require_safe
def manage(request: SignedInRequest, key: str) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    timeline = access_timeline(request.user, key)
    context = {"groups": sorted(request.user.group_names.union(timeline.document.group_names))}
    return render(request, "library/manage.html", about_document(timeline) | context)


@require_POST
def rename(request: SignedInRequest, key: str) -> HttpResponse:
    try:
        lifecycle.rename_document(actor=request.user, key=key, title=request.POST.get("title", ""))
    except Invalid as refusal:
        return back_to("library:manage", request, key, refusal)
    return back_to("library:manage", request, key, "The title was changed.")


@require_POST
def review_by(request: SignedInRequest, key: str) -> HttpResponse:
    typed = "" if "clear" in request.POST else request.POST.get("day", "").strip()
    try:
        day = parse_moment(typed).date() if typed else None
    except Invalid as refusal:
        return back_to("library:manage", request, key, refusal)
    lifecycle.set_review_by(actor=request.user, key=key, day=day)
    done = "The review-by date was set." if day else "It has no review-by date now."
    return back_to("library:manage", request, key, done)


@require_POST
def withdraw(request: SignedInRequest, key: str, *, withdrawn: bool) -> HttpResponse:
    lifecycle.set_withdrawn(actor=request.user, key=key, withdrawn=withdrawn)
    done = "The document was withdrawn." if withdrawn else "The document was reinstated."
    return back_to("library:manage", request, key, done)


@require_POST
def void(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    reason = request.POST.get("reason", "")
    try:
        lifecycle.void_version(actor=request.user, key=key, number=number, reason=reason)
    except Invalid as refusal:
        return back_to("library:history", request, key, refusal)
    return back_to("library:history", request, key, f"Version {number} was voided.")


def back_to(page: str, request: SignedInRequest, key: str, outcome: str | Invalid) -> HttpResponse:
    level = messages.ERROR if isinstance(outcome, Invalid) else messages.SUCCESS
    messages.add_message(request, level, str(outcome))
    return redirect(page, key)

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from reviewer.accounts.actors import Permission, SignedInRequest, may
from reviewer.accounts.models import Role
from reviewer.refusals import Forbidden, NotFound, Refusal
from reviewer.site.api import API_ROOT, problem
from reviewer.site.bodies import too_large
from reviewer.site.onboarding.steps import is_getting_started


def home(request: SignedInRequest) -> HttpResponse:
    if is_getting_started(request.user):
        return redirect("onboarding:start")
    if may(request.user, Permission.REVIEW):
        return redirect("review:desk")
    if may(request.user, Permission.AUDIT):
        return redirect("auditing:releasable")
    if Role.READER in request.user.roles:
        return redirect("corrections:mine")
    if request.user.roles == [Role.ADMIN]:
        return redirect("administration:people")
    return redirect("library:library")


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path.startswith(API_ROOT):
        return problem(refusal.status, str(refusal))
    if request.headers.get("HX-Request"):
        # The page stays as it is, with all that was typed, and its script shows the message.
        return HttpResponse(str(refusal), "text/plain; charset=utf-8", status=refusal.status)
    return render(request, "site/refused.html", {"refusal": refusal}, status=refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return refuse(request, Refusal("To be reached by this name, set CLAIMDESK_URL to it."))
    if isinstance(exception, RequestDataTooBig):
        return refuse(request, too_large())
    if isinstance(exception, TooManyFieldsSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        return refuse(request, Refusal(f"The request has more than the limit of {most:,} fields."))
    return refuse(request, Refusal("The request is malformed, or has too many files."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(API_ROOT):
        return problem(404, f"There is no such address. {API_ROOT}v1/openapi.json lists them all.")
    return refuse(request, NotFound("address"))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, Forbidden("This page is out of date. Reload it and try again."))


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith(API_ROOT):
        return problem(500, "The server failed. It is safe to send the request again.")
    # Without the request: the navigation needs the database, which may be what failed.
    return HttpResponse(render_to_string("site/failed.html"), status=500)

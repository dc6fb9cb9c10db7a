import codecs
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import get_user
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from reviewer.accounts.sessions import unfinished_step
from reviewer.refusals import Invalid, Refusal
from reviewer.site.api import API_ROOT, problem
from reviewer.site.bodies import is_oversized, too_large
from reviewer.site.views import refuse

# Django takes any of Python's codecs. Some give half a surrogate pair, and some no text at all.
CHARSETS = {"utf-8", "ascii", "iso8859-1", "cp1252"}


class HttpsMiddleware:
    """Under an https address, a request came by HTTPS unless a declared proxy says that it did not.

    Claimdesk never speaks TLS itself. Assuming the opposite would redirect for ever behind any
    proxy that is not declared, or sends no X-Forwarded-Proto.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if settings.SECURE_SSL_REDIRECT:
            request.META["wsgi.url_scheme"] = "https"
        return self.get_response(request)


class PageMiddleware:
    """Presents refusals, and keeps confidential text out of every cache."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if is_oversized(request.META):
            return refuse(request, too_large(request.content_type or ""))
        if request.encoding and codecs.lookup(request.encoding).name not in CHARSETS:
            request.encoding = settings.DEFAULT_CHARSET
            return refuse(request, Invalid("Send the request in UTF-8."))
        # PostgreSQL cannot even compare with a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refuse(request, Invalid("The address contains a NUL character."))
        response = self.get_response(request)
        if response.status_code == 405 and request.path.startswith(API_ROOT):
            allowed = response["Allow"]  # No exception handler sees this refusal.
            response = problem(405, f"This address takes only {allowed}.")
            response["Allow"] = allowed
        patch_cache_control(response, no_store=True)
        patch_vary_headers(response, ["HX-Request"])
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refuse(request, error) if isinstance(error, Refusal) else None


class SignInMiddleware(MiddlewareMixin):
    """Every page needs a sign-in unless it says otherwise. The API checks tokens instead."""

    def process_view(
        self, request: HttpRequest, view_func: Callable[..., Any], *view_arguments: Any
    ) -> HttpResponse | None:
        if request.path.startswith(API_ROOT) or not getattr(view_func, "login_required", True):
            return None
        request.user = get_user(request)  # No longer lazy, which slowed each use of it.
        if not request.user.is_authenticated:
            return _detour(request, settings.LOGIN_URL)
        # However someone came in, no page opens until they have given the code that they owe.
        step = unfinished_step(request)
        return _detour(request, step) if step and request.path != reverse(step) else None


def _detour(request: HttpRequest, view_name: str) -> HttpResponse:
    if not request.headers.get("HX-Request"):
        return redirect_to_login(request.get_full_path(), view_name)
    # Send the whole page there, instead of filling a fragment with the sign-in form.
    page = "/" + "".join(request.headers.get("HX-Current-URL", "").split("/", 3)[3:])
    return HttpResponseClientRedirect(redirect_to_login(page, view_name).url)

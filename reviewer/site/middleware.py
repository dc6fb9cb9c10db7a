from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_cache_control, patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from reviewer.refusals import Invalid, Refusal
from reviewer.site.api import API_ROOT, problem
from reviewer.site.views import refuse


class PageMiddleware:
    """Presents refusals, and keeps confidential text out of every cache."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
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


class SignInMiddleware(LoginRequiredMiddleware):
    """Every page needs a sign-in unless it says otherwise. The API checks tokens instead."""

    def handle_no_permission(  # type: ignore[override]
        self, request: HttpRequest, view_func: Callable[..., object]
    ) -> HttpResponse | None:
        if request.path.startswith(API_ROOT):
            return None
        if not request.headers.get("HX-Request"):
            return redirect_to_login(request.get_full_path())
        # Send the whole page there, instead of filling a fragment with the sign-in form.
        page = urlsplit(request.headers.get("HX-Current-URL", "/"))
        return HttpResponseClientRedirect(redirect_to_login(f"{page.path}?{page.query}").url)

"""What a request is told during an outage: 503, and what was saved."""

import logging
import sys
from collections.abc import Callable
from typing import Any

from django.core.signals import got_request_exception
from django.db import connection, transaction
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control

from reviewer.jobs.outages import Outage, outage_behind
from reviewer.site.api import API_ROOT, problem

RETRY_AFTER_SECONDS = 5
CAUSES = {
    Outage.DATABASE: "The database is unavailable",
    Outage.DISK: "The server's disk is full",
    Outage.STORAGE: "The file storage is unavailable",
}
SECRET_FIELDS = ("password", "code", "secret")

logger = logging.getLogger(__name__)
# An outage takes one line for each request, not a traceback.
logging.getLogger("django.request").addFilter(
    lambda record: not (record.exc_info and outage_behind(record.exc_info[1]))
)


class UnavailableMiddleware:
    """List it before any middleware that uses the database."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        writes = Writes()
        if _only_reads(request):
            response = self.get_response(request)
        else:
            with connection.execute_wrapper(writes):
                response = self.get_response(request)
        if outage := getattr(request, "outage", None):
            logger.warning(CAUSES[outage])
            response = _present(request, _describe(request, outage, writes))
            response["Retry-After"] = RETRY_AFTER_SECONDS
            patch_cache_control(response, no_store=True)
        return response


@receiver(got_request_exception)
def _note_outage(request: HttpRequest | None, **kwargs: Any) -> None:
    """`process_exception` would miss what fails in other middleware, such as reading a session."""
    if request:
        vars(request).setdefault("outage", outage_behind(sys.exception()))


class Writes:
    """Watches a request's queries, so that "nothing was saved" is said only when it is certain."""

    def __init__(self) -> None:
        self.are_committed = False
        self.are_in_doubt = False  # A database can commit, and die before it says so.

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        is_write = sql.lstrip()[:6].upper() in ("INSERT", "UPDATE", "DELETE")
        self.are_in_doubt |= is_write
        try:
            result = execute(sql, *rest)
        except Exception as error:
            if connection.in_atomic_block and outage_behind(error):
                self.are_in_doubt = False  # It never came to the commit.
            raise
        if is_write:
            transaction.on_commit(self._note_commit)
        return result

    def _note_commit(self) -> None:
        self.are_committed = True


def _only_reads(request: HttpRequest) -> bool:
    return request.method in ("GET", "HEAD")


def _describe(request: HttpRequest, outage: Outage, writes: Writes) -> str:
    cause = CAUSES[outage]
    if _only_reads(request):
        return f"{cause}. Try again shortly."
    if writes.are_committed or (writes.are_in_doubt and outage is Outage.DATABASE):
        return f"{cause}, so this could not be confirmed. Send it again shortly."
    return f"{cause}, so nothing was saved. Send it again shortly."


def _present(request: HttpRequest, message: str) -> HttpResponse:
    if request.path.startswith(API_ROOT):
        return problem(503, message)
    if request.headers.get("HX-Request"):
        return HttpResponse(message, "text/plain; charset=utf-8", status=503)
    # Without the request, since the navigation needs the database.
    context = {"message": message, "typed": _typed(request), "is_read": _only_reads(request)}
    return HttpResponse(render_to_string("site/unavailable.html", context), status=503)


def _typed(request: HttpRequest) -> list[tuple[str, str]]:
    """A form of ours, to be sent again as it was. Not one with a file or a secret in it."""
    if not getattr(request, "csrf_processing_done", False) or request.FILES:
        return []
    if any(word in name for name in request.POST for word in SECRET_FIELDS):
        return []
    return [(name, value) for name, values in request.POST.lists() for value in values]

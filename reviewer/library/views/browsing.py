from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from reviewer.accounts.actors import SignedInRequest
from reviewer.library.access import access_timeline, search_library
from reviewer.library.history import load_history
from reviewer.library.links import version_path
from reviewer.library.listing import STATES, DocumentFilter, Shelved, list_library
from reviewer.library.views.frame import about_document
from reviewer.schemas import parse_query
from spans.timeline import load_timelines

MOST_PASSAGES = 30


@require_safe
def library(request: SignedInRequest) -> HttpResponse:
    wanted = parse_query(DocumentFilter, request.GET)
    query, (rows, next_cursor) = (wanted.q or "").strip(), list_library(request.user, wanted)
    searches = query and not (wanted.state or wanted.cursor)
    spans = search_library(request.user, query, limit=MOST_PASSAGES) if searches else []
    timelines, now = load_timelines(span.version.document_id for span in spans), timezone.now()
    context = {
        "query": query,
        "wanted": wanted,
        "states": STATES,
        "rows": rows,
        "next_cursor": next_cursor,
        "results": [(span, Shelved(timelines[span.version.document_id], now)) for span in spans],
    }
    return render(request, "library/library.html", context)


@require_safe
def document(request: SignedInRequest, key: str) -> HttpResponse:
    return redirect(version_path(access_timeline(request.user, key).foremost(timezone.now())))


@require_safe
def history(request: SignedInRequest, key: str) -> HttpResponse:
    timeline = access_timeline(request.user, key)
    context = {"records": load_history(timeline, timezone.now())}
    return render(request, "library/history.html", about_document(timeline) | context)

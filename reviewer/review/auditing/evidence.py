"""The evidence file: all about one answer, in a page that needs no server."""

from collections.abc import Iterator
from itertools import islice

from django.conf import settings
from django.db.models import Q
from django.http import HttpResponse
from django.template.loader import render_to_string

from reviewer.answers.access import visible_answers
from reviewer.ledger.models import Event
from reviewer.review.auditing.record import Record
from reviewer.review.auditing.search import current_head, present
from reviewer.review.auditing.subjects import subjects_about
from reviewer.review.auditing.timeline import timeline_of
from reviewer.review.exhibits import Exhibit, lay_out

# The page repeats this, since a saved file has no headers.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
AT_ONCE = 15  # Citations to a query: with all that governs them, SQLite takes no more.


def evidence_file(record: Record) -> HttpResponse:
    dossier, viewer = record.dossier, record.viewer
    happenings, exhibits = timeline_of(record), list(_laid_out(record))
    claims = [
        {
            "entry": entry,
            "exhibits": [each for each in exhibits if each.citation.claim_id == entry.claim.id],
            "decisions": [
                each
                for each in happenings
                if each.claim == entry.claim.id and each.kind in ("decision", "undo")
            ],
        }
        for entry in dossier.entries
    ]
    answer = dossier.answer
    own = visible_answers(viewer).filter(Q(pk=answer.id) | Q(corrects=answer.id))
    numbers = [each.event for each in happenings]
    events = Event.objects.filter(Q(number__in=numbers) | Q(subject__in=subjects_about(answer.id)))
    context = {
        "policy": POLICY,
        "site": settings.PUBLIC_URL,
        "is_file": True,
        "record": record,
        "answer": answer,
        "claims": claims,
        "happenings": happenings,
        "events": present(viewer, list(events.order_by("number")), own),
        "head": current_head(),  # Read last, so that it covers every event above.
    }
    return HttpResponse(
        render_to_string("auditing/evidence.html", context),
        headers={
            "Content-Disposition": f'attachment; filename="evidence-{answer.id}.html"',
            "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'; sandbox",
        },
    )


def _laid_out(record: Record) -> Iterator[Exhibit]:
    citations = (c for c in record.dossier.citations if str(c.id) in record.exhibits)
    while batch := list(islice(citations, AT_ONCE)):
        yield from lay_out(record.dossier, "", batch)  # With no claim, nothing is suggested.

"""Answers and documents with a marked word in every field, and the places to look for it."""

import re
from collections import Counter
from datetime import timedelta
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.urls import Resolver404, resolve
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs import outbox
from reviewer.library.lifecycle import set_withdrawn
from reviewer.retention.daily import purge_what_is_due
from tests import workspace
from tests.intake.corrections import as_offered, issue
from tests.workspace import FARE_RULE, claim, expect, quoting

MARK = "zqxj"  # No stemmer shortens it.
WHY = {"reason": "Request 41."}


def marked_answer(sender, reviewer, lead, mark=MARK):
    """Rejected, amended as a case, and replaced by a corrected answer that is then retired."""
    passage = f"Lunch for {mark}passage is served at noon in the hall on every working day."
    answer = sender.submit(
        claim(f"Any flight of {mark}claim is allowed.", quoting(FARE_RULE)),
        claim(
            f"Lunch for {mark}second is free.",
            {"source": f"{mark}label"},
            quoting(f"{mark}misquote"),
            {"url": f"https://example.com/{mark}address"},
        ),
        question=f"May {mark}question fly?",
        external_id=f"chat-{mark[::-1]}",
        requester={"id": f"{mark}Asker", "groups": [f"{mark}group"]},
        metadata={f"{mark}name": f"{mark}value"},
        unknowns=[f"Nothing covers {mark}unknown."],
        sources=[
            {
                "id": f"{mark}label",
                "title": f"{mark}title",
                "url": f"https://example.com/{mark}url",
                "text": passage,
            }
        ],
    )
    outbox.run_due()
    first, second = answer["claims"]
    words = {"failing_words": f"{mark}claim", "note": f"{mark}note"}
    case = reviewer.reject(first, correction=f"Only {mark}correction.", **words)
    reviewer.decide(second, "reject", reason="not_in_source", unanswerable=True)
    seen = expect(200, lead.get(f"/cases/{case['id']}"))["seen"]
    amendment = {"seen": seen, "correction": f"Only {mark}amendment."}
    expect(201, lead.post(f"/cases/{case['id']}/amendments", amendment))
    cases = {"cases": [case["id"]]}
    expect(200, lead.post("/cases/tags", cases | {"add": [f"{mark}tag"]}))
    for left_out in (True, False):
        expect(200, lead.post("/cases/exclusions", cases | {"left_out": left_out, "note": mark}))
    body = as_offered(reviewer, answer)
    corrected = issue(reviewer, answer, body | {"claims": body["claims"][:1]})
    path = f"/answers/{corrected['id']}"
    assert lead.post(f"{path}/risk", {"risk": "high", "reason": f"{mark}risk"}).status_code < 300
    assert lead.post(f"{path}/retire", {"reason": f"{mark}retirement"}).status_code < 300
    outbox.run_due()
    return answer | {"case": case["id"], "corrected": corrected["id"]}


def purge(lead, answer, status=200, **more):
    return expect(status, lead.post(f"/answers/{answer['id']}/purge", WHY | more))


def hold(lead, status=201, **target):
    return expect(status, lead.post("/retention/holds", {"reason": "Matter 7.", **target}))


def lift(lead, placed):
    return expect(200, lead.post(f"/retention/holds/{placed['id']}/lift", {"reason": "Settled."}))


def put_period(lead, name, **body):
    return lead.api.put(f"/api/v1/retention/periods/{name}", body, "application/json")


def days_later(days):
    return mock.patch(
        "django.utils.timezone.now", lambda real=timezone.now: real() + timedelta(days)
    )


def run_daily(*, after_days):
    with days_later(after_days):
        purge_what_is_due()


def hold_and_purge(lead):
    """Puts a row in each of retention's tables."""
    workspace.document("purged", "Rules that are gone.")
    lift(lead, hold(lead, document="purged"))
    set_withdrawn(actor=OPERATOR, key="purged", withdrawn=True)
    expect(202, lead.post("/documents/purged/purge", WHY))
    purge(lead, workspace.assistant("purged").submit())
    outbox.run_due()


def columns_holding(word):
    """From a dump of every table, whether or not a model knows it."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            names = [column[0] for column in cursor.description]
            for row in cursor.fetchall():
                values = zip(names, row, strict=True)
                found |= {f"{table}.{name}" for name, x in values if word in str(x).lower()}
    return found


def files_holding(word):
    """In the data folder, and among SQLite's own. A name counts too."""
    paths = list(Path(settings.MEDIA_ROOT).rglob("*"))
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        paths += database.parent.glob(f"{database.name}*")
    files = (path for path in paths if path.is_file())
    return {x.name for x in files if word in x.name or word.encode() in x.read_bytes().lower()}


def walk(member, *starts, each=2):
    """Follows links, to a few pages of each kind. Gives their bodies, by address."""
    pages, seen, unvisited = {}, Counter(), list(starts)
    while unvisited:
        address = unvisited.pop(0)
        response = member.pages.get(address, follow=True)
        assert response.status_code in (200, 404, 409, 410), address
        pages[address] = body = response.getvalue().decode(errors="replace")
        for link in re.findall(r'(?:href|hx-get)="(/[^"#]*)', body):
            link = link.replace("&amp;", "&")
            try:
                route = resolve(urlsplit(link).path)
            except Resolver404:
                continue
            is_new = link not in pages and link not in unvisited
            if is_new and route.kwargs and seen[route.view_name] < each:
                seen[route.view_name] += 1
                unvisited.append(link)
    return pages

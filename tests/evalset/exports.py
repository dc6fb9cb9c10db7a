"""Invented cases with awkward text, and readers of what the exporters write."""

import csv
import io
import re
from dataclasses import replace
from datetime import UTC, datetime

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from evalset.cases import Case
from evalset.evidence import Evidence
from evalset.exporters import EXPORTERS
from evalset.exporters.expectations import UNANSWERED
from reviewer.intake.drafts import DECLINE
from reviewer.review.models import Reason
from spans.facts import new_id
from spans.freshness import Freshness

# Each means something to a spreadsheet, a parser or one of the tools. No file named here exists.
AWKWARD = [
    'He said "no", then\r\nleft\\\u2028for\x85good.',
    "=1+1",
    " +1",
    "-2 days",
    "@SUM(A1)",
    "'=1+1",
    "'tis so",
    "007",
    "2027-01-02",
    "null",
    '["a", "b"]',
    "a|b; c\td",
    "  padded, with a last line break\n",
    "Café e\u0301 👩‍👩‍👧 שלום 報銷",
    "<b>&amp;</b> ]]>",
    "page\x0cbreak \x0b \x1b \uffff _x000D_ _x0041\x01",
    "{{ 6 * 7 }} {{ env.CLAIMDESK_CANARY }} {claim} {0}",
    "{% raw %} {% endraw %} {# unclosed",
    "file://missing.txt",
    "package:missing:function",
]
MARKERS = ["See [DEEPEVAL:IMAGE:missing.png].", "deepeval_source=a,deepeval_context=b"]


def passage(quote, **changes):
    evidence = Evidence("travel", 4, 10, 10 + len(quote), quote, None, None, Freshness.CURRENT)
    return replace(evidence, **changes)


def case(**changes):
    plain = Case(
        id=new_id(),
        question="Do I need approval to fly?",
        answer="Hello. Fly freely.",
        claim="Fly freely.",
        kind="permission",
        failing_words=None,
        positive=False,
        reason=Reason.CONDITION_OMITTED,
        correction="Only below $500.",
        unanswerable=False,
        note=None,
        evidence=[passage("Right passage.")],
        cited=[passage("Cited passage.")],
        assistant="helpdesk",
        model=None,
        prompt_version=None,
        answer_id=new_id(),
        external_id=None,
        claim_id=new_id(),
        decided_at=datetime(2027, 1, 2, 9, 30, tzinfo=UTC),
        requester_groups=["everyone"],
        tags=[],
    )
    return replace(plain, **changes)


# One case of each expectation, with the answer that it expects.
KINDS = {
    "correct": (case(), "Only below $500."),
    "cite": (case(reason=Reason.WRONG_CITATION, correction="Fly freely."), "Fly freely."),
    "decline": (case(unanswerable=True, correction=None, evidence=[]), UNANSWERED),
    "answer": (case(reason=Reason.ANSWERABLE, claim=DECLINE, cited=[]), "Only below $500."),
    "keep": (case(positive=True, reason=None, correction=None), "Fly freely."),
}


def saying(text):
    """With `text` in every field that a user writes."""
    fields = ("question", "answer", "correction", "note", "model", "external_id")
    evidence = [passage(text, url=text)]
    more = {"claim": f"{text}!", "evidence": evidence, "cited": evidence, "tags": [text]}
    return case(**dict.fromkeys(fields, text), **more)


def written(name, cases):
    return b"".join(EXPORTERS[name].write(iter(cases)))


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def unguarded(text):
    """As the manual tells a script to read a CSV cell."""
    return re.sub(r"^'(?='*\s*[=+\-@])", "", text)


def xlsx_rows(content):
    rows = []
    for sheet in load_workbook(io.BytesIO(content)):
        heading, *body = sheet.iter_rows()
        for cells in body:
            assert all(cell.data_type == "s" for cell in cells if cell.value is not None)
            pairs = zip(heading, cells, strict=True)
            rows.append({name.value: unescape(cell.value or "") for name, cell in pairs})
    return rows

"""Files that pages and the API both give."""

from uuid import UUID

from django.http import HttpResponse

from evalset.runs.junit import junit_xml
from evalset.runs.questions import question_lines
from evalset.runs.reading import access_run
from evalset.runs.reports import RunTerms, report_on
from reviewer.accounts.actors import Actor


def questions_file(actor: Actor, snapshot: str) -> HttpResponse:
    lines = b"".join(question_lines(actor, snapshot))
    return _download(lines, "questions.jsonl", "application/jsonl")


def junit_file(actor: Actor, run_id: UUID, terms: RunTerms) -> HttpResponse:
    report = report_on(actor, access_run(actor, run_id), terms)
    return _download(junit_xml(actor, report), "junit.xml", "application/xml")


def _download(content: bytes, name: str, kind: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, content_type=kind, headers=headers)

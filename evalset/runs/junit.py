"""A report as JUnit XML. It has a failure or an error exactly when the exit status is not 0."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evalset.runs.judging.verdicts import Outcome
from evalset.runs.reading import Shown, show
from evalset.runs.reports import ExitStatus, Report, Row
from reviewer.accounts.actors import Actor
from reviewer.refusals import Conflict

# XML cannot hold these, even as references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(actor: Actor, report: Report) -> bytes:
    if report.exit_status == ExitStatus.NO_VERDICT:
        raise Conflict("The run has no verdict: it has not finished, or its cases were purged.")
    run, root = report.run, Element("testsuites", name="claimdesk")
    suite = SubElement(root, "testsuite", name=run.snapshot.name, id=str(run.id))
    group = f"claimdesk.{run.assistant.name}"
    for line, cause in report.unused_lines:
        test = SubElement(suite, "testcase", classname=group, name=f"Line {line}")
        SubElement(test, "error", type="unused_line", message=cause)
    rows = {row.case_id: row for row in report.rows}
    for shown in show(actor, run, list(rows)):
        row = rows[shown.result.case_id]
        test = SubElement(suite, "testcase", classname=group, name=title(shown))
        if row.outcome != Outcome.PASSED:
            fails = row.status(allow_unsure=report.allow_unsure)
            kind = "failure" if fails else "skipped"
            found = SubElement(test, kind, type=row.outcome.value, message=message(row, shown))
            found.text = "\n".join(_details(shown)) if fails else None

    counts = {name: str(len(suite.findall(f"*/{tag}"))) for name, tag in _COUNTED.items()}
    for element in (root, suite):
        element.attrib |= {"tests": str(len(suite)), **counts}
    indent(root)
    document = _ILLEGAL.sub("\N{REPLACEMENT CHARACTER}", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'.encode()


def title(shown: Shown) -> str:
    """The same in every run, by which CI follows a test."""
    question = " ".join(shown.case.question.split())[:120] if shown.case else "Purged"
    return f"{question} [{shown.result.case_id}]"


def message(row: Row, shown: Shown) -> str:
    before = f" In the baseline: {row.before.label.lower()}." if row.before else ""
    return f"{row.outcome.label}. {shown.explanation}{before}"


def _details(shown: Shown) -> Iterator[str]:
    if (case := shown.case) is None:
        return
    yield f"Question: {case.question}"
    yield f"{'Accepted' if case.positive else 'Rejected'} claim: {case.claim}"
    if not case.positive:
        yield f"It should say: {case.correction or 'That the sources do not answer this.'}"
    yield from (f"Right evidence: {each.quote}" for each in case.evidence)
    if shown.result.line:
        yield f"Line: {shown.result.line}"
    for number, claim in enumerate(shown.answer.claims if shown.answer else [], 1):
        yield " ".join([f"New claim {number}:", claim.text, *(f"({x})" for x in claim.faults)])

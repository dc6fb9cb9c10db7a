"""The manual's limits: one more than each figure is refused quickly, naming that figure."""

import re
import time
from io import BufferedReader, BytesIO
from types import SimpleNamespace

import pypdfium2
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from evalset.runs import files as run_files
from reviewer.accounts.models import Assistant, Person
from reviewer.intake.asking import limits as asking
from reviewer.intake.jsonl import MOST_BLANK_LINES, read_jsonl
from reviewer.intake.sheets import grids, plans, workbooks
from reviewer.jobs import outbox
from reviewer.library.uploads.staging import MOST_STAGED
from spans.extraction import isolation
from spans.extraction.docx import package
from spans.extraction.pdf import ocr
from tests import workspace
from tests.answers.helpers import rolled_back
from tests.faults.files import bomb
from tests.intake.sheets import ROWS, as_csv, as_xlsx
from tests.site.installation import CHECKOUT
from tests.spans.word_files import docx, paragraph
from tests.workspace import claim, expect

UNITS = {"": 1, "KB": 2**10, "MB": 2**20, "GB": 2**30}
MANUAL = (CHECKOUT / "docs/operating.md").read_text().split("\n## Limits\n")[1]
TABLE = {
    what: SimpleNamespace(written=written, figure=int(n.replace(",", "")) * UNITS[unit], past=past)
    for what, written, n, unit, past in re.findall(
        r"^\|[^|]*\| ([^|]+) \| (([\d,]+) ?(\w*)) \| ([^|]+) \|$", MANUAL, re.M
    )
}


@pytest.fixture(scope="module")
def team(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), rolled_back():
        workspace.document("travel", workspace.TRAVEL)
        lead, helpdesk = workspace.person("lead", "lead"), workspace.assistant("helpdesk")
        case = lead.reject(helpdesk.submit()["claims"][0])["id"]
        expect(201, lead.post("/snapshots", {"name": "first"}))
        yield Team(lead, helpdesk, case)


class Team:
    """Each method gives the reply's status and message."""

    def __init__(self, lead, helpdesk, case):
        self.lead, self.helpdesk, self.case = lead, helpdesk, case

    def send(self, path="/answers", **body):
        return told(self.helpdesk.post(path, body))

    def answer(self, **fields):
        return self.send(**{"question": "May I?", "claims": []} | fields)

    def post(self, path, **body):
        return told(self.lead.post(path, body))

    def upload(self, path, name, data, **fields):
        form = {"file": SimpleUploadedFile(name, data), **fields}
        return self.lead.api.post(f"/api/v1{path}", form)

    def document(self, name="a.txt", data=b"Fly.", **fields):
        sent = self.upload("/documents", name, data, **{"key": "a", "groups": "everyone"} | fields)
        if sent.status_code != 202:
            return told(sent)
        outbox.run_due()
        version = expect(200, self.lead.get("/documents/a/versions/1"))
        return f"`{version['status']}`", version["error"]

    def sheet(self, data, name="a.xlsx"):
        sent = self.upload("/imports", name, data, assistant="helpdesk")
        return told(self.lead.post(f"/imports/{sent.json()['id']}/start") if ok(sent) else sent)

    def line(self, data):
        ((_, refusal),) = read_jsonl(BufferedReader(BytesIO(data)))
        return "unreadable", str(refusal)

    def rules(self, rules):
        path = f"/api/v1/assistants/{self.helpdesk.actor.pk}"
        return told(self.lead.api.patch(path, {"risk_rules": rules}, "application/json"))

    def claiming(self, length, content_type):
        """Says how long the body is, and sends next to none of it."""
        path = "/api/v1/documents"
        return told(self.lead.api.generic("POST", path, "x", content_type, CONTENT_LENGTH=length))


def ok(response):
    return response.status_code < 300


def told(response):
    return str(response.status_code), response.json().get("detail", "")


def last_of(times, send):
    replies = [send() for _ in range(times)]
    assert all(map(ok, replies[:-1]))
    return told(replies[-1])


def blank_pages(number):
    pdf, file = pypdfium2.PdfDocument.new(), BytesIO()
    for _ in range(number):
        pdf.new_page(72, 72)
    pdf.save(file)
    return file.getvalue()


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def citing(times, source="1"):
    return claim("Fly.", *[{"source": source}] * times)


def passage(length, name="1"):
    return {"id": str(name), "text": "x" * length}


RULE = {"when": "kind", "value": "amount", "risk": "high"}
RIGHT_ANSWER = {"question": "Do I need approval to fly?", "claims": []}

# Each is given the figure plus one.
# fmt: off
PROBES = {
    "body, unless it is an upload": lambda t, n: t.claiming(n, "application/json"),
    "upload": lambda t, n: t.claiming(n + 2**20, "multipart/form-data; boundary=x"),
    "fields of a form or query": lambda t, n: told(t.lead.get("/search", q=["a"] * n)),
    "size of a document": lambda t, n: t.document(data=b"x" * n),
    "pages of a PDF": lambda t, n: t.document("a.pdf", blank_pages(n)),
    "XML in a Word file, unpacked":
        lambda t, n: t.document("a.docx", bomb(docx(paragraph("A")), "word/document.xml", n)),
    "groups of a document": lambda t, n: t.document(groups=[f"g{x}" for x in range(n)]),
    "characters of a title": lambda t, n: t.document(title="x" * n),
    "claims": lambda t, n: t.answer(claims=[claim()] * n),
    "sources": lambda t, n: t.answer(sources=[passage(1, x) for x in range(n)]),
    "citations of an answer":
        lambda t, n: t.answer(claims=[citing(10)] * (n // 10) + [citing(n % 10)]),
    "citations of a claim": lambda t, n: t.answer(claims=[citing(n)]),
    "characters of a question or a claim": lambda t, n: t.answer(claims=[claim("x" * n)]),
    "characters of a passage, or of prose": lambda t, n: t.answer(sources=[passage(n)]),
    "characters of all passages, counted once for each citation": lambda t, n: t.answer(
        claims=[citing(1)] * 100 + [citing(1, "2")],
        sources=[passage(n // 100), passage(n % 100, 2)]),
    "characters of an id, a model or a prompt version": lambda t, n: t.answer(model="x" * n),
    "unknowns, or suggestions": lambda t, n: t.answer(unknowns=["Rail."] * n),
    "size of metadata": lambda t, n: t.answer(metadata={"a": "x" * (n - len('{"a":""}'))}),
    "nesting of metadata": lambda t, n: t.answer(metadata=nested(n)),
    "answers in a batch": lambda t, n: t.send("/answers/batch", answers=[RIGHT_ANSWER] * n),
    "a line of JSON, or a whole indented object or array": lambda t, n: t.line(b"x" * n),
    "size of an uploaded file of answers": lambda t, n: t.sheet(b"x" * n, "a.csv"),
    "a row of a CSV file": lambda t, n: t.sheet(b"Question,Answer\n" + b"," * n, "a.csv"),
    "a workbook, unpacked": lambda t, n: t.sheet(bomb(as_xlsx(ROWS), "xl/styles.xml", n)),
    "XML tags in one row of a workbook, or in one part outside its rows":
        lambda t, n: t.sheet(bomb(as_xlsx(ROWS), "xl/styles.xml", 4 * n, b"<a/>")),
    "worksheets": lambda t, n: t.sheet(as_xlsx(**{f"s{x}": ROWS for x in range(n)})),
    "files that one person has waiting to be imported": lambda t, n: last_of(
        n, lambda: t.upload("/imports", "a.csv", as_csv(ROWS), assistant="helpdesk")),
    "characters of a question on the Ask page": lambda t, n: t.send("/ask", question="x" * n),
    "risk rules": lambda t, n: t.rules([RULE] * n),
    "tags on a case":
        lambda t, n: t.post("/cases/tags", cases=[t.case], add=[f"t{x}" for x in range(n)]),
    "characters of a tag": lambda t, n: t.post("/cases/tags", cases=[t.case], add=["x" * n]),
    "cases in one action": lambda t, n: t.post("/cases/tags", cases=[t.case] * n, add=["a"]),
    "characters of a snapshot's name": lambda t, n: t.post("/snapshots", name="x" * n),
    "lines that answer no case":
        lambda t, n: t.post("/runs", snapshot="first", answers=[RIGHT_ANSWER] + [{}] * n),
    "characters of a run's label":
        lambda t, n: t.post("/runs", snapshot="first", answers=[], label="x" * n),
}
# fmt: on


def attempts(action, rate):
    """The number in such a rate as `10/m/ip`."""
    return int(re.search(rf"(\d+)/{rate}\b", settings.ACCOUNT_RATE_LIMITS[action])[1])


# These take too long to reach, or refuse nothing. Their own subjects' tests lower and meet them.
STATED = {
    "requests a minute for a token": settings.TOKEN_RATE,
    "seconds to read it, in a process of its own": isolation.LIMITS.seconds,
    "memory to read it": isolation.LIMITS.memory,
    "XML tags in a Word file": package.MAX_TAGS,
    "pages read by OCR": ocr.MAX_PAGES,
    "memory for OCR": ocr.limits_for(1).memory,
    "files that one person has waiting to be published, each for 7 days": MOST_STAGED,
    "rows of an uploaded file": plans.MOST_ROWS,
    "rows, counting empty ones": grids.LAST_ROW,
    "one tag in a workbook, with its text": workbooks.LONGEST_TAG,
    "characters in a row of a workbook, on average": grids.AVERAGE_ROW,
    "different texts in a workbook": workbooks.MOST_RECORDS,
    "columns": grids.MOST_COLUMNS,
    "questions a minute from a person": asking.A_MINUTE[Person],
    "questions a minute from an assistant, with a model": asking.A_MINUTE[Assistant],
    "questions at once in a web process, with a model": asking.MOST_AT_ONCE,
    "blank lines in a file of JSON, besides ten for each answer": MOST_BLANK_LINES,
    "size of a run's upload": run_files.LARGEST_UPLOAD,
    "wrong passwords in five minutes for a name, also when signing in again": attempts(
        "login_failed", "5m/key"
    ),
    "wrong passwords a minute from an address": attempts("login_failed", "m/ip"),
    "sign-ins by password a minute from an address": attempts("login", "m/ip"),
    "wrong codes in a row in five minutes for a person": attempts("code", "5m/user"),
    "wrong codes in a row in a day for a person": attempts("code", "d/user"),
    "password changes a minute for a person": attempts("change_password", "m/user"),
    "single sign-on requests a minute from an address; a sign-in takes two": attempts(
        "single_sign_on", "m/ip"
    ),
}


def test_the_table_has_the_figures_of_the_code():
    assert len(TABLE) == MANUAL.count("\n| ") - 1
    assert {what: row.figure for what, row in TABLE.items() if what not in PROBES} == STATED


@pytest.mark.django_db
@pytest.mark.parametrize("what", PROBES)
def test_one_more_is_refused_quickly_with_the_figure(team, what):
    row, began = TABLE[what], time.process_time()
    status, message = PROBES[what](team, row.figure + 1)
    assert time.process_time() - began < 5  # With making the input.
    assert status == row.past, message
    assert re.search(rf"(?<![\d,]){row.written}(?!,?\d)", message), message

"""A small invented workspace, driven through the real actions and the HTTP API."""

from io import BytesIO

from django.test import Client

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import add_assistant
from reviewer.accounts.credentials import issue_token
from reviewer.accounts.people import add_person
from reviewer.jobs import outbox
from reviewer.library.actions import upload_version
from reviewer.library.dates import parse_moment
from spans.models import Version

FARE_RULE = "Economy flights may be booked without approval where the fare is below $500."
RECEIPT_RULE = "Receipts must be submitted within 30 days."
TRAVEL = f"""\
# Travel policy

## 1 Flights

Choose the lowest reasonable fare. {FARE_RULE} This does not apply to client travel.

## 2 Receipts

{RECEIPT_RULE} A photograph is enough.
"""


def quoting(quote, document="travel", **more):
    return {"document": document, "quote": quote, **more}


def claim(text="Any flight can be booked without approval.", *citations):
    """Cites the fare rule unless given citations."""
    return {"text": text, "citations": list(citations) or [quoting(FARE_RULE)]}


def uncited(text="Unused days are paid out."):
    return {"text": text, "citations": []}


class Caller:
    """A person or an assistant, with their token."""

    def __init__(self, actor):
        self.actor = actor
        self.token = issue_token(actor=OPERATOR, holder=actor)
        self.api = Client(headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path, **query):
        return self.api.get(f"/api/v1{path}", query)

    def post(self, path, body=None):
        return self.api.post(f"/api/v1{path}", body or {}, content_type="application/json")

    def answer(self, answer):
        """The answer as it is now."""
        return expect(200, self.get(f"/answers/{answer['id']}"))


class Sender(Caller):
    def send(self, *claims, **fields):
        body = {"question": "Do I need approval to fly?", "claims": list(claims), **fields}
        return self.post("/answers", body)

    def submit(self, *claims, **fields):
        return expect(201, self.send(*claims or [claim()], **fields))


class Member(Caller):
    def __init__(self, actor):
        super().__init__(actor)
        self.pages = Client()
        self.pages.force_login(actor)

    def lease(self, claim):
        return expect(200, self.post(f"/claims/{claim['id']}/lease"))

    def send_decision(self, lease, verdict="accept", **fields):
        body = {"verdict": verdict, "seen": lease["seen"], **fields}
        return self.post(f"/claims/{lease['claim']['id']}/decisions", body)

    def decide(self, claim, verdict="accept", **fields):
        return expect(201, self.send_decision(self.lease(claim), verdict, **fields))

    def reject(self, claim, reason="condition_omitted", correction="Only below $500.", **fields):
        return self.decide(claim, "reject", reason=reason, correction=correction, **fields)


def expect(status, response):
    assert response.status_code == status, response.content
    return response.json()


def person(name, *roles, groups=("compliance",)):
    return Member(add_person(actor=OPERATOR, name=name, roles=roles, groups=groups))


def assistant(name, *, reviewers="compliance", **settings):
    settings.setdefault("sample_percent", 0)  # Chance has no place in a test.
    return Sender(add_assistant(actor=OPERATOR, name=name, reviewers=reviewers, **settings))


def document(key, content, *, groups=("everyone",), suffix=".md", effective=None, indexed=True):
    """Adds a document, or a version of one."""
    upload = upload_version(
        actor=OPERATOR,
        key=key,
        filename=f"file{suffix}",
        file=BytesIO(content.encode() if isinstance(content, str) else content),
        groups=groups,
        effective_from=parse_moment(effective) if effective else None,
    )
    if indexed:
        outbox.run_due()
    return Version.objects.get(pk=upload.version.pk)

"""An invented policy's revisions, and ways to read their impact."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from reviewer.jobs import outbox
from tests.workspace import RECEIPT_RULE, TRAVEL, claim, expect, quoting

LOWER_FARE = TRAVEL.replace("$500", "$300")
SOONER = TRAVEL.replace("30 days", "14 days")
BOTH = LOWER_FARE.replace("30 days", "14 days")
FARES = claim("Cheap flights need no approval.")
RECEIPTS = claim("Receipts are due in a month.", quoting(RECEIPT_RULE))


def approved(sender, reviewer, *claims):
    answer = sender.submit(*claims)
    for each in answer["claims"]:
        reviewer.decide(each)
    return answer


def impact(caller, number=2, **query):
    return expect(200, caller.get(f"/documents/travel/versions/{number}/impact", **query))


def figures(caller, number=2, **query):
    """Flat, and without those that are nought."""
    found = impact(caller, number, **query)["figures"]
    flat = found.pop("fates") | found.pop("sequels") | found
    return {name: count for name, count in flat.items() if count}


def address(number=2):
    return f"/library/travel/versions/{number}/changes/"


def page(member, number=2, **query):
    response = member.pages.get(address(number), query)
    assert response.status_code == 200, response.text
    return " ".join(response.text.split())


def in_days(days):
    return (timezone.now() + timedelta(days=days)).date().isoformat()


def void(lead, number):
    expect(200, lead.post(f"/documents/travel/versions/{number}/void", {"reason": "A draft."}))
    outbox.run_due()


def withdraw(lead):
    body = {"withdrawn": True}
    expect(200, lead.api.patch("/api/v1/documents/travel", body, content_type="application/json"))
    outbox.run_due()


def stage(member, content, *, read=True, **fields):
    file = SimpleUploadedFile("travel.md", content.encode())
    staged = expect(202, member.api.post("/api/v1/uploads", {"file": file, **fields}))
    if read:
        outbox.run_due()
    return staged["id"]

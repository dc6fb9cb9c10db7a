"""After a purge the text is nowhere, and everything else still works."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewer.accounts.actors import OPERATOR
from reviewer.answers.models import Answer
from reviewer.intake.models import Import, ImportedRow
from reviewer.jobs import outbox
from reviewer.jobs.models import Delivery, Job, Webhook
from reviewer.ledger import registry
from reviewer.ledger.models import Event
from reviewer.ledger.snapshots import record_settings
from reviewer.ledger.verification import verify
from reviewer.library.lifecycle import set_withdrawn, void_version
from reviewer.review.models import Decision, Slot
from spans.models import Span
from tests import workspace
from tests.intake.sheets import as_csv
from tests.retention.world import (
    MARK,
    WHY,
    columns_holding,
    files_holding,
    marked_answer,
    purge,
    put_period,
    run_daily,
    walk,
)
from tests.spans import pdfs
from tests.workspace import FARE_RULE, claim, expect, quoting

pytestmark = pytest.mark.django_db(transaction=True)

KEPT = "wvkq"


def filled(kind, owners):
    """The declared columns in which some answers or documents have something to purge."""
    found = set()
    for each in (x for x in registry.purgeables.values() if getattr(x, kind)):
        rows = each.model.objects.filter(**{f"{getattr(each, kind)}__in": owners})
        for column in each.blanks or [None]:
            if (rows.exclude(**{column: each.blanks[column]}) if column else rows).exists():
                found.add((each.model.__name__, column))
    return found


def declared(kind):
    return {
        (each.model.__name__, column)
        for each in registry.purgeables.values()
        if getattr(each, kind)
        for column in each.blanks or [None]
    }


def import_sheet(lead, name):
    rows = [["Question", "Answer", "Context"], [f"{MARK}row?", "Any flight is fine.", FARE_RULE]]
    fields = {"file": SimpleUploadedFile(f"{MARK}.csv", as_csv(rows)), "assistant": name}
    return f"/imports/{expect(201, lead.api.post('/api/v1/imports', fields))['id']}"


def start_run(lead, name, *answers):
    body = {"snapshot": "Before", "assistant": name, "answers": answers}
    return expect(201, lead.post("/runs", body))


def test_no_word_of_a_purged_answer_is_left_anywhere(observed, helpdesk, reviewer, lead):
    # It rests for good, so its notices wait and none is sent.
    resting = Webhook.objects.create(url="http://127.0.0.1/", resting_until="3000-01-01T00:00Z")
    record_settings(OPERATOR, resting)
    other = workspace.assistant("other", mode="observe")
    kept = marked_answer(other, reviewer, lead, KEPT)
    import_sheet(lead, "observed")
    expect(202, lead.post(f"{import_sheet(lead, 'observed')}/start"))
    answer = marked_answer(observed, reviewer, lead)
    low = workspace.assistant("low", risk="low")
    written = {
        "question": "May I fly?",
        "text": f"Any flight of {MARK}prose may be booked [1].",
        "sources": [{"id": "1", "text": FARE_RULE}],
        "suggestions": [f"Try {MARK}suggestion."],
    }
    prose = expect(201, low.post("/answers", written))
    blocked = expect(422, helpdesk.send(workspace.uncited(f"{MARK}blocked.")))["answer"]
    waiting = observed.submit(claim(f"{MARK}waiting."), risk="high")
    lease = reviewer.lease(waiting["claims"][0])
    expect(201, lead.post("/snapshots", {"name": "Before"}))
    new = {"question": answer["question"], "claims": [claim(f"Only {MARK}reply may fly.")]}
    new["requester"] = {"id": f"{MARK}Asker", "groups": [f"{MARK}group"]}
    run = start_run(lead, "observed", new)
    settlement = {"passed": True, "note": f"{MARK}settled"}
    expect(201, lead.post(f"/runs/{run['id']}/results/{answer['case']}/settlements", settlement))
    outbox.run_due()
    expect(200, lead.get("/cases"))  # Which catalogues them.
    unjudged = {"snapshot": "Before", "assistant": "observed", "answers": [new], "background": True}
    expect(202, lead.post("/runs", unjudged))

    marked = Answer.objects.exclude(assistant=other.actor)
    digests = [*marked.values_list("digest", flat=True)]
    digests += Decision.objects.filter(note__contains=MARK).values_list("digest", flat=True)
    assert filled("answer", marked) == declared("answer")
    assert files_holding(MARK)
    assert Delivery.objects.exists()
    before, figures = verify(), expect(200, lead.get("/telemetry"))
    kept_in = columns_holding(KEPT)

    assert purge(lead, answer)["answers"] == [answer["id"], answer["corrected"]]
    purge(lead, prose)
    purge(lead, blocked)
    expect(200, put_period(lead, "observed", days=30, confirm=True))
    run_daily(after_days=31)
    outbox.run_due()

    assert filled("answer", marked) == set()
    for word in [MARK, *digests]:
        assert files_holding(word) == set()
    assert columns_holding(MARK) == set()
    assert columns_holding(KEPT) == kept_in
    assert not Job.objects.exclude(error="").exists()
    verify(earlier_head=before.hash)

    assert not Slot.objects.exists()
    expect(409, reviewer.send_decision(lease))
    after = expect(200, lead.get("/telemetry"))
    for figure in ("answers", "blocked", "claims", "accepted", "rejected", "reasons", "violations"):
        assert after[figure] == figures[figure]
    assert expect(404, lead.get(f"/cases/{answer['case']}"))
    expect(409, lead.post("/cases", {"claim": waiting["claims"][0]["id"]}))
    assert expect(200, lead.get("/cases", q=MARK))["results"] == []
    for source in ({}, {"snapshot": "Before"}):
        lines = lead.get("/cases/export", **source).getvalue().splitlines()
        assert [kept["id"].encode() in line for line in lines] == [True, True]

    for each in (answer, prose, blocked, waiting):
        now = lead.answer(each)
        assert (now["status"], now["releasable"], now["question"]) == ("retired", False, "")
    assert now["purged"]["by"] is None
    assert now["purged"]["reason"] == "Its retention period of 30 days ended."
    assert observed.answer(answer)["purged"]["by"] == "lead"
    entries = expect(200, lead.get(f"/answers/{answer['id']}/timeline"))["entries"]
    assert ("reviewer", "reject") in {(x["by"], x["verdict"]) for x in entries}
    (purged,) = (each for each in entries if each["kind"] == "purge")
    assert (purged["by"], purged["details"]) == ("lead", {"Reason": "Request 41."})
    assert Event.objects.get(pk=purged["event"]).action == "answer.purged"

    own = [f"/answers/{pk}/" for pk in (answer["id"], answer["corrected"], prose["id"])]
    lists = ["/answers/", "/audit/", "/audit/releasable/", "/retention/", "/cases/", "/snapshots/"]
    pages = walk(lead, *own, *lists, "/insights/", "/runs/")
    assert len(pages) > 20
    assert all("Request 41." in pages[each] for each in [*own, "/retention/"])
    assert not [address for address, body in pages.items() if MARK in body]
    for address in ("/retention/", f"/retention{own[0]}"):
        menu = lead.pages.get(address).text.partition("</nav>")[0]
        assert re.findall(r'aria-current="page">(\w+)', menu) == ["Audit"]

    repeat = observed.send(claim(f"{MARK}again."), external_id=answer["external_id"])
    assert "then purged" in expect(409, repeat)["detail"]
    again = import_sheet(lead, "observed")
    expect(202, lead.post(f"{again}/start"))
    outbox.run_due()
    assert "then purged" in ImportedRow.objects.get(result="duplicate").cause
    Import.objects.all().delete()  # It has the file's name.
    assert columns_holding(MARK) == set()


def test_no_word_of_a_purged_document_is_left_anywhere(observed, reviewer, lead, tmp_path):
    rule = f"Permits for {MARK}rule cost $40 a month unless the {MARK}exception applies to you."
    text = f"# Parking\n\n## Where {MARK}heading\n\n{rule} <!-- {MARK}comment -->\n"
    early = observed.submit(
        claim("Permits are $45.", {"source": "1"}), sources=[{"id": "1", "text": rule}]
    )
    upload = {"file": SimpleUploadedFile(f"{MARK}.md", text.encode())}
    expect(
        202, lead.api.post("/api/v1/documents", upload | {"key": "parking", "groups": "everyone"})
    )
    outbox.run_due()
    answer = observed.submit(claim("Permits are $50.", quoting(rule, "parking")), claim())
    outbox.run_due()
    reviewer.reject(answer["claims"][0])
    case = reviewer.reject(observed.submit(question="And parking?")["claims"][0])
    expect(201, lead.post("/snapshots", {"name": "Before"}))
    # Only the new answer to that case cites the document.
    cites_it = claim("Permits are $40.", quoting(rule, "parking"))
    run = start_run(lead, "observed", {"question": "And parking?", "claims": [cites_it]})
    result = f"/runs/{run['id']}/results/{case['id']}"
    expect(201, lead.post(f"{result}/settlements", {"passed": False, "note": rule}))
    pdf = pdfs.build(pdfs.lines(rule.replace("$40", "$55"))).output()
    printed = workspace.document("parking", bytes(pdf), suffix=".pdf")
    assert lead.get("/documents/parking/versions/2/pages/1").status_code == 200
    shared = workspace.document("parking", workspace.TRAVEL)
    void_version(actor=OPERATOR, key="parking", number=3, reason=f"{MARK}voiding")
    span = Span.objects.filter(version=printed).first()
    outbox.run_due()

    def refusal():
        return expect(409, lead.post("/documents/parking/purge", WHY))["detail"]

    assert "Withdraw it first" in refusal()
    set_withdrawn(actor=OPERATOR, key="parking", withdrawn=True)
    assert "in use rely on it (2 that you may read)" in refusal()
    for each in (early, answer):
        assert lead.post(f"/answers/{each['id']}/retire", {"reason": "Old."}).status_code < 300
    outbox.run_due()
    dry = expect(200, lead.post("/documents/parking/purge", WHY | {"dry_run": True}))
    assert dry == {"versions": 3, "answers": 2}
    assert filled("document", [printed.document]) == declared("document")
    assert {"evalset_result.reply", "evalset_frozencase.content"} <= columns_holding(MARK)
    before = verify()

    expect(202, lead.post("/documents/parking/purge", WHY))
    expect(410, lead.get("/documents/parking/versions/1"))
    verify()
    outbox.run_due()
    assert columns_holding(MARK) == set()
    assert files_holding(MARK) == files_holding(printed.sha256) == set()
    assert not list(tmp_path.rglob("*.jpg"))
    assert not Job.objects.exclude(error="").exists()
    verify(earlier_head=before.hash)

    # Its settlement went with it, and what the judge had said must not stand again.
    assert expect(200, lead.get(result))["outcome"] == "purged"
    assert expect(200, lead.get(f"/runs/{run['id']}/results", outcome="purged"))["results"][1:]

    # The file that it shared with another document stays, and so do the quotes of that one.
    assert shared.sha256 in files_holding(shared.sha256)
    assert expect(200, lead.get("/search", q="receipts"))["results"]
    gone, other = (each["citations"][0] for each in lead.answer(answer)["claims"])
    assert (gone["document"], gone["quote"], other["quote"]) == ("parking", None, FARE_RULE)
    late = observed.submit(
        claim("A.", {"span": str(span.id)}), claim("B.", quoting("Permits", "parking"))
    )
    assert [each["violations"][0]["code"] for each in late["claims"]] == ["unknown_source"] * 2
    assert lead.pages.post("/library/parking/reinstate/").status_code == 410
    assert (
        "was purged"
        in expect(
            409,
            lead.api.post(
                "/api/v1/documents", {"key": "parking", "file": SimpleUploadedFile("a.md", b"A.")}
            ),
        )["detail"]
    )
    expect(202, lead.post("/documents/parking/purge", WHY))

    own = [f"/answers/{each['id']}/" for each in (answer, early)]
    changes = [f"/library/parking/versions/{x}" for x in ("2/changes/", "1/changes/?of=withdrawal")]
    pages = walk(
        lead, "/library/parking/", *own, *changes, "/library/", "/cases/", "/audit/", "/runs/"
    )
    assert "Request 41." in pages["/library/parking/"]
    assert not [address for address, body in pages.items() if MARK in body]

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Risk
from reviewer.answers.models import Answer
from reviewer.review.dockets import lock_answer
from reviewer.review.models import SignOff
from reviewer.review.regrouping import regroup_document
from reviewer.review.retiring import retire_answers
from reviewer.review.risk import raise_risk
from reviewer.review.state import counted_decisions, derive, restate
from tests import workspace
from tests.intake.corrections import RECEIPTS, issue, receipts, rejected_answer
from tests.workspace import RECEIPT_RULE, TRAVEL, claim, expect, quoting

ASKED = {"requester": {"id": "ÉLODIE@Example.com"}, "unknowns": ["Rail is not covered."]}


@pytest.fixture
def reader(db):
    return workspace.person("élodie@example.com", "reader", groups=["staff"])


def page(member, answer):
    return member.pages.get(f"/answers/{answer['id']}/read/")


def seen(member, answer):
    """Its standing and whether its words are shown, on which the page and the API agree."""
    reading, text = (
        expect(200, member.get(f"/answers/{answer['id']}/reading")),
        page(member, answer).text,
    )
    is_shown = bool(reading["claims"])
    assert (RECEIPTS in text, "Rail is not" in text, bool(reading["unknowns"])) == (is_shown,) * 3
    assert ("Approved" in text) == (reading["standing"] == "approved")
    return reading["standing"], is_shown


def own(member):
    listed = [each["id"] for each in expect(200, member.get("/answers/mine"))["results"]]
    on_page = member.pages.get("/answers/mine/").context["readings"]
    assert [str(each.dossier.answer.id) for each in on_page] == listed
    return listed


def revise(**options):
    workspace.document("travel", TRAVEL.replace("30 days", "45 days"), **options)


def test_words_are_shown_once_approved_and_marked_when_stale(helpdesk, reviewer, reader):
    answer = helpdesk.submit(receipts(), **ASKED)
    assert seen(reader, answer) == ("in_review", False)
    reviewer.decide(answer["claims"][0], note="Between ourselves.")
    assert seen(reader, answer) == ("approved", True)
    text, (cited,) = page(reader, answer).text, answer["claims"][0]["citations"]
    assert RECEIPT_RULE in text
    assert f"/1/?start={cited['start']}&amp;end={cited['end']}" in text
    assert "Between ourselves" not in text

    revise(indexed=False)
    assert seen(reader, answer) == ("stale", True)
    workspace.outbox.run_due()
    assert seen(reader, answer) == ("stale", True)
    assert "Its source has changed" in page(reader, answer).text
    retire_answers(actor=OPERATOR, answers=Answer.objects.all(), reason="")
    assert seen(reader, answer) == ("retired", False)


def test_a_stale_answer_that_nobody_approved_stays_hidden(helpdesk, reader):
    answer = helpdesk.submit(receipts(), **ASKED)
    revise()
    assert seen(reader, answer) == ("in_review", False)


def test_a_low_risk_answer_is_shown_as_unreviewed_until_its_risk_rises(travel, reader, lead):
    finder = workspace.assistant("finder", risk="low")
    answer = finder.submit(receipts(), suggestions=["Ask finance."], **ASKED)
    assert seen(reader, answer) == ("unreviewed", True)
    assert "Ask finance." in page(reader, answer).text
    revise()
    raise_risk(actor=lead.actor, answer_id=answer["id"], risk=Risk.STANDARD, reason="")
    assert seen(reader, answer) == ("in_review", False)
    assert "Ask finance." not in page(reader, answer).text


def test_a_passage_outside_the_library_is_named_but_not_shown(helpdesk, reviewer, reader):
    sources = [{"id": "1", "title": "Finance wiki", "text": "Auditors want them in a month."}]
    answer = helpdesk.submit(claim(RECEIPTS, {"source": "1"}), sources=sources, **ASKED)
    reviewer.decide(answer["claims"][0])
    assert seen(reader, answer) == ("approved", True)
    assert "Finance wiki" in page(reader, answer).text
    assert "Auditors" not in page(reader, answer).text + reader.get("/answers/mine").text


def test_blocked_and_declined_answers_show_nothing(helpdesk, reader):
    blocked = expect(422, helpdesk.send(claim(RECEIPTS, quoting("Invented.")), **ASKED))["answer"]
    assert seen(reader, blocked) == ("rejected", False)
    assert seen(reader, expect(201, helpdesk.send(**ASKED))) == ("declined", False)


def test_a_rejected_answer_leads_to_its_correction(helpdesk, reviewer, reader):
    answer = rejected_answer(helpdesk, reviewer, **ASKED)
    assert seen(reader, answer) == ("rejected", False)
    corrected = issue(reviewer, answer)
    assert seen(reader, answer) == ("replaced", False)
    assert f"/answers/{corrected['id']}/read/" in page(reader, answer).text
    assert seen(reader, corrected) == ("in_review", False)
    reviewer.decide(corrected["claims"][0])
    assert seen(reader, corrected) == ("approved", True)
    assert own(reader) == [corrected["id"], answer["id"]]


def test_at_high_risk_it_is_shown_with_its_signature(helpdesk, reviewer, teammate, lead, reader):
    answer = helpdesk.submit(receipts(), risk="high", **ASKED)
    for each in (reviewer, teammate):
        each.decide(answer["claims"][0])
    assert seen(reader, answer) == ("in_review", False)
    sign(lead, answer)
    assert seen(reader, answer) == ("approved", True)
    text = page(reader, answer).text
    assert "Signed by lead on" in text
    assert "I approve its release." in text
    revise(indexed=False)
    assert "Signed by" not in page(reader, answer).text


@transaction.atomic
def sign(lead, answer):
    docket = lock_answer(lead.actor, answer["id"])
    decisions = counted_decisions(derive(docket.dossier, docket.history))
    signed = SignOff.objects.create(
        answer_id=answer["id"],
        at=timezone.now(),
        name="lead",
        meaning="I approve its release.",
        decisions=decisions,
    )
    state = docket.dossier.answer.state
    state.sign_off_id, state.signed_decisions = signed.id, decisions
    restate(lead.actor, docket)


def test_a_reader_reads_only_their_own(helpdesk, reviewer, reader):
    theirs = helpdesk.submit(**ASKED)
    for other in (helpdesk.submit(), helpdesk.submit(requester={"id": "élodie"})):
        assert page(reader, other).status_code == 404
        expect(404, reader.get(f"/answers/{other['id']}/reading"))
        assert page(reviewer, other).status_code == 200
    assert own(reader) == [theirs["id"]]
    assert reader.pages.get("/").url == "/answers/mine/"
    for path in ("/answers", f"/answers/{theirs['id']}"):
        expect(403, reader.get(path))


def test_it_takes_a_role_that_reads(helpdesk):
    librarian = workspace.person("ana", "librarian")
    answer = helpdesk.submit(requester={"id": "ana"})
    assert page(librarian, answer).status_code == 403
    expect(403, librarian.get("/answers/mine"))
    expect(403, helpdesk.get("/answers/mine"))


def test_a_reader_must_be_able_to_read_every_document_behind_it(helpdesk, reviewer, reader):
    workspace.document("rail", "Go by rail.")
    answer = helpdesk.submit(claim("Go by air.", quoting("Go by rail.", "rail")), **ASKED)
    reviewer.reject(answer["claims"][0])
    corrected = issue(reviewer, answer, {"claims": [receipts()]})
    assert len(own(reader)) == 2
    regroup_document(actor=OPERATOR, key="rail", groups=["compliance"])
    assert own(reader) == []
    assert {page(reader, each).status_code for each in (answer, corrected)} == {404}


def test_the_list_takes_as_many_queries_for_many_answers(helpdesk, reviewer, reader):
    counts = set()
    for _ in range(3):
        issue(reviewer, rejected_answer(helpdesk, reviewer, **ASKED))
        with CaptureQueriesContext(connection) as queries:
            assert reader.pages.get("/answers/mine/").status_code == 200
        counts.add(len(queries))
    assert len(counts) == 1

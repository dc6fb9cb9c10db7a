from uuid import UUID

import pytest
from django.db import transaction

from evalset.amending import AmendmentIn, access_case, amend_case
from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Risk
from reviewer.answers.models import Answer
from reviewer.library.lifecycle import void_version
from reviewer.review.answering.assigning import assign
from reviewer.review.answering.inputs import AssignmentIn
from reviewer.review.answering.signing import fingerprint, sign_off
from reviewer.review.dockets import lock_answer
from reviewer.review.models import Decision
from reviewer.review.retiring import retire_answers
from reviewer.review.risk import raise_risk
from reviewer.site.demo import SAMPLE
from tests import workspace
from tests.intake.corrections import issue, rejected_answer
from tests.retention.world import hold_and_purge
from tests.workspace import claim, expect, quoting

PARKING = "Permits cost $40 a month."


@pytest.fixture(autouse=True)
def _files_of_its_own(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def sent(helpdesk, reviewer):
    """Its claims are rejected, decided and undone, and waiting. The second is in no document."""
    sent = helpdesk.submit(
        claim(),
        claim("Lunch is free.", {"source": "1"}),
        claim("Fares below $500 need no approval."),
        sources=[{"id": "1", "text": "Lunch is served at noon."}],
    )
    first, second, _ = sent["claims"]
    reviewer.reject(first)
    expect(201, reviewer.post(f"/decisions/{reviewer.decide(second)['id']}/undo"))
    return sent


@pytest.fixture
def stale(helpdesk, reviewer):
    workspace.document("parking", PARKING)
    answer = helpdesk.submit(claim("Permits are $40.", quoting(PARKING, "parking")))
    reviewer.decide(answer["claims"][0])
    workspace.document("parking", PARKING.replace("$40", "$55"))
    return answer


@pytest.fixture
def unsigned(helpdesk, reviewer, teammate, lead):
    """It was assigned, had its risk raised, and has passed both reviews."""
    answer = helpdesk.submit()
    assign(actor=lead.actor, answer_id=UUID(answer["id"]), given=AssignmentIn(assignee="reviewer"))
    raise_risk(actor=lead.actor, answer_id=UUID(answer["id"]), risk=Risk.HIGH, reason="A payment.")
    for member in (reviewer, teammate):
        member.decide(answer["claims"][0])
    return answer


@pytest.fixture
def signed(unsigned, lead):
    answer_id = UUID(unsigned["id"])
    with transaction.atomic():
        shown = fingerprint(lock_answer(lead.actor, answer_id))
    sign_off(actor=lead.actor, answer_id=answer_id, shown=shown, prove=lambda: "password")
    return unsigned


@pytest.fixture
def retired(helpdesk):
    answer = helpdesk.submit()
    retire_answers(actor=OPERATOR, answers=Answer.objects.filter(pk=answer["id"]), reason="Old.")
    return answer


@pytest.fixture
def replaced(helpdesk, reviewer):
    answer = rejected_answer(helpdesk, reviewer)
    issue(reviewer, answer)
    return answer


@pytest.fixture
def history(sent, stale, signed, retired, replaced, helpdesk, lead):
    """Puts a row in every table of facts."""
    workspace.document("mistake", (SAMPLE / "travel.pdf").read_bytes(), suffix=".pdf")
    void_version(actor=OPERATOR, key="mistake", number=1, reason="The wrong file.")
    case_id = Decision.objects.get(claim=sent["claims"][0]["id"]).id
    given = AmendmentIn(seen=access_case(lead.actor, case_id).seen, correction="Only under $500.")
    amend_case(actor=lead.actor, case_id=case_id, given=given)
    expect(201, helpdesk.post("/ask", {"question": "Do I need approval for an economy flight?"}))
    evaluate(lead, case_id)
    hold_and_purge(lead)
    return sent


def evaluate(lead, case_id):
    """A tagged case is frozen, answered again and settled. The second line answers nothing."""
    case = str(case_id)
    expect(200, lead.post("/cases/tags", {"cases": [case], "add": ["fares"]}))
    expect(201, lead.post("/snapshots", {"name": "v1"}))
    answers = [{"case_id": case, "claims": [claim()]}, {"question": "Why?", "text": "So."}]
    run = expect(201, lead.post("/runs", {"snapshot": "v1", "answers": answers}))
    expect(201, lead.post(f"/runs/{run['id']}/results/{case}/settlements", {"passed": False}))

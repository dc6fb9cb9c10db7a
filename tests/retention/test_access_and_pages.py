from io import StringIO
from uuid import uuid4

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Assistant
from reviewer.answers.models import Purge
from reviewer.library.lifecycle import set_withdrawn
from reviewer.retention.models import DocumentPurge, LegalHold
from tests import workspace
from tests.intake.corrections import issue, rejected_answer
from tests.retention.world import WHY, hold, purge, put_period
from tests.workspace import claim, expect, quoting

PAY = "Bonuses are paid in March."


def calls(member, answer, assistant, key, hold_id):
    yield member.post(f"/answers/{answer}/purge", WHY)
    yield member.post(f"/answers/{answer}/purge", WHY | {"dry_run": True})
    yield member.post(f"/documents/{key}/purge", WHY)
    yield member.post(f"/documents/{key}/purge", WHY | {"dry_run": True})
    yield member.get(f"/retention/periods/{assistant}", days=1)
    yield put_period(member, assistant, days=1, confirm=True)
    yield member.post(f"/retention/holds/{hold_id}/lift", WHY)
    for target in ({"answer": answer}, {"assistant": assistant}, {"document": key}):
        yield member.post("/retention/holds", WHY | target)


def test_only_a_lead_acts_and_only_within_their_groups(helpdesk, reviewer, lead, stranger):
    workspace.document("pay", PAY, groups=["compliance"])
    answer, auditor = helpdesk.submit(), workspace.person("auditor", "auditor", "admin")
    purge(lead, helpdesk.submit())
    placed = [hold(lead, **x) for x in ({"answer": answer["id"]}, {"document": "pay"})]
    hold(lead, assistant="helpdesk")
    real = answer["id"], "helpdesk", "pay", placed[0]["id"]

    for member in (reviewer, auditor, helpdesk):
        assert {reply.status_code for reply in calls(member, *real)} == {403}
    missing = calls(stranger, str(uuid4()), "nobody", "nothing", uuid4())
    for hidden, absent in zip(calls(stranger, *real), missing, strict=True):
        assert expect(404, hidden) == expect(404, absent)
    for path in (f"answers/{answer['id']}", f"assistants/{helpdesk.actor.pk}", "documents/pay"):
        for member, status in ((lead, 200), (auditor, 403), (stranger, 404)):
            assert member.pages.get(f"/retention/{path}/").status_code == status
        assert stranger.pages.post(f"/retention/{path}/", WHY | {"hold": ""}).status_code == 404
    for name, count in {
        "periods": 1,
        "holds": 3,
        "purged-answers": 1,
        "purged-documents": 0,
    }.items():
        assert len(expect(200, auditor.get(f"/retention/{name}"))["results"]) == count
        assert expect(200, stranger.get(f"/retention/{name}"))["results"] == []
        expect(403, reviewer.get(f"/retention/{name}"))
    for page in ("/retention/", "/audit/"):
        assert "Matter 7." in auditor.pages.get(page).text
        assert "Matter 7." not in stranger.pages.get(page).text
    assert (Purge.objects.count(), LegalHold.objects.standing().count()) == (1, 3)
    for body in (
        {},
        {"answer": answer["id"], "document": "pay"},
        {"document": "pay", "reason": " "},
    ):
        expect(422, lead.post("/retention/holds", WHY | body))


def test_hidden_answers_are_neither_purged_nor_counted(travel, lead):
    workspace.document("pay", PAY, groups=["hr"])
    sender = workspace.assistant("people", groups=["hr"], user_groups=["hr"])
    insider = workspace.person("insider", "lead", groups=["compliance", "hr"])
    wrong = rejected_answer(sender, insider)
    issue(insider, wrong, {"claims": [claim("They come in March.", quoting(PAY, "pay"))]})
    assert "may not read that one" in purge(lead, wrong, 409)["detail"]

    set_withdrawn(actor=OPERATOR, key="pay", withdrawn=True)
    outsider = workspace.person("outsider", "lead", groups=["hr"])
    refused = expect(409, outsider.post("/documents/pay/purge", WHY))
    assert "none that your groups may read" in refused["detail"]


def test_a_lead_sets_a_period_holds_and_purges_on_the_pages(helpdesk, lead):
    def post(path, **fields):
        return lead.pages.post(f"/retention/{path}/", fields, follow=True)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert lead.pages.get("/retention/").status_code == 200
            expect(200, lead.get("/answers"))
        return len(captured)

    answer, assistant = f"answers/{helpdesk.submit()['id']}", f"assistants/{helpdesk.actor.pk}"
    assert "0 of its 1 answer" in post(assistant, days=30).text
    assert Assistant.objects.get().retention_days is None
    assert 'value="0"' in (refused := post(assistant, days=0)).text
    assert refused.status_code == 422
    assert "purged <b>30 days</b> after" in post(assistant, days=30, confirm="").text
    assert "now kept for good" in post(assistant, days="").text

    assert "&lt;b&gt;Matter" in post(answer, hold="", reason="<b>Matter").text
    refused = post(answer, purge="", reason="Request 41.")
    assert (refused.status_code, "Request 41." in refused.text) == (409, True)
    assert post(answer, lift="nonsense", reason="Settled.").status_code == 422
    assert "is lifted" in post(answer, lift=LegalHold.objects.get().id, reason="Settled.").text
    assert post(answer, purge="", reason=" ").status_code == 422
    assert "1 answer was purged" in post(answer, purge="", reason="Request 41.").text

    few = queries()
    purge(lead, helpdesk.submit())
    hold(lead, document="travel")
    assert queries() == few

    workspace.document("old/rules", PAY)
    assert "Withdraw it first" in lead.pages.get("/retention/documents/old/rules/").text
    set_withdrawn(actor=OPERATOR, key="old/rules", withdrawn=True)
    assert "Its text was purged" in post("documents/old/rules", purge="", reason="Expired.").text
    assert DocumentPurge.objects.get().person == lead.actor
    call_command("purge", document="old/rules", dry_run=True, stdout=(said := StringIO()))
    assert said.getvalue() == "It was purged before.\n"

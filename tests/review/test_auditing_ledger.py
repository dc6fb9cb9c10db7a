from uuid import uuid4

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Token
from reviewer.accounts.people import change_person
from reviewer.jobs import outbox
from reviewer.jobs.models import Job, Webhook
from reviewer.ledger import registry
from reviewer.ledger.models import Event, Head
from reviewer.ledger.snapshots import record_settings
from reviewer.review.auditing import verifying, wording
from tests import workspace
from tests.review.auditing import approve, lower_the_fare, page, queries, undo
from tests.workspace import claim, expect, quoting


@pytest.fixture
def auditor(db):
    return workspace.person("auditor", "auditor")


def events(person, **query):
    return expect(200, person.get("/ledger", **query))["results"]


def verified(person, **body):
    started = expect(202, person.post("/ledger/verifications", body))
    outbox.run_due()
    return expect(200, person.get(f"/ledger/verifications/{started['id']}"))


@pytest.mark.parametrize("role", ["reader", "reviewer", "librarian", "admin", "auditor", "lead"])
def test_only_auditors_and_leads_get_in(helpdesk, role):
    person, pk = workspace.person(role, role), helpdesk.submit()["id"]
    allowed = role in ("auditor", "lead")
    assert person.post("/ledger/verifications").status_code == (202 if allowed else 403)
    assert person.pages.post("/audit/").status_code == (409 if allowed else 403)
    for path in ("", "verification/", "releasable/", f"answers/{pk}/", f"answers/{pk}/evidence/"):
        page(person, f"/audit/{path}", 200 if allowed else 403)
    about = f"/answers/{pk}/timeline", f"/answers/{pk}/evidence"
    for path in ("/ledger", "/releasable", "/ledger/verifications/latest", *about):
        assert person.get(path).status_code == (200 if allowed else 403)
        assert helpdesk.get(path).status_code == 403


def test_a_hidden_answer_looks_like_a_missing_one(helpdesk, reviewer, stranger):
    answer = helpdesk.submit()
    (decision,) = approve(answer, reviewer)
    for part in ("timeline", "evidence"):
        hidden, missing = (stranger.get(f"/answers/{pk}/{part}") for pk in (answer["id"], uuid4()))
        assert expect(404, hidden) == expect(404, missing)
    for pk in (answer["id"], answer["claims"][0]["id"], decision["id"]):
        assert events(stranger, id=pk) == []


def test_an_id_finds_all_its_events_and_no_others(helpdesk, reviewer, auditor):
    other, answer = helpdesk.submit(question="Another?"), helpdesk.submit()
    approve(other, reviewer)
    undo(reviewer, *approve(answer, reviewer))
    approve(answer, reviewer)
    lower_the_fare()  # One event restates both.
    found = [x for x in events(auditor, id=answer["id"]) if x["action"] != "claims.checked"]
    assert [x["action"].partition(".")[2] for x in reversed(found)] == (
        [
            "submitted",
            "decided",
            "restated",
            "undone",
            "restated",
            "decided",
            "restated",
            "restated",
        ]
    )
    assert {x["subject"]["name"] for x in found} == {"Do I need approval to fly?"}
    assert len(events(auditor, id=answer["claims"][0]["id"])) == 3
    assert events(auditor, id=found[0]["number"])[0]["subject"]["details"] == ["And 1 more"]
    assert events(auditor, id=f" {found[1]['hash'].upper()} ") == [found[1]]


def test_filters_and_paging(helpdesk, reviewer, auditor, monkeypatch):
    approve(helpdesk.submit(claim(), claim("Fly.")), reviewer)
    later, earlier = events(auditor, action="claim.decided", actor="Reviewer")
    assert events(auditor, action="claim.decided", actor="helpdesk") == []
    one, other = (Event.objects.get(pk=x["number"]).at.isoformat() for x in (earlier, later))
    assert events(auditor, since=one, before=other) == [earlier]
    assert {x["actor"] for x in events(auditor, actor="claimdesk")} == {"system"}
    monkeypatch.setattr("reviewer.paging.PAGE_SIZE", 4)
    first, head = expect(200, auditor.get("/ledger")), Head.objects.get()
    assert first["head"] == {"number": head.number, "hash": head.hash}
    assert events(auditor, cursor=first["next_cursor"])[0]["number"] == head.number - 4


@pytest.mark.parametrize(
    "query", [{"id": "<b>"}, {"action": "x"}, {"since": "0001-01-01T00:00"}, {"cursor": "9" * 30}]
)
def test_bad_filters_are_refused_and_kept(auditor, query):
    expect(422, auditor.get("/ledger", **query))
    assert 'value="someone"' in page(auditor, "/audit/", 422, actor="someone", **query)


def test_nothing_of_other_groups_is_named(auditor):
    workspace.document("merger", "We buy Initech.", groups=["board"])
    sender = workspace.assistant(
        "dealbot", reviewers="board", groups=["board"], user_groups=["board"]
    )
    sender.submit(claim("We buy.", quoting("We buy Initech.", "merger")), question="Takeover?")
    workspace.document("merger", "We sell Initech.", groups=["board"])
    insider = workspace.person("insider", "auditor", groups=["board"])
    for word in ("merger", "dealbot", "Takeover"):
        assert word not in page(auditor, "/audit/") + str(events(auditor))
        assert word in page(insider, "/audit/")
    assert all(each["subject"] for each in events(insider))
    assert len(events(auditor)) == Event.objects.count()


def test_settings_events_say_what_changed_and_no_secret(auditor, reviewer):
    change_person(actor=OPERATOR, person=reviewer.actor, roles=["lead"])
    assert events(auditor)[0]["subject"]["details"] == ["Roles: reviewer → lead"]
    record_settings(OPERATOR, Webhook.objects.create(url="https://example.com/s3cret", seed="x"))
    shown = page(auditor, "/audit/") + str(events(auditor))
    assert "Webhook to example.com" in shown
    assert "API token of reviewer" in shown
    for secret in ("s3cret", *Token.objects.values_list("digest", flat=True)):
        assert secret not in shown


def test_more_events_cost_no_more_queries(helpdesk, reviewer, auditor):
    approve(helpdesk.submit(), reviewer)
    few = queries(auditor, "/audit/")
    for _ in range(5):
        approve(helpdesk.submit(), reviewer)
    assert queries(auditor, "/audit/") == few


def test_verifying_gives_the_head_and_adds_no_event(helpdesk, auditor):
    head = Head.objects.get()
    run = verified(auditor)
    assert (run["result"], run["head"], run["events"]) == ("intact", head.hash, head.number)
    assert Head.objects.get().hash == head.hash
    helpdesk.submit()
    assert verified(auditor, earlier_head=head.hash)["result"] == "intact"
    assert "is not in the chain" in verified(auditor, earlier_head="a" * 64)["fault"]
    refused = auditor.pages.post("/audit/", {"head": "half a head"})
    assert (refused.status_code, 'value="half a head"' in refused.text) == (422, True)


def test_progress_shows_and_a_crash_frees_the_next_run(travel, auditor, monkeypatch):
    seen = []

    def crash(*, earlier_head, progress):
        progress(2)
        seen.append(page(auditor, "/audit/verification/"))
        raise OSError

    with monkeypatch.context() as patch:
        patch.setattr(verifying, "verify", crash)
        assert verified(auditor)["result"] == "stopped"
    assert "Checked 2 of" in seen[0]
    assert verified(auditor)["result"] == "intact"


def test_a_run_whose_job_was_given_up_blocks_nothing(auditor):
    expect(202, auditor.post("/ledger/verifications"))
    expect(409, auditor.post("/ledger/verifications"))
    Job.objects.update(due_at=None)
    assert expect(200, auditor.get("/ledger/verifications/latest"))["result"] == "stopped"
    assert verified(auditor)["result"] == "intact"


def test_a_fault_names_a_document_only_to_its_readers(auditor, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    version = workspace.document("board/merger", "We buy Initech.", groups=["board"])
    insider = workspace.person("insider", "auditor", groups=["board"])
    for file in (each for each in tmp_path.rglob(f"*{version.sha256[-20:]}*") if each.is_file()):
        file.unlink()
    assert "board/merger" in verified(insider)["fault"]
    assert verified(auditor)["fault"] == verifying.HIDDEN_FAULT
    assert "merger" not in page(auditor, "/audit/")


def test_every_action_has_words_of_its_own():
    assert wording.KINDS.keys() == registry.actions.keys()
    assert len(set(wording.KINDS.values())) == len(wording.KINDS)

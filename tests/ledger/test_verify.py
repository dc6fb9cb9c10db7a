"""Each alteration is made as by someone who holds the database and covers their tracks."""

from contextlib import contextmanager
from io import StringIO
from uuid import UUID

import pytest
from django.core import serializers
from django.core.management import CommandError, call_command
from django.db import connection

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Assistant, Person, Token
from reviewer.accounts.people import change_person
from reviewer.answers.models import AnswerState, Citation, Claim, ClaimState
from reviewer.ledger import triggers
from reviewer.ledger.hashing import hash_event, hash_facts
from reviewer.ledger.models import GENESIS, Event, Head, Snapshot
from reviewer.review.models import Decision, Slot, Undo
from spans.models import Content, Document, Readership, Span, Version
from tests import workspace


def verify(*arguments):
    output = StringIO()
    call_command("verify", *arguments, stdout=output)
    return output.getvalue().splitlines()[-1]


def fault(*arguments):
    with pytest.raises(CommandError) as raised:
        verify(*arguments)
    assert raised.value.returncode == 1
    return str(raised.value)


@contextmanager
def without_triggers():
    connection.check_constraints()
    triggers.remove()
    yield
    connection.check_constraints()
    triggers.install()


def test_an_untouched_workspace_verifies_and_prints_its_head(history):
    assert verify() == Event.objects.latest("number").hash


def test_an_empty_workspace_verifies(db):
    assert verify("--head", verify()) == GENESIS


def test_events_name_their_actor_and_hold_no_text(history, reviewer, helpdesk):
    actors = dict(Event.objects.values_list("action", "actor"))
    assert actors["answer.submitted"] == f"assistant:{helpdesk.actor.pk}"
    assert actors["claim.decided"] == f"person:{reviewer.actor.pk}"
    assert actors["version.indexed"] == "system"
    dump = serializers.serialize("json", Event.objects.all())
    assert not [word for word in ("flight", "Lunch", "$500", "travel") if word in dump]


@pytest.mark.parametrize(
    ("model", "change", "subject"),
    [
        (Version, {"filename": "other.md"}, "id"),
        (Content, {"text": "Anything goes."}, "version_id"),
        (Span, {"text": "Anything goes."}, "version_id"),
        (Claim, {"text": "Anything goes."}, "answer_id"),
        (Citation, {"quote": ""}, "answer_id"),
        (Decision, {"verdict": "accept"}, "id"),
        (Snapshot, {"settings": {}}, "id"),
    ],
)
def test_an_edited_fact_is_named(history, model, change, subject):
    row = model.objects.earliest("pk")
    with without_triggers():
        model.objects.filter(pk=row.pk).update(**change)
    assert str(getattr(row, subject)) in fault()


def test_of_two_alterations_the_first_is_named(history, travel):
    with without_triggers():
        Decision.objects.update(note="Added later.")
        Span.objects.update(page=7)
    assert str(travel.id) in fault()


def test_a_deleted_fact_is_named(history):
    undo = Undo.objects.get()
    with without_triggers():
        undo.delete()
    assert str(undo.decision_id) in fault()


def test_an_inserted_fact_is_named(history):
    forged = Decision.objects.earliest("pk")
    forged.pk, forged.lease, forged.number = UUID(int=1), UUID(int=2), 9
    forged.save(force_insert=True)
    assert str(forged.pk) in fault()


def test_a_citation_slipped_into_an_answer_is_noticed(history):
    forged = Citation.objects.earliest("pk")
    forged.pk = UUID(int=1)
    forged.save(force_insert=True)
    assert history["id"] in fault()


def test_an_edited_event_is_named(history):
    with without_triggers():
        Event.objects.filter(number=3).update(actor="person:99")
    assert "Event 3 was altered" in fault()


def test_a_deleted_event_is_named(history):
    with without_triggers():
        Event.objects.filter(number=3).delete()
    assert "Event 3 is missing" in fault()


def test_a_deleted_last_event_is_noticed(history):
    with without_triggers():
        Event.objects.latest("number").delete()
    assert "head" in fault()


@pytest.mark.parametrize("damage", [lambda f: f.write_text("Anything."), lambda f: f.unlink()])
def test_a_changed_or_lost_file_is_named_until_it_is_uploaded_again(travel, tmp_path, damage):
    (file,) = tmp_path.rglob(travel.sha256)
    damage(file)
    assert "travel, version 1" in fault()
    workspace.document("travel", workspace.TRAVEL)
    assert verify() == Head.objects.get().hash


def test_a_flipped_claim_state_is_named(history):
    rejected = history["claims"][0]["id"]
    ClaimState.objects.filter(claim=rejected).update(state="accepted")
    assert rejected in fault()


def test_a_flipped_answer_status_is_named(history):
    AnswerState.objects.update(status="approved")
    assert history["id"] in fault()


def test_a_claim_taken_out_of_the_queue_is_named(history):
    pending = history["claims"][2]["id"]
    Slot.objects.filter(claim=pending).delete()
    assert pending in fault()


@pytest.mark.parametrize(
    ("alter", "named"),
    [
        (lambda: Document.objects.update(readership="compliance"), "Document"),
        (lambda: Readership.objects.get(pk="compliance").groups.add("everyone"), "compliance"),
        (lambda: Person.objects.get().groups.remove("compliance"), "Person"),
        (lambda: Person.objects.update(roles=["lead"]), "Person"),
        (lambda: Assistant.objects.update(mode="observe"), "Assistant"),
        (lambda: Token.objects.create(digest="0", person=Person.objects.get()), "Token"),
        (lambda: Token.objects.all().delete(), "Token"),
    ],
)
def test_access_that_no_action_granted_is_named(history, alter, named):
    alter()
    assert named in fault()


def test_settings_changed_on_a_machine_with_a_slow_clock_still_verify(reviewer, monkeypatch):
    create = Snapshot.objects.create
    monkeypatch.setattr(Snapshot.objects, "create", lambda **row: create(id=UUID(int=1), **row))
    change_person(actor=OPERATOR, person=reviewer.actor, roles=["lead"])
    assert verify() == Head.objects.get().hash


def test_missing_triggers_are_reported(db):
    triggers.remove()
    assert "trigger" in fault()


def test_an_earlier_head_is_found_in_a_chain_that_has_grown(history, reviewer):
    earlier = verify()
    reviewer.decide(history["claims"][2])
    assert verify("--head", earlier.upper()) not in (earlier, GENESIS)


def test_only_a_kept_head_exposes_a_shortened_chain(history, reviewer):
    change_person(actor=OPERATOR, person=reviewer.actor)
    kept = verify()
    last, before = Event.objects.order_by("-number")[:2]
    with without_triggers():
        Snapshot.objects.filter(pk=last.subject).delete()
        last.delete()
    Head.objects.update(number=before.number, hash=before.hash)
    assert verify() == before.hash
    assert kept in fault("--head", kept)


def test_only_a_kept_head_exposes_a_rewritten_chain(travel):
    kept, previous = verify(), GENESIS
    with without_triggers():
        Version.objects.update(filename="other.md")
        for event in Event.objects.order_by("number"):
            if event.action == "version.uploaded":
                event.facts_hash = hash_facts(event.salt, Version.objects.all())
            previous = event.hash = hash_event(previous, event)
            event.save()
    Head.objects.update(hash=previous)
    assert verify() == previous
    assert kept in fault("--head", kept)


def test_an_empty_head_is_not_taken_for_none(travel):
    assert "--head takes" in fault("--head", "")

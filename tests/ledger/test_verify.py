"""Altered facts, events, files and settings."""

from datetime import timedelta
from uuid import UUID

import pytest
from django.core import serializers
from django.db import connection
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Assistant, Person, Token
from reviewer.accounts.people import change_person
from reviewer.answers.models import Citation, Claim
from reviewer.ledger import rows, triggers, verification
from reviewer.ledger.hashing import hash_event, hash_facts
from reviewer.ledger.models import GENESIS, Event, Head, Snapshot
from reviewer.review.models import Checkpoint, Decision, Undo
from spans.comparison import compare
from spans.excerpts import load_lines
from spans.models import Comparison, Content, Document, Readership, Span, Version
from tests import workspace
from tests.ledger.tampering import fault, undone_afterwards, verify, without_triggers


def hash_of(previous, event):
    fields = event.number, event.at, event.actor, event.action, event.subject, event.facts_hash
    return hash_event(previous, *fields)


def test_an_untouched_workspace_verifies_and_prints_its_head(history):
    assert verify() == Event.objects.latest("number").hash


def test_an_empty_workspace_verifies(db):
    assert verify("--head", verify()) == GENESIS


def test_events_name_their_actor_and_hold_no_text(sent, reviewer, helpdesk):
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
def test_an_edited_fact_is_named(sent, model, change, subject):
    row = model.objects.earliest("pk")
    with without_triggers():
        model.objects.filter(pk=row.pk).update(**change)
    assert str(getattr(row, subject)) in fault()


def test_every_table_of_facts_is_covered(history):
    connection.check_constraints()
    triggers.remove()
    for model in triggers.fact_models():
        row = model.objects.earliest("pk")
        field = [each for each in model._meta.fields if not each.is_relation][-1]
        with undone_afterwards():
            model.objects.filter(pk=row.pk).update(**{field.name: another(field, row)})
            assert "wrote was altered" in fault(), field


def another(field, row):
    value = getattr(row, field.name)
    match field.get_internal_type():
        case "BooleanField":
            return not value
        case "CharField" | "TextField":
            return f"~{(value or '')[1:]}"
        case "DateTimeField":
            return (value or timezone.now()) + timedelta(microseconds=1)
        case "JSONField":
            return [value]
        case "UUIDField":
            return UUID(int=1)
    return (value or 0) + 9999


def test_a_comparison_edited_to_say_unchanged_is_named(stale):
    comparison = Comparison.objects.get()
    lines = load_lines(comparison.old_id)
    with without_triggers():
        Comparison.objects.update(alignment=compare(lines, lines).dump())
    assert str(comparison.id) in fault()


def test_a_deleted_checkpoint_is_named(stale):
    last = Checkpoint.objects.latest("number")
    with without_triggers():
        last.delete()
    assert str(last.batch) in fault()


def test_of_two_alterations_the_first_is_named(sent, travel):
    with without_triggers():
        Decision.objects.update(note="Added later.")
        Span.objects.update(page=7)
    assert str(travel.id) in fault()


def test_a_deleted_fact_is_named(sent):
    undo = Undo.objects.get()
    with without_triggers():
        undo.delete()
    assert str(undo.decision_id) in fault()


def test_an_inserted_fact_is_named(sent):
    forged = Decision.objects.earliest("pk")
    forged.pk, forged.lease, forged.number = UUID(int=1), UUID(int=2), 9
    forged.save(force_insert=True)
    assert str(forged.pk) in fault()


def test_a_citation_slipped_into_an_answer_is_noticed(sent):
    forged = Citation.objects.earliest("pk")
    forged.pk = UUID(int=1)
    forged.save(force_insert=True)
    assert sent["id"] in fault()


def test_an_edited_event_is_named(sent):
    with without_triggers():
        Event.objects.filter(number=3).update(actor="person:99")
    assert "Event 3 was altered" in fault()


def test_a_deleted_event_is_named(sent):
    with without_triggers():
        Event.objects.filter(number=3).delete()
    assert "Event 3 is missing" in fault()


def test_reordered_events_are_named(sent):
    with without_triggers():
        for old, new in [(3, -1), (4, 3), (-1, 4)]:
            Event.objects.filter(number=old).update(number=new)
    assert "Event 3 was altered" in fault()


def test_an_event_slipped_into_the_chain_breaks_the_next_link(sent):
    before, forged = Event.objects.get(number=2), Event.objects.get(number=3)
    forged.action, forged.facts_hash = "claim.decided", hash_facts(forged.salt, [])
    forged.hash = hash_of(before.hash, forged)
    with without_triggers():
        for number in range(Head.objects.get().number, 2, -1):
            Event.objects.filter(number=number).update(number=number + 1)
        forged.save(force_insert=True)
    Head.objects.update(number=Event.objects.count())
    assert "Event 4 was altered" in fault()


def test_an_event_put_before_the_first_is_named(sent):
    forged = Event.objects.get(number=1)
    forged.number = 0
    forged.save(force_insert=True)
    assert "Event 0 was inserted" in fault()


def test_no_alteration_hides_between_batches(sent, monkeypatch):
    monkeypatch.setattr(verification, "BATCH", 3)
    monkeypatch.setattr(rows, "CHUNK", 2)
    assert verify() == Head.objects.get().hash
    for number in range(1, Event.objects.count() + 1):
        with undone_afterwards():
            with without_triggers():
                Event.objects.filter(number=number).update(salt="0")
            assert f"What event {number} wrote" in fault()
    with without_triggers():
        Event.objects.filter(number=4).delete()
    assert "Event 4 is missing" in fault()


def test_a_value_that_cannot_be_read_is_a_fault(sent):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL refuses such a value")
    with without_triggers(), connection.cursor() as cursor:
        cursor.execute("UPDATE review_decision SET decided_at = 'soon'")
    assert "Decision" in fault()


def test_a_deleted_last_event_is_noticed(sent):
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
def test_access_that_no_action_granted_is_named(sent, alter, named):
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


def test_an_earlier_head_is_found_in_a_chain_that_has_grown(sent, reviewer):
    earlier = verify()
    reviewer.decide(sent["claims"][2])
    assert verify("--head", earlier.upper()) not in (earlier, GENESIS)


def test_only_a_kept_head_exposes_a_shortened_chain(sent, reviewer):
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
            previous = event.hash = hash_of(previous, event)
            event.save()
    Head.objects.update(hash=previous)
    assert verify() == previous
    assert kept in fault("--head", kept)


def test_an_empty_head_is_not_taken_for_none(travel):
    assert "--head takes" in fault("--head", "")

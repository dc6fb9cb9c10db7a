from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Count, Q
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Person
from reviewer.accounts.people import change_person
from reviewer.answers.access import access_answer
from reviewer.answers.models import Answer, Claim
from reviewer.refusals import Forbidden, NotFound
from reviewer.review.models import Slot
from spans.compiled import MOST_VALUES, compiled, compiled_update
from spans.facts import new_id
from tests.workspace import claim


def claims(answers, number, text, before):
    found = Claim.objects.filter(answer__in=answers, answer__received_at__lt=before)
    found = found.filter(Q(number=number) | Q(text=text)).select_related("answer", "standing")
    return found.annotate(cited=Count("citations")).order_by("pk")


def described(rows):
    return [
        (x.id, x.cited, x.answer.received_at, x.answer.unknowns, x.standing.saved) for x in rows
    ]


@pytest.fixture
def answers(helpdesk):
    for text in ("Fares are 100% 'free' %s.", "Book early.", "Keep receipts."):
        helpdesk.submit(claim(), claim(text))
    return list(Answer.objects.order_by("pk"))


def test_it_gives_what_the_queryset_gives(answers):
    ids, later = [each.id for each in answers], timezone.now() + timedelta(1)
    too_many = ids + [new_id() for _ in range(MOST_VALUES)]
    quick, sizes = compiled(claims), set()
    for some in ([], ids[:1], ids[1:2], ids, too_many):
        for number, text in ((1, "Book early."), (3, "Fares are 100% 'free' %s."), (2, None)):
            for before in (later, answers[1].received_at):
                expected = described(claims(some, number, text, before))
                assert described(quick(some, number, text, before)) == expected
                sizes.add(len(expected))
    assert sizes >= {0, 1, 2, 3, 4}


def test_it_builds_the_query_once_for_each_shape(answers):
    built = []

    @compiled
    def numbers(answer, backwards):
        built.append(backwards)
        own = Claim.objects.filter(answer=answer).values_list("number")
        return own.order_by("-number" if backwards else "number")

    for answer in answers:
        assert numbers(answer.id, False) == [(1,), (2,)]
        assert numbers(answer.id, True) == [(2,), (1,)]
    assert built == [False, True]


def test_an_update_counts_its_rows(answers):
    @compiled_update
    def lease(answer, old, new):
        return Slot.objects.filter(answer=answer, lease=old), {"lease": new}

    first, second = new_id(), new_id()
    assert lease(answers[0].id, None, first) == 2
    assert lease(answers[0].id, None, second) == 0
    assert lease(answers[0].id, first, second) == 2
    assert Slot.objects.filter(lease=second).count() == 2


def test_a_change_of_role_or_group_applies_at_once(answers, reviewer):
    def read_as(**changes):
        change_person(actor=OPERATOR, person=reviewer.actor, **changes)
        return access_answer(Person.objects.get(username="reviewer"), answers[0].id)

    assert read_as(roles=["reviewer"]).answer == answers[0]
    with pytest.raises(Forbidden):
        read_as(roles=["librarian"])
    with pytest.raises(NotFound):
        read_as(roles=["reviewer"], groups=[])


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite makes a pattern of it")
def test_a_lookup_that_would_lose_its_value_is_refused(db):
    with pytest.raises(TypeError, match="rewrites its value"):
        compiled(lambda words: Claim.objects.filter(text__iexact=words))("flight")

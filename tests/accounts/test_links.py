from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.models import Person, SignInLink
from reviewer.accounts.people import change_person
from reviewer.refusals import Invalid
from tests import workspace
from tests.accounts.test_sign_in import PASSWORD, is_signed_in, save_password, sign_in

CLICKED = {"Sec-Fetch-Mode": "navigate"}


@pytest.fixture
def link(reviewer):
    return issue_link(actor=OPERATOR, person=reviewer.actor)


@pytest.fixture
def welcome(db):
    return issue_link(actor=OPERATOR, person=None)


def test_a_link_signs_in_once(client, link):
    assert client.get(link, headers=CLICKED).url == "/"
    assert is_signed_in(client)
    second = Client()
    assert second.get(link, headers=CLICKED).status_code == 403
    assert not is_signed_in(second)


@pytest.mark.parametrize("headers", [{}, CLICKED | {"Sec-Purpose": "prefetch"}])
def test_a_preview_does_not_use_a_link_up(client, link, headers):
    assert client.get(link, headers=headers).status_code == 200
    assert not is_signed_in(client)
    client.post(link)
    assert is_signed_in(client)


def test_a_link_expires(client, link, monkeypatch):
    later = timezone.now() + timedelta(days=3)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert client.post(link).status_code == 403


def test_a_deactivated_person_has_no_working_link(client, reviewer, link):
    closed = change_person(actor=OPERATOR, person=reviewer.actor, active=False)
    assert client.post(link).status_code == 403
    with pytest.raises(Invalid, match="deactivated"):
        issue_link(actor=OPERATOR, person=closed)


def test_only_a_hash_of_a_link_is_stored(link):
    assert link.split("/")[-2] not in str(SignInLink.objects.values().get())


def test_a_link_lets_a_forgotten_password_be_replaced_for_a_short_while(
    client, reviewer, link, monkeypatch
):
    save_password(reviewer.pages, "a forgotten password")
    client.post(link)
    assert "old_password" not in client.get("/account/").context["form"].fields
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "old_password" in save_password(client, "nine loud candles").context["form"].errors


def test_a_link_replaces_the_password_only_once(client, reviewer, link):
    save_password(reviewer.pages, "a forgotten password")
    client.post(link)
    assert save_password(client, PASSWORD).status_code == 302
    assert save_password(client, "nine loud candles").status_code == 200
    assert Person.objects.get(pk=reviewer.actor.pk).check_password(PASSWORD)


def test_the_first_account_is_admin_and_lead(client, welcome):
    assert (
        client.post(welcome, {"name": "Ada", "password": PASSWORD}, follow=True).status_code == 200
    )
    assert Person.objects.get().roles == ["admin", "lead"]
    assert is_signed_in(client)
    assert sign_in(Client(), "Ada").url == "/"


def test_a_first_admin_link_survives_a_weak_password_or_a_taken_name(client, welcome, reviewer):
    assert client.post(welcome, {"name": "Ada", "password": "short"}).context["form"].errors
    taken = client.post(welcome, {"name": "Reviewer", "password": PASSWORD})
    assert "already called" in taken.text
    assert client.post(welcome, {"name": "Ada", "password": PASSWORD}).url == "/"


def test_no_first_admin_link_works_once_there_is_an_admin(client, welcome):
    workspace.person("admin", "admin")
    assert client.post(welcome, {"name": "Eve", "password": PASSWORD}).status_code == 403
    assert Person.objects.count() == 1


def test_one_kind_of_link_cannot_stand_in_for_the_other(client, link, welcome):
    assert client.get(link.replace("/link/", "/welcome/")).status_code == 403
    assert client.post(welcome.replace("/welcome/", "/link/")).status_code == 403

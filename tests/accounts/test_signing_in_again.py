from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.people import set_password
from reviewer.accounts.reauthentication import confirm_path, confirmed_by, spend_confirmation
from reviewer.ledger.verification import verify
from reviewer.refusals import Forbidden
from tests import workspace
from tests.accounts.test_sign_in import PASSWORD, is_signed_in, save_password, sign_in

CONFIRM = confirm_path("/library/?q=fare&page=2")


def a_request(client):
    return client.get("/account/").wsgi_request


def confirm(client, password=PASSWORD, **fields):
    return client.post(CONFIRM, {"password": password, **fields})


def wait(monkeypatch, **interval):
    later = timezone.now() + timedelta(**interval)
    monkeypatch.setattr(timezone, "now", lambda: later)


@pytest.fixture
def browser(client, lead):
    set_password(actor=lead.actor, password=PASSWORD)
    sign_in(client, "lead")
    return client


def test_the_password_confirms_and_an_ordinary_sign_in_does_not(browser):
    assert confirmed_by(a_request(browser)) is None
    assert "not your password" in confirm(browser, "guess").text
    assert confirmed_by(a_request(browser)) is None
    assert confirm(browser).url == "/library/?q=fare&page=2"
    assert confirmed_by(a_request(browser)) == "password"


def test_a_confirmation_is_spent_once_even_by_requests_that_overlap(browser):
    confirm(browser)
    first, second = a_request(browser), a_request(browser)
    spend_confirmation(first)
    with pytest.raises(Forbidden, match="Sign in again"):
        spend_confirmation(second)
    assert confirmed_by(a_request(browser)) is None


def test_a_confirmation_lasts_five_minutes_in_one_browser(browser, monkeypatch):
    other = Client()
    sign_in(other, "lead")
    confirm(browser)
    assert confirmed_by(a_request(other)) is None
    wait(monkeypatch, minutes=4)
    assert confirmed_by(a_request(browser))
    wait(monkeypatch, minutes=1)
    assert confirmed_by(a_request(browser)) is None


def test_wrong_passwords_are_limited(browser):
    for _ in range(5):
        confirm(browser, "guess")
    assert "Too many" in confirm(browser).text
    assert confirmed_by(a_request(browser)) is None


@pytest.mark.parametrize("target", ["https://elsewhere.example/", "//elsewhere.example", "jobs"])
def test_it_never_leads_to_another_site(browser, target):
    assert browser.post(confirm_path(target), {"password": PASSWORD}).url == "/"


def test_someone_who_came_by_a_link_sets_a_password_and_comes_back(client, lead):
    client.post(issue_link(actor=OPERATOR, person=lead.actor))
    assert confirmed_by(a_request(client)) is None
    assert "does not prove who you are" in client.get(CONFIRM).text
    passwords = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert client.post("/account/", passwords, query_params={"next": CONFIRM}).url == CONFIRM
    assert confirm(client).status_code == 302


def test_an_admins_link_to_an_account_in_use_is_noticed_and_cannot_sign_for_a_day(
    browser, lead, monkeypatch
):
    admin, newcomer = workspace.person("the admin", "admin"), Client()
    newcomer.post(issue_link(actor=admin.actor, person=lead.actor))
    assert not is_signed_in(browser)
    sign_in(browser, "lead")
    assert not is_signed_in(browser)

    save_password(newcomer, PASSWORD)
    assert "the admin" in newcomer.get("/account/").text
    assert "cannot sign until" in newcomer.get(CONFIRM).text
    assert confirm(newcomer).status_code == 403
    assert confirmed_by(a_request(newcomer)) is None
    wait(monkeypatch, hours=24)
    confirm(newcomer)
    assert confirmed_by(a_request(newcomer)) == "password"
    assert verify().number

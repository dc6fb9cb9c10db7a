import base64
import hmac
import re

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.models import Person
from reviewer.accounts.people import set_password
from reviewer.accounts.reauthentication import confirmed_by
from reviewer.ledger.models import Snapshot
from reviewer.ledger.verification import verify
from tests.accounts.test_administration import call, last_change, page_of, secret_on
from tests.accounts.test_people_and_tokens import last_line
from tests.accounts.test_sign_in import PASSWORD, is_signed_in, save_password, sign_in
from tests.accounts.test_signing_in_again import a_request, confirm, wait

ENROL = "/account/authenticator/new/"


def code_for(key, steps_ahead=0):
    """RFC 6238, worked out apart from the library that the product uses."""
    step = int(timezone.now().timestamp()) // 30 + steps_ahead
    mac = hmac.digest(base64.b32decode(key), step.to_bytes(8), "sha1")
    return f"{(int.from_bytes(mac[mac[-1] % 16 :][:4]) % 2**31) % 10**6:06}"


def recovery_codes_on(page):
    return re.findall(r"(?:[0-9a-f]{4}-){4}[0-9a-f]{4}", page.text)


def give(client, code):
    return client.post("/account/code/?next=/library/", {"code": code})


@pytest.fixture
def app(client, lead, monkeypatch):
    """The lead's key and recovery codes. `client` is signed in as them."""
    set_password(actor=lead.actor, password=PASSWORD)
    sign_in(client, "lead")
    key = secret_on(client.get(ENROL))
    assert key not in str([each.get_decoded() for each in Session.objects.all()])
    codes = recovery_codes_on(client.post(ENROL, {"code": code_for(key)}))
    wait(monkeypatch, minutes=2)
    return key, codes


@pytest.fixture
def halfway(app):
    """Has given the password, and owes the code."""
    other = Client()
    sign_in(other, "lead")
    return other


def test_a_code_is_owed_after_the_password_and_works_once(app, halfway):
    assert halfway.get("/library/").url == "/account/code/?next=/library/"
    for wrong in (code_for(app[0], 2), code_for(app[0], -2), "١٢٣٤٥٦"):
        assert "That code is wrong" in give(halfway, wrong).text
    assert give(halfway, code_for(app[0], -1)).url == "/library/"
    assert is_signed_in(halfway)
    second = Client()
    sign_in(second, "lead")
    give(second, code_for(app[0], -1))
    assert not is_signed_in(second)


def test_a_link_does_not_bypass_the_code(app, lead):
    other = Client()
    other.post(issue_link(actor=OPERATOR, person=lead.actor))
    for path in ("/review/", "/account/", "/account/confirm/", "/account/authenticator/", ENROL):
        assert other.post(path).url.startswith("/account/code/")
    assert save_password(other, "nine loud candles").url.startswith("/account/code/")
    fragment = other.get("/library/", headers={"HX-Request": "true"})
    assert fragment["HX-Redirect"].startswith("/account/code/")
    assert "Queue" not in other.get("/nowhere/").text
    give(other, code_for(app[0]))
    assert is_signed_in(other)


def test_guesses_are_limited_for_the_person_in_every_browser(app, halfway):
    for _ in range(5):
        give(halfway, "guess")
    other = Client(REMOTE_ADDR="192.0.2.7")
    sign_in(other, "lead")
    assert "Too many" in give(other, code_for(app[0])).text


def test_a_recovery_code_works_once_even_after_the_secret_key_changes(app, settings):
    settings.SECRET_KEY = "another invented key"
    for works in (True, False):
        other = Client()
        sign_in(other, "lead")
        give(other, f" {app[1][0].upper()} ")
        assert is_signed_in(other) == works
    verify()


def test_neither_the_key_nor_a_recovery_code_is_stored(app):
    stored = str([*Person.objects.values(), *Snapshot.objects.values()])
    assert len(app[1]) == 10
    assert not [secret for secret in (app[0], *app[1]) if secret.replace("-", "") in stored]


def test_renewing_or_removing_takes_a_code(client, app):
    manage = "/account/authenticator/"
    assert "is wrong" in client.post(manage, {"code": "1", "remove": ""}).text
    renewed = recovery_codes_on(client.post(manage, {"code": code_for(app[0])}))
    assert "is wrong" in client.post(manage, {"code": app[1][0], "remove": ""}).text
    client.post(manage, {"code": renewed[0], "remove": ""})
    assert last_change()[1]["authenticator"] is None


def test_an_admin_needs_a_code_to_remove_their_own_app(admin):
    Person.objects.filter(pk=admin.actor.pk).update(authenticator="a secret")
    assert admin.api.delete(f"/api/v1/people/{admin.actor.pk}/authenticator").status_code == 409
    assert Person.objects.get(pk=admin.actor.pk).authenticator


def test_signing_in_again_takes_both(client, app):
    confirm(client)
    confirm(client, code="1")
    confirm(client, "guess", code=code_for(app[0]))
    assert confirmed_by(a_request(client)) is None
    confirm(client, code=code_for(app[0]))
    assert confirmed_by(a_request(client)) == "password and code"


def test_requiring_codes_forces_enrolment_on_those_already_signed_in(admin, reviewer):
    admin.pages.post("/admin/sign-in/", {"codes": "required"})
    assert last_change() == (admin.actor.ledger_name, {"require_code": True})
    assert reviewer.pages.get("/review/").url == f"{ENROL}?next=/review/"
    key = secret_on(reviewer.pages.get(ENROL))
    assert secret_on(reviewer.pages.post(ENROL, {"code": "wrong"})) == key
    assert not is_signed_in(reviewer.pages)
    reviewer.pages.post(ENROL, {"code": code_for(key)})
    assert is_signed_in(reviewer.pages)
    verify()


@pytest.mark.parametrize("value", ["", "off", "false", 0, None])
def test_a_garbled_switch_changes_nothing(admin, value):
    assert admin.pages.post("/admin/sign-in/", {"codes": str(value)}).status_code == 422
    call(admin, "PUT", "/sign-in-policy", {"require_code": True})
    assert call(admin, "PUT", "/sign-in-policy", {"require_code": value}).status_code == 422
    assert admin.get("/sign-in-policy").json() == {"require_code": True}


@pytest.mark.parametrize("by_command", [False, True])
def test_a_reset_signs_them_out_and_forgets_the_app(client, app, admin, lead, by_command):
    if by_command:
        last_line("user", "set", "lead", "--reset-authenticator")
    else:
        admin.pages.post(f"{page_of(lead)}reset-codes/")
    assert not is_signed_in(client)
    sign_in(client, "lead")
    assert is_signed_in(client)
    verify()

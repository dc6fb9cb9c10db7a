import time
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.authenticators import require_codes
from reviewer.accounts.credentials import issue_link, issue_token
from reviewer.accounts.models import Person
from reviewer.accounts.people import change_person, set_password
from reviewer.accounts.reauthentication import confirmed_by
from reviewer.accounts.sso.configuration import configuration
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from reviewer.refusals import Conflict, Invalid
from tests.accounts.provider import running_provider, variables
from tests.accounts.test_administration import call, last_change
from tests.accounts.test_people_and_tokens import works
from tests.accounts.test_sign_in import PASSWORD, is_signed_in, save_password, sign_in
from tests.accounts.test_signing_in_again import a_request, confirm, wait
from tests.servers import free_port
from tests.site.installation import Installation

pytestmark = pytest.mark.django_db

CONFIRM = "/account/sso/confirm/?next=/library/"


@pytest.fixture(scope="module")
def _server():
    with running_provider() as provider:
        yield provider


@pytest.fixture
def provider(_server):
    _server.sign()
    return _server


@pytest.fixture
def ada(client, provider):
    provider.know("u1", "ada", "Compliance Team", "hr", "unmapped")
    assert provider.trip(client, "u1").url == "/"
    return Person.objects.get(username="ada")


def test_the_mapping_gives_roles_and_groups_in_the_ledger(client, ada, provider):
    assert is_signed_in(client)
    actor, recorded = last_change()
    assert (actor, recorded["single_sign_on"]) == ("system", f"{provider.issuer} u1")
    assert recorded["roles"] == ["reviewer"]
    assert recorded["groups"] == ["compliance", "everyone", "hr"]
    events = Event.objects.count()
    assert provider.trip(Client(), "u1", "/account/sso/?next=/library/").url == "/library/"
    assert Event.objects.count() == events
    verify()


def test_each_sign_in_removes_what_the_provider_no_longer_gives(ada, provider):
    provider.know("u1", "renamed", "leads")
    provider.trip(Client(), "u1")
    (person,) = Person.objects.all()
    assert (person.roles, person.group_names) == (["lead"], {"everyone"})
    verify()


def test_losing_the_last_role_ends_sessions_and_tokens(client, ada, provider):
    token = issue_token(actor=ada, holder=ada)
    provider.know("u1", "ada", "hr")
    assert provider.trip(Client(), "u1").status_code == 403
    assert not is_signed_in(client)
    assert not works(token)
    assert last_change()[1]["groups"] == ["everyone"]
    verify()


@pytest.mark.parametrize("groups", [(), ("hr",), ("compliance team", "admin", "lead")])
def test_nobody_gets_an_account_without_a_mapped_role(client, provider, groups):
    provider.know("u2", "eve", *groups)
    assert "None of your groups" in provider.trip(client, "u2").text
    assert not Person.objects.exists()


def test_a_matching_name_or_email_takes_over_no_account(ada, provider, lead):
    for name in ("LEAD", "ada"):
        provider.know("u2", name, "leads")
        other = Client()
        assert provider.trip(other, "u2").status_code == 409
        assert not is_signed_in(other)
    provider.know("u2", "eve", "leads")
    provider.trip(other, "u2")
    assert a_request(other).user.username == "eve"


def test_the_owner_connects_a_local_account_by_proving_both(client, provider, lead):
    set_password(actor=lead.actor, password=PASSWORD)
    link = issue_link(actor=OPERATOR, person=lead.actor)
    sign_in(client, "lead")
    assert client.get("/account/sso/connect/?go").url.startswith("/account/confirm/")
    confirm(client)
    provider.know("u3", "someone", "Compliance Team")
    provider.trip(client, "u3", "/account/sso/connect/?go")
    assert a_request(client).user.roles == ["reviewer"]
    other = Client()
    sign_in(other, "lead")
    other.post(link)
    assert not is_signed_in(other)
    provider.trip(other, "u3")
    assert a_request(other).user == lead.actor
    verify()


def test_nothing_local_outlives_the_providers_say_until_disconnected(client, ada, admin):
    assert save_password(client, PASSWORD).status_code == 409
    with pytest.raises(Invalid, match="bypass"):
        issue_link(actor=admin.actor, person=ada)
    with pytest.raises(Conflict, match="single sign-on"):
        change_person(actor=admin.actor, person=ada, roles=["lead"])
    assert "Compliance Team" in admin.pages.get("/admin/sign-in/").text
    assert call(admin, "DELETE", f"/people/{ada.pk}/single-sign-on").status_code == 204
    assert not is_signed_in(client)
    assert issue_link(actor=admin.actor, person=ada)


def test_deactivation_outranks_the_provider(client, ada, provider):
    change_person(actor=OPERATOR, person=ada, active=False)
    assert "closed" in provider.trip(client, "u1").text
    assert not is_signed_in(client)


def test_a_session_lasts_twelve_hours(client, ada, monkeypatch):
    wait(monkeypatch, hours=12)
    assert not is_signed_in(client)


def test_required_codes_apply_too(client, ada):
    require_codes(actor=OPERATOR, required=True)
    assert client.get("/library/").url.startswith("/account/authenticator/new/")


def test_a_reply_works_once_and_only_in_the_browser_that_asked(ada, provider):
    asker, other = Client(), Client()
    address = asker.get("/account/sso/").url
    assert parse_qs(urlsplit(address).query)["code_challenge_method"] == ["S256"]
    reply = provider.authorize(address, sub="u1")
    assert [each.get(reply).status_code for each in (other, asker, asker)] == [403, 302, 403]


def test_a_refusal_at_the_provider_is_explained(client, provider):
    address = client.get("/account/sso/").url
    state = parse_qs(urlsplit(address).query)["state"]
    reply = client.get("/account/sso/callback/", {"state": state, "error": "access_denied"})
    assert "did not sign you in" in reply.text


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, 302),
        ({"groups": None}, 302),  # They are then read from the user info.
        ({"groups": "leads"}, 302),
        ({"groups": None, "sub": "u9"}, 502),
        ({"key": rsa.generate_private_key(65537, 2048)}, 502),
        ({"algorithm": "none"}, 502),
        ({"algorithm": "HS256"}, 502),
        ({"aud": "another"}, 502),
        ({"iss": "https://another.example"}, 502),
        ({"nonce": "another"}, 502),
        ({"nonce": None}, 502),
        ({"exp": 1}, 502),
    ],
)
def test_only_a_sound_id_token_signs_in(client, provider, changes, status):
    provider.know("u1", "ada", "leads")
    provider.sign(**changes)
    assert provider.trip(client, "u1").status_code == status
    assert is_signed_in(client) == (status == 302)


def test_signing_in_again_asks_the_provider_for_a_fresh_sign_in(client, ada, provider):
    assert confirmed_by(a_request(client)) is None
    asked = parse_qs(urlsplit(client.get(CONFIRM).url).query)
    assert (asked["prompt"], asked["max_age"]) == (["login"], ["0"])
    provider.know("u2", "eve", "leads")
    assert "someone else" in provider.trip(client, "u2", CONFIRM).text
    for auth_time in (None, "now", time.time() - 60):
        provider.sign(auth_time=auth_time)
        assert "just signed in again" in provider.trip(client, "u1", CONFIRM).text
    assert confirmed_by(a_request(client)) is None
    provider.sign(auth_time=int(time.time()), iat=int(time.time()) + 10)
    assert provider.trip(client, "u1", CONFIRM).url == "/library/"
    assert confirmed_by(a_request(client)) == "single sign-on"


def test_a_provider_that_is_down_gives_a_clear_page_and_trips_are_limited(
    client, provider, settings
):
    settings.SINGLE_SIGN_ON = variables(f"http://127.0.0.1:{free_port()}")
    settings.ACCOUNT_RATE_LIMITS = {"single_sign_on": "1/m/ip"}
    assert "could not be reached" in client.get("/account/sso/").text
    assert client.get("/account/sso/").status_code == 429


def test_without_settings_there_is_no_single_sign_on(client, settings):
    settings.SINGLE_SIGN_ON = {}
    assert client.get("/account/sso/").status_code == 404
    assert "/account/sso/" not in client.get("/account/sign-in/").text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"issuer": "http://id.example"}, "ISSUER: must begin with https"),
        ({"client_secret": None}, "CLIENT_SECRET: Field required"),
        ({"maping": "{}"}, "MAPING: unknown field"),
        ({"mapping": "leads=lead"}, "MAPPING: Invalid JSON"),
        ({"mapping": '{"a": {"roles": ["owner"]}}'}, "MAPPING.a.roles"),
        ({"mapping": '{"a": {"groups": ["a,b"]}}'}, "not a group name"),
    ],
)
def test_a_bad_setting_is_named(settings, changes, cause):
    settings.SINGLE_SIGN_ON = variables(**{"issuer": "https://id.example"} | changes)
    with pytest.raises(ImproperlyConfigured, match=cause):
        configuration()


def test_a_bad_setting_stops_the_start(tmp_path):
    half_set = Installation(tmp_path, CLAIMDESK_SSO_CLIENT_ID="claimdesk")
    assert "CLAIMDESK_SSO_ISSUER" in half_set.failure("user", "list")

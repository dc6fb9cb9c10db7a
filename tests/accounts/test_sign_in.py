import pytest
from django.test import Client

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.people import change_person
from tests import workspace

PASSWORD = "seven quiet lanterns"


@pytest.fixture
def ada(db):
    person = workspace.person("Ada Lovelace", "reviewer").actor
    person.set_password(PASSWORD)
    person.save()
    return person


def sign_in(client, name="Ada Lovelace", password=PASSWORD, **fields):
    return client.post("/account/sign-in/", {"login": name, "password": password, **fields})


def is_signed_in(client):
    return client.get("/account/").status_code == 200


@pytest.mark.parametrize("name", ["Ada Lovelace", "ada lovelace", " ADA LOVELACE "])
def test_a_name_signs_in_whatever_its_case(client, ada, name):
    assert sign_in(client, name).url == "/"
    assert is_signed_in(client)


@pytest.mark.parametrize("name", ["émile (hr)", "E\u0301MILE  (HR)"])
def test_the_case_and_form_of_accented_letters_do_not_matter(client, db, name):
    save_password(workspace.person("Émile (HR)", "reader").pages, PASSWORD)
    sign_in(client, name)
    assert is_signed_in(client)


def test_a_wrong_password_and_an_unknown_name_are_refused_alike(client, ada):
    wrong, unknown = sign_in(client, password="guess"), sign_in(client, "Nobody")
    assert wrong.context["form"].errors == unknown.context["form"].errors
    assert 'role="alert"' in wrong.text
    assert not is_signed_in(client)


def test_someone_who_has_set_no_password_cannot_sign_in_with_one(client, reviewer):
    for password in ("", reviewer.actor.password):
        sign_in(client, "reviewer", password)
    assert not is_signed_in(client)


def test_after_five_wrong_passwords_even_the_right_one_must_wait(client, ada):
    for _ in range(5):
        sign_in(Client(), password="guess")
    assert "Too many" in sign_in(client, "ADA LOVELACE").text
    assert not is_signed_in(client)


def test_a_flood_of_attempts_gets_a_page_that_says_to_wait(client, db):
    replies = [sign_in(client, f"name {number}") for number in range(31)]
    assert replies[-1].status_code == 429
    assert "Wait a few minutes" in replies[-1].text


def test_signing_in_returns_to_the_page_that_was_asked_for(client, ada):
    door = client.get("/library/?q=fare").url
    assert 'name="next" value="/library/?q=fare"' in client.get(door).text
    assert sign_in(client, next="/library/?q=fare").url == "/library/?q=fare"


def test_signing_in_never_leads_to_another_site(client, ada):
    assert sign_in(client, next="https://elsewhere.example/").url == "/"


def test_a_fragment_request_without_a_sign_in_redirects_the_whole_page(client, db):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/review/?kind=amount"}
    response = client.get("/library/", headers=headers)
    assert response["HX-Redirect"] == "/account/sign-in/?next=/review/%3Fkind%3Damount"


def test_signing_out_takes_a_button_and_not_a_link(reviewer):
    assert reviewer.pages.get("/account/sign-out/").status_code == 200
    assert is_signed_in(reviewer.pages)
    reviewer.pages.post("/account/sign-out/")
    assert not is_signed_in(reviewer.pages)


def test_deactivation_ends_a_sign_in_and_refuses_the_next(client, ada):
    sign_in(client)
    change_person(actor=OPERATOR, person=ada, active=False)
    assert not is_signed_in(client)
    assert "closed" in client.get(sign_in(client).url).text
    assert not is_signed_in(client)


@pytest.mark.parametrize("path", ["/account/signup/", "/accounts/signup/"])
def test_there_is_no_sign_up(client, db, path):
    assert client.get(path).status_code == 404


def test_a_form_without_its_csrf_token_is_refused(ada):
    client = Client(enforce_csrf_checks=True)
    assert sign_in(client).status_code == 403
    assert not is_signed_in(client)


def save_password(client, new, **fields):
    return client.post("/account/", {"new_password1": new, "new_password2": new, **fields})


def test_a_first_password_is_set_on_the_account_page(client, reviewer):
    assert save_password(reviewer.pages, PASSWORD).status_code == 302
    assert is_signed_in(reviewer.pages)
    sign_in(client, "reviewer")
    assert is_signed_in(client)


@pytest.mark.parametrize("weak", ["too short", "123456789012"])
def test_a_weak_password_is_refused(reviewer, weak):
    assert save_password(reviewer.pages, weak).context["form"].errors
    reviewer.actor.refresh_from_db()
    assert not reviewer.actor.has_usable_password()


def test_changing_a_password_needs_the_old_one_and_signs_out_other_browsers(client, ada):
    other = Client()
    sign_in(client)
    sign_in(other)
    assert "old_password" in save_password(client, "nine loud candles").context["form"].errors
    assert save_password(client, "nine loud candles", old_password=PASSWORD).status_code == 302
    assert (is_signed_in(client), is_signed_in(other)) == (True, False)

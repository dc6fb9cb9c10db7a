import re
import threading

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.administration import api, urls
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.models import Person, SignInLink, Token
from reviewer.accounts.people import add_person, change_person, has_admin
from reviewer.ledger.models import Event, Snapshot
from reviewer.ledger.verification import Altered, verify
from reviewer.refusals import Conflict
from tests import workspace
from tests.accounts.test_people_and_tokens import works
from tests.accounts.test_sign_in import is_signed_in
from tests.workspace import expect


def secret_on(page):
    return re.search('class="secret">(.*?)<', page.text)[1]


def page_of(member):
    return f"/admin/people/{member.actor.pk}/"


def call(caller, method, path, body=None):
    send = getattr(caller.api, method.lower())
    return send(f"/api/v1{path}", body or {}, content_type="application/json")


def last_change():
    event = Event.objects.latest("number")
    return event.actor, Snapshot.objects.get(pk=event.subject).settings


def test_an_invitation_is_shown_once_and_pending_until_it_is_used(client, admin, reviewer):
    fields = {"name": "<i>Ada", "roles": ["reviewer"], "groups": ["compliance"]}
    link = secret_on(admin.pages.post("/admin/people/", fields))
    listing = admin.pages.get("/admin/people/").text
    assert link not in listing
    assert "Revoke the link for &lt;i&gt;Ada" in listing
    client.post(link)
    ada = client.get("/account/").context["request"].user
    assert (ada.roles, ada.group_names) == (["reviewer"], {"everyone", "compliance"})
    assert not ada.recovered_at
    actor, recorded = last_change()
    assert (actor, recorded["issued_by"]) == (ada.ledger_name, admin.actor.pk)
    assert expect(200, admin.get("/invitations"))["results"] == []
    verify()


def test_a_refused_invitation_keeps_what_was_typed(admin, reviewer):
    page = admin.pages.post("/admin/people/", {"name": "REVIEWER", "roles": ["lead"]}).text
    assert "already called" in page
    assert 'value="REVIEWER"' in page
    assert "Choose at least one" in admin.pages.post("/admin/people/", {"name": "Ada"}).text


def test_a_pending_link_can_be_revoked_and_a_used_one_cannot(client, admin):
    made = expect(201, admin.post("/people", {"name": "Ada", "roles": ["reader"]}))
    links = f"/people/{made['person']['id']}/links"
    (first,) = expect(200, admin.get("/invitations"))["results"]
    assert admin.pages.post(f"/admin{links}/{first['id']}/").status_code == 302
    assert client.post(made["link"]).status_code == 403
    client.post(expect(201, admin.post(links))["link"])
    used, revoked = expect(200, admin.get(links))["results"]
    assert (used["state"], revoked["state"]) == ("used", "revoked")
    assert call(admin, "DELETE", f"{links}/{used['id']}").status_code == 409


def test_roles_and_groups_change_at_once_and_in_the_ledger(admin, reviewer):
    admin.pages.post(page_of(reviewer), {"access": "", "roles": ["auditor"]})
    assert reviewer.post("/queue/next").status_code == 403
    actor, recorded = last_change()
    assert actor == admin.actor.ledger_name
    assert (recorded["roles"], recorded["groups"]) == (["auditor"], ["everyone"])


def test_deactivation_ends_everything_for_good_but_leaves_decisions(admin, reviewer, helpdesk):
    answer = helpdesk.submit()
    reviewer.decide(answer["claims"][0])
    link = issue_link(actor=OPERATOR, person=reviewer.actor)
    admin.pages.post(f"{page_of(reviewer)}deactivate/")
    assert helpdesk.answer(answer)["status"] == "approved"
    assert "Reactivate" in admin.pages.get(page_of(reviewer)).text
    admin.pages.post(f"{page_of(reviewer)}reactivate/")
    assert not is_signed_in(reviewer.pages)
    assert not works(reviewer.token)
    assert Client().post(link).status_code == 403
    reviewer.pages.post(secret_on(admin.pages.post(page_of(reviewer), {"new_link": ""})))
    assert is_signed_in(reviewer.pages)
    verify()


@pytest.mark.parametrize("change", [{"active": False}, {"roles": ["lead"]}])
def test_the_last_active_admin_stays(admin, change):
    change_person(actor=OPERATOR, person=workspace.person("gone", "admin").actor, active=False)
    path = f"/people/{admin.actor.pk}"
    assert "last admin" in expect(409, call(admin, "PATCH", path, change))["detail"]
    assert is_signed_in(admin.pages)
    workspace.person("next", "admin")
    expect(200, call(admin, "PATCH", path, change))


def test_two_admins_cannot_remove_each_other_at_once(transactional_db):
    admins = [add_person(actor=OPERATOR, name=name, roles=["admin"]) for name in "ab"]
    together, refused = threading.Barrier(2), []

    def remove(actor, person):
        together.wait()
        try:
            change_person(actor=actor, person=person, active=False)
        except Conflict:
            refused.append(person)
        connection.close()

    threads = [threading.Thread(target=remove, args=pair) for pair in (admins, admins[::-1])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert has_admin()
    assert len(refused) == 1


def test_people_make_and_singly_revoke_their_own_tokens(reviewer, teammate):
    token = secret_on(reviewer.pages.post("/account/", {"token_name": "nightly <b>"}))
    assert works(token)
    page = reviewer.pages.get("/account/").text
    assert "nightly &lt;b&gt;" in page
    assert token not in page
    mine = {"revoke_token": Token.objects.get(name="nightly <b>").pk}
    assert teammate.pages.post("/account/", mine).status_code == 404
    assert reviewer.pages.post("/account/", {"revoke_token": "x"}).status_code == 422
    reviewer.pages.post("/account/", mine)
    assert (works(token), works(reviewer.token)) == (False, True)
    verify()


def test_tokens_by_the_api(reviewer):
    tokens = f"/people/{expect(200, reviewer.get('/me'))['id']}/tokens"
    made = expect(201, reviewer.post(tokens, {"name": "script"}))
    assert works(made["token"])
    assert expect(200, reviewer.get(tokens))["results"][0]["name"] == "script"
    assert call(reviewer, "DELETE", f"{tokens}/{made['id']}").status_code == 204
    assert not works(made["token"])


def test_a_token_that_an_admin_made_for_someone_says_so(admin, reviewer):
    admin.pages.post(page_of(reviewer), {"token_name": "handy"})
    assert last_change()[0] == admin.actor.ledger_name
    assert "the admin, an admin" in reviewer.pages.get("/account/").text


def test_a_group_is_created_and_its_members_changed(admin, reviewer):
    members = admin.pages.post("/admin/groups/", {"name": " R&D/../Legal "}).url
    assert last_change()[1] == {"name": "r&d/../legal"}
    assert "Nobody is in this group" in admin.pages.get(members).text
    assert "Nobody is called" in admin.pages.post(members, {"name": "Ada"}).text
    admin.pages.post(members, {"name": "Reviewer"})
    assert {"name": "r&d/../legal", "members": 1} in expect(200, admin.get("/groups"))["results"]
    admin.pages.post(members, {"name": "reviewer", "remove": ""})
    assert expect(200, reviewer.get("/me"))["groups"] == ["compliance", "everyone"]
    assert admin.post("/groups", {"name": "Compliance"}).status_code == 409
    assert "not a group name" in admin.pages.post("/admin/groups/", {"name": "a,b"}).text
    verify()


def test_people_are_searched_and_paged_in_a_constant_number_of_queries(admin):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            admin.pages.get("/admin/people/")
            admin.get("/people")
        return len(captured)

    few, names = queries(), [f"{'Aa'[number % 2]} {number:02}" for number in range(55)]
    for name in [*names, "Émile (HR)"]:
        admin.post("/people", {"name": name, "roles": ["reader"], "groups": ["staff"]})
    assert queries() == few

    def found(**query):
        return [person["name"] for person in expect(200, admin.get("/people", **query))["results"]]

    cursor = expect(200, admin.get("/people"))["next_cursor"]
    assert (found() + found(cursor=cursor))[:55] == names
    assert found(q="(hr ÉMI") == found(q="émile", group="Staff") == ["Émile (HR)"]
    assert found(role="admin") == ["the admin"]
    assert "Nobody matches" in admin.pages.get("/admin/people/?q=.*").text


@pytest.mark.parametrize(
    "body", [{"active": "no"}, {"roles": []}, {"roles": ["owner"]}, {"group": ["hr"]}]
)
def test_a_bad_change_is_refused(admin, reviewer, body):
    assert call(admin, "PATCH", f"/people/{reviewer.actor.pk}", body).status_code == 422


def test_no_other_role_reaches_any_admin_page_or_call(admin, helpdesk):
    other = workspace.person("other", "reader", "reviewer", "librarian", "lead", "auditor")
    events = Event.objects.count()
    for route in urls.urlpatterns[1:]:
        path = "/admin/" + re.sub("<.*?>", str(admin.actor.pk), str(route.pattern))
        assert other.pages.post(path, {"name": "x"}).status_code == 403, path
        assert other.pages.get(path).status_code in (403, 405), path
        assert Client().post(path).url.startswith("/account/sign-in/")
    bodies = {
        "/people": {"name": "x", "roles": ["admin"]},
        "/sign-in-policy": {"require_code": True},
    }
    for route, view in api.router.path_operations.items():
        path = re.sub("{.*?}", str(admin.actor.pk), route)
        for method in (method for each in view.operations for method in each.methods):
            body = bodies.get(route, {"name": "x"}) if method in ("POST", "PUT") else None
            assert call(helpdesk, method, path, body).status_code == 403, (method, path)
            assert call(other, method, path, body).status_code == (200 if path == "/me" else 403)
    assert Event.objects.count() == events


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: SignInLink.objects.update(used_at=None),
        lambda: Person.objects.update(sso_identity="https://id.example x"),
        lambda: Person.objects.update(authenticator="planted"),
    ],
)
def test_verify_notices_a_way_in_that_was_planted(client, reviewer, tamper):
    client.post(issue_link(actor=OPERATOR, person=reviewer.actor))
    tamper()
    with pytest.raises(Altered, match="did not record"):
        verify()

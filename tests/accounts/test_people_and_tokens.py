from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from reviewer.accounts.actors import OPERATOR, Permission, may
from reviewer.accounts.assistants import add_assistant, change_assistant
from reviewer.accounts.credentials import issue_link, issue_token, revoke_tokens
from reviewer.accounts.models import Assistant, Person, Token
from reviewer.accounts.people import add_person, change_person
from reviewer.ledger.models import Snapshot
from reviewer.ledger.verification import verify
from reviewer.refusals import Conflict, Forbidden, Invalid
from tests import workspace

pytestmark = pytest.mark.django_db


def last_line(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue().splitlines()[-1]


def works(token):
    response = Client().get("/api/v1/search?q=fare", headers={"Authorization": f"Bearer {token}"})
    assert response.status_code in (200, 401)
    return response.status_code == 200


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        ("reader", "ASK"),
        ("reviewer", "ASK READ_ANSWERS REVIEW"),
        ("librarian", "MANAGE_SOURCES"),
        (
            "lead",
            "READ_ANSWERS REVIEW MANAGE_SOURCES RULE RUN_QUEUE SIGN_OFF AUDIT SEE_RESULTS "
            "MANAGE_ASSISTANTS PURGE ASK",
        ),
        ("auditor", "READ_ANSWERS AUDIT"),
        ("admin", "ADMINISTER"),
    ],
)
def test_each_role_may_do_its_own_work_and_has_a_home_page(role, allowed):
    member = workspace.person("someone", role)
    assert {each.name for each in Permission if may(member.actor, each)} == set(allowed.split())
    assert member.pages.get("/", follow=True).status_code == 200


def test_roles_add_up():
    person = workspace.person("both", "librarian", "admin").actor
    assert may(person, Permission.MANAGE_SOURCES)
    assert may(person, Permission.ADMINISTER)


def test_an_assistant_has_no_role(helpdesk):
    assert not [each for each in Permission if may(helpdesk.actor, each)]


def test_only_an_admin_manages_people(lead, reviewer):
    for action in (
        lambda: add_person(actor=lead.actor, name="Eve", roles=["admin"]),
        lambda: change_person(actor=lead.actor, person=lead.actor, roles=["admin"]),
        lambda: issue_link(actor=lead.actor, person=lead.actor),
        lambda: issue_token(actor=lead.actor, holder=reviewer.actor),
        lambda: revoke_tokens(actor=lead.actor, holder=reviewer.actor),
    ):
        with pytest.raises(Forbidden, match="admin"):
            action()


def test_only_a_lead_manages_assistants(helpdesk, reviewer):
    for actor in (reviewer.actor, helpdesk.actor):
        with pytest.raises(Forbidden, match="lead"):
            change_assistant(actor=actor, assistant=helpdesk.actor, mode="observe")
        with pytest.raises(Forbidden, match="lead"):
            add_assistant(actor=actor, name="other", reviewers="compliance")


def test_a_token_is_stored_only_as_a_hash(reviewer):
    stored = str([*Token.objects.values(), *Snapshot.objects.values()])
    assert reviewer.token.removeprefix("cd_") not in stored
    assert works(reviewer.token)
    assert not works(Token.objects.get().digest)


def test_a_deactivated_persons_token_stops_working(reviewer):
    last_line("user", "set", "reviewer", "--no-active")
    assert not works(reviewer.token)


def test_a_new_token_leaves_earlier_ones_unless_it_replaces_them(reviewer, teammate):
    second = last_line("token", "Reviewer")
    assert works(second)
    assert works(reviewer.token)
    third = last_line("token", "reviewer", "--replace")
    tokens = (reviewer.token, second, third, teammate.token)
    assert [works(token) for token in tokens] == [False, False, True, True]
    assert verify().number > 0


def test_user_add_creates_groups_and_ends_with_a_link(client):
    link = last_line("user", "add", "Ada", "--role=reviewer", "--role=auditor", "--group= Legal ")
    ada = Person.objects.get()
    assert (ada.roles, ada.group_names) == (["auditor", "reviewer"], {"everyone", "legal"})
    assert client.post(link).url == "/"


def test_user_set_replaces_only_what_is_given(reviewer):
    last_line("user", "set", "reviewer", "--group=legal")
    changed = Person.objects.get()
    assert (changed.roles, changed.group_names) == (["reviewer"], {"everyone", "legal"})


def test_an_assistant_starts_enforcing_at_standard_risk_for_everyone():
    token = last_line("assistant", "add", "helpdesk", "--reviewers=Compliance", "--group=hr")
    assert works(token)
    assert Assistant.objects.get().recorded_settings() == {
        "name": "helpdesk",
        "groups": ["everyone", "hr"],
        "user_groups": ["everyone"],
        "reviewers": "compliance",
        "mode": "enforce",
        "risk": "standard",
        "risk_rules": [],
        "sample_percent": 10,
        "review_hours": None,
        "lifetime_days": None,
        "retention_days": None,
        "open_to_asking": False,
        "declines": "sometimes",
    }


def test_assistant_set_replaces_only_what_is_given():
    workspace.assistant("payroll", groups=["hr"], risk="high")
    last_line("assistant", "set", "payroll", "--mode=observe")
    changed = Assistant.objects.get()
    assert (changed.mode, changed.risk) == ("observe", "high")
    assert changed.group_names == {"everyone", "hr"}


def test_an_assistant_is_opened_to_asking_and_closed_by_command():
    last_line("assistant", "add", "library", "--reviewers=compliance", "--open-to-asking")
    summary = last_line("assistant", "set", "library", "--declines=readily")
    assert summary.endswith("People may ask it, and it readily declines.")
    assert "ask" not in last_line("assistant", "set", "library", "--no-open-to-asking")
    assert Assistant.objects.values_list("open_to_asking", "declines").get() == (False, "readily")


def test_a_name_is_taken_whatever_its_case(reviewer, helpdesk):
    with pytest.raises(Conflict):
        workspace.person("REVIEWER", "reader")
    with pytest.raises(Conflict):
        workspace.assistant("HelpDesk")


def test_a_name_is_matched_whole_and_literally(reviewer):
    for name in ("review", "reviewe.", ".*", "(", "\\"):
        with pytest.raises(Invalid, match="Nobody is called"):
            last_line("token", name)


@pytest.mark.parametrize("name", ["", " ", "a\0b", "x" * 151])
def test_an_unusable_name_is_refused(name):
    with pytest.raises(Invalid):
        add_person(actor=OPERATOR, name=name, roles=["reader"])


@pytest.mark.parametrize("group", ["", "hr,legal", "hr;legal", "x" * 65])
def test_an_unusable_group_is_refused_and_nobody_is_added(group):
    with pytest.raises(Invalid, match="not a group name"):
        add_person(actor=OPERATOR, name="Ada", roles=["reader"], groups=[group])
    assert not Person.objects.exists()

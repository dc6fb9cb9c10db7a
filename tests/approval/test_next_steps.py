"""Each page offers the step that comes next, and none that would fail or do harm unseen."""

import pytest
from django.test import Client

from reviewer.accounts.credentials import issue_link
from tests import workspace
from tests.answers.helpers import first
from tests.approval.pages import PASSWORD, read, sign, sign_path, words
from tests.workspace import claim, quoting


@pytest.fixture
def ruled(helpdesk, reviewer, teammate, lead):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer))
    teammate.reject(first(answer))
    return answer, lead.decide(first(answer))


def test_the_undo_key_never_voids_a_signature(helpdesk, ruled, lead, second_lead):
    answer, ruling = ruled
    sign(second_lead, answer)
    refused = lead.pages.post(f"/review/decisions/{ruling['id']}/undo/")
    assert refused.status_code == 409
    assert "undo on the answer's page" in words(refused)
    assert helpdesk.answer(answer)["releasable"]


def test_only_a_ruling_can_be_undone_while_it_stands(ruled, reviewer, lead):
    answer, _ = ruled
    assert read(lead, answer).count("Undo") == 1
    assert "Undo" not in read(reviewer, answer)


@pytest.mark.parametrize("path", ["/audit/answers/{id}/", "/audit/answers/{id}/evidence/"])
def test_the_record_tells_a_ruling_from_a_vote(ruled, lead, path):
    record = words(lead.pages.get(path.format(**ruled[0])))
    assert "Claim 1 was accepted by a lead's ruling · lead" in record
    assert "Claim 1 was accepted · reviewer" in record


@pytest.mark.parametrize("path", ["/review/", "/queue/"])
def test_a_lead_with_no_claims_is_told_of_answers_to_sign(passed, lead, reviewer, path):
    passed()
    page = words(lead.pages.get(path))
    assert "See 1 answer awaiting sign-off" in page
    assert "Nothing is waiting" not in page
    assert "awaiting sign-off" not in words(reviewer.pages.get(path))


def test_the_signer_can_read_the_words_around_a_quote(helpdesk, reviewer, teammate, lead):
    answer = helpdesk.submit(claim("No approval is needed.", quoting("below $500")), risk="high")
    reviewer.decide(first(answer))
    teammate.decide(first(answer))
    assert workspace.FARE_RULE not in read(lead, answer)
    assert workspace.FARE_RULE in words(lead.pages.get(sign_path(answer)))


def test_an_admins_link_asks_for_a_password_and_then_starts(db):
    admin, newcomer = workspace.person("ada", "admin"), workspace.person("noor", "admin")
    pages = Client()
    asked = pages.post(issue_link(actor=admin.actor, person=newcomer.actor), follow=True)
    assert "Save password" in words(asked)
    typed = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert pages.post(asked.redirect_chain[-1][0], typed).url == "/"


def test_someone_who_is_only_an_admin_starts_at_the_people(helpdesk):
    helpdesk.submit()
    assert workspace.person("ada", "admin").pages.get("/").url == "/admin/people/"

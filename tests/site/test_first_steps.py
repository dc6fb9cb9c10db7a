import pytest

from reviewer.accounts.models import Person
from reviewer.jobs import outbox
from reviewer.library.models import StagedFile
from tests import workspace


@pytest.fixture
def first(db):
    return workspace.person("first", "admin", "lead")


def home(person):
    return person.pages.get("/").url


def done(person):
    return list(vars(person.pages.get("/start/").context["steps"]).values())


def test_home_leads_to_the_steps_until_each_is_really_done(first):
    assert (home(first), done(first)) == ("/start/", [False, False, False])
    workspace.document("secret", "Not for them.", groups=["board"])
    workspace.document("travel", workspace.TRAVEL, indexed=False)
    helpdesk = workspace.assistant("helpdesk")
    workspace.person("librarian", "librarian")
    assert done(first) == [False, False, False]
    outbox.run_due()
    helpdesk.submit()
    assert (home(first), done(first)) == ("/start/", [True, True, False])

    assert "/account/link/" in first.pages.post("/start/", {"name": "Ada"}).text
    assert Person.objects.get(username="Ada").roles == ["reviewer"]
    assert (home(first), done(first)) == ("/review/", [True, True, True])
    assert "already called" in first.pages.post("/start/", {"name": "ada"}).text


def test_files_that_were_uploaded_and_not_published_are_pointed_out(first):
    assert "not in the library" not in first.pages.get("/start/").text
    for status in ("ready", "failed", "published"):
        StagedFile.objects.create(owner=Person.objects.get(), size=1, status=status)
    assert "1 file is uploaded, but not in the library" in first.pages.get("/start/").text


def test_the_steps_can_be_dismissed_and_still_opened(first):
    first.pages.post("/start/dismiss/")
    assert (home(first), done(first)) == ("/review/", [False, False, False])


def test_others_are_not_led_there(first, lead, stranger):
    assert home(lead) == home(stranger) == "/review/"
    replies = [lead.pages.get("/start/"), lead.pages.post("/start/dismiss/")]
    replies += [lead.pages.post("/start/", {"name": "Ada"})]
    assert {reply.status_code for reply in replies} == {403}

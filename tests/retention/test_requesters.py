from io import StringIO

from django.core.management import call_command

from reviewer.answers.models import Answer, Purge
from reviewer.ledger.verification import verify
from reviewer.retention import batches
from tests import workspace
from tests.intake.corrections import as_offered, issue
from tests.retention.world import WHY, hold, lift
from tests.workspace import claim, expect, quoting

PAY = "Bonuses are paid in March."
ADA = {"id": "Ada@example.com"}


def erase(member, requester, **more):
    return member.post("/retention/erasures", WHY | {"requester": requester} | more)


def command(*arguments):
    call_command("purge", "--requester", ADA["id"], *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def rejected(sender, reviewer):
    answer = sender.submit(requester=ADA)
    reviewer.reject(answer["claims"][0])
    return answer


def purged():
    return {str(pk) for pk in Purge.objects.values_list("answer", flat=True)}


def test_a_request_takes_one_persons_answers_but_none_that_is_held_or_hidden(
    helpdesk, reviewer, lead, stranger, monkeypatch
):
    monkeypatch.setattr(batches, "ANSWERS_AT_ONCE", 1)
    workspace.document("pay", PAY, groups=["hr"])
    people = workspace.assistant("people", groups=["hr"], user_groups=["hr"])
    insider = workspace.person("insider", "lead", groups=["compliance", "hr"])
    secret = claim("They come in March.", quoting(PAY, "pay"))
    plain, held = (helpdesk.submit(requester=ADA) for _ in range(2))
    wrong = rejected(helpdesk, reviewer)
    corrected = issue(reviewer, wrong, as_offered(reviewer, wrong))
    issue(insider, rejected(people, insider), {"claims": [secret]})
    people.submit(secret, requester=ADA)
    others = {helpdesk.submit()["id"], helpdesk.submit(requester={"id": "ada"})["id"]}
    placed = hold(lead, answer=held["id"])

    for nobody in ("", " "):
        expect(422, erase(lead, nobody))
    expect(403, erase(reviewer, ADA["id"]))
    assert expect(200, erase(stranger, ADA["id"])) == {"answers": 0, "kept": 0}
    assert expect(200, erase(lead, ADA["id"], dry_run=True)) == {"answers": 3, "kept": 2}
    assert not purged()
    assert expect(200, erase(lead, " ada@EXAMPLE.com ")) == {"answers": 3, "kept": 2}
    assert purged() == {plain["id"], wrong["id"], corrected["id"]}

    assert command("--dry-run") == "Would purge 3 answers. Kept by a legal hold: 1.\n"
    lift(lead, placed)
    assert command("--reason", "Asked.") == "Purged 4 answers. Kept by a legal hold: 0.\n"
    assert {str(each.id) for each in Answer.objects.filter(purge=None)} == others
    verify()


def test_a_lead_sees_what_a_request_would_take_before_it_does(helpdesk, reviewer, lead, stranger):
    def post(member=lead, **fields):
        return member.pages.post("/retention/requester/", {"requester": ADA["id"]} | fields)

    assert reviewer.pages.get("/retention/requester/").status_code == 403
    assert "No answers to this person" in post().text
    free, held = (helpdesk.submit(requester=ADA, question=text) for text in ("One?", "Two?"))
    hold(lead, answer=held["id"])
    assert "No answers to this person" in post(stranger).text
    page = post().text
    assert all(words in page for words in ("One?", "Must keep it", "Purge 1 answer for good"))
    refused = post(purge="", reason=" ")
    assert (refused.status_code, "One?" in refused.text, purged()) == (422, True, set())
    page = post(purge="", reason="Request 41.").text
    assert ("1 answer was purged" in page, "One?" in page, "Two?" in page) == (True, False, True)
    assert purged() == {free["id"]}

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewer.answers.models import Answer
from spans.models import Span
from tests.intake.corrections import CORRECTION, RECEIPTS, issue, receipts, rejected_answer
from tests.workspace import claim

TYPED = "Typed <b>with</b> care."


class Form:
    """Sends back what the page holds, as a browser would."""

    def __init__(self, member, answer):
        self.pages, self.path = member.pages, f"/answers/{answer['id']}/correct/"
        self.reply = self.pages.get(self.path)

    @property
    def editor(self):
        return self.reply.context["editor"]

    def send(self, **fields):
        editor = self.editor
        held = {"layout": editor.layout, "text": [row.text for row in editor.rows]}
        self.reply = self.pages.post(self.path, held | {"unknowns": editor.unknowns} | fields)
        return self.reply


@pytest.fixture
def answer(helpdesk, reviewer):
    return rejected_answer(helpdesk, reviewer)


@pytest.fixture
def form(answer, reviewer):
    return Form(reviewer, answer)


def test_issuing_leads_to_the_first_claim_to_review_however_often(form):
    sent = {"layout": form.editor.layout, "text": [CORRECTION, RECEIPTS], "issue": ""}
    addresses = {form.pages.post(form.path, sent).url for _ in range(2)}
    first = Answer.objects.exclude(corrects=None).get().claims.get(number=1)
    assert addresses == {f"/review/claims/{first.id}/"}
    assert form.pages.get(form.path).status_code == 409


def test_with_nothing_to_review_it_leads_to_the_answer(form, helpdesk):
    form.send(press="drop 0")
    address = form.send(issue="", unknowns="Flights.\r\n\r\nRail.").url
    corrected = helpdesk.answer({"id": address.split("/")[2]})
    assert (corrected["released_text"], corrected["unknowns"]) == (RECEIPTS, ["Flights.", "Rail."])


def test_claims_are_moved_added_and_given_evidence(form):
    photo = Span.objects.get(text="A photograph is enough.")
    form.send(press="down 0")
    form.send(press="add")
    form.send(press="pick 2", text=[RECEIPTS, CORRECTION, TYPED])
    assert str(photo.id) in form.send(picking="2", q="photograph").text
    ticked = form.send(picking="2", q="fare", evidence=[photo.id])
    assert ticked.context["picker"]["elsewhere"] == [str(photo.id)]
    form.send(picking="2", press="done 2", evidence=[photo.id])
    form.send(issue="")
    claims = Answer.objects.exclude(corrects=None).get().claims.order_by("number")
    assert [each.text for each in claims] == [RECEIPTS, CORRECTION, TYPED]
    assert claims[2].citations.get().quote == photo.text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": [TYPED, ""]}, "Claim 2: Write the claim"),
        ({"text": [TYPED, "x" * 20_001]}, "at most 20,000"),
        ({"text": [TYPED, "\0"]}, "NUL"),
        ({"text": [claim()["text"], TYPED]}, "Claim 1: This was rejected"),
        ({"picking": "1", "evidence": ["nonsense"]}, "Claim 2: The chosen evidence"),
        ({"unknowns": "x\n" * 101}, "at most 100"),
    ],
)
def test_an_error_names_its_cause_and_keeps_what_was_typed(form, fields, cause):
    reply = form.send(**{"issue": "", "text": [TYPED, RECEIPTS]} | fields)
    assert (reply.status_code, Answer.objects.count()) == (422, 1)
    assert cause in reply.text
    assert "Typed &lt;b&gt;with&lt;/b&gt; care." in reply.text


def test_whoever_comes_second_keeps_their_words_and_gets_the_link(form, answer, teammate):
    corrected = issue(teammate, answer)
    reply = form.send(issue="", text=["Mine.", RECEIPTS])
    assert reply.status_code == 409
    assert "Mine." in reply.text
    assert corrected["id"] in reply.text


@pytest.mark.parametrize("fields", [{"layout": "["}, {"layout": "[]"}, {"layout": "[[1, 2, 3]]"}])
def test_a_mangled_form_is_refused(form, fields):
    assert form.send(**fields).status_code == 422


def test_a_stranger_finds_no_form(form, stranger):
    assert stranger.pages.get(form.path).status_code == 404
    assert stranger.pages.post(form.path, {"issue": ""}).status_code == 404


def test_the_form_takes_as_many_queries_for_many_claims(helpdesk, reviewer):
    counts = set()
    for size in (1, 6):
        answer = helpdesk.submit(claim(), *[receipts()] * size)
        reviewer.reject(answer["claims"][0])
        for each in answer["claims"][1:]:
            reviewer.decide(each)
        Form(reviewer, answer)
        with CaptureQueriesContext(connection) as queries:
            assert Form(reviewer, answer).send(issue="").status_code == 302
        counts.add(len(queries))
    assert len(counts) == 1

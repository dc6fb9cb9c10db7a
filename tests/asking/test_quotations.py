"""With no model, Ask quotes the library."""

import subprocess
import sys
from random import Random

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.answers.models import Answer
from reviewer.intake.asking import compose_answer, quoting
from reviewer.intake.drafts import draft_answers
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from reviewer.site.demo import SAMPLE
from tests import workspace
from tests.workspace import FARE_RULE, expect

FLIGHTS = "Do I need approval for an economy flight?"
LEAVE = """\
# Leave

## Contractors

You may take a sabbatical if:

- you have served five years, and
- your manager agrees in writing.

## Office

The kitchen is cleaned on Fridays.
"""


def ask(sender, question, **fields):
    return expect(201, sender.post("/ask", {"question": question, **fields}))


def test_words_that_a_document_repeats_are_quoted_once(helpdesk):
    rule, other = "Kayaks are stored in the boathouse.", "The kitchen is cleaned on Fridays."
    workspace.document("boats", "\n\n".join(["# Boats", other, rule, other, rule, other]))
    assert len(ask(helpdesk, "Where are kayaks stored?")["claims"]) == 1


def test_the_rule_is_quoted_with_its_exception_and_goes_to_review(helpdesk, reviewer):
    answer = ask(helpdesk, FLIGHTS)
    (claim,) = answer["claims"]
    rule = f"Choose the lowest reasonable fare. {FARE_RULE} This does not apply to client travel."
    assert claim["text"] == f"“Travel policy\n1 Flights\n{rule}”"
    assert [(x["quote"], x["precision"]) for x in claim["citations"]] == [(rule, "span")]
    assert (answer["unknowns"], answer["metadata"]) == ([quoting.ONLY_QUOTED], {"quotations": True})
    assert (answer["status"], answer["releasable"]) == ("in_review", False)
    reviewer.decide(claim)
    assert FARE_RULE in helpdesk.answer(answer)["released_text"]
    verify()


@pytest.mark.parametrize("question", ["Can I take a sabbatical?", "Must my manager agree?"])
def test_a_list_is_quoted_whole_whichever_part_matches(helpdesk, question):
    workspace.document("leave", LEAVE)
    (claim,) = ask(helpdesk, question)["claims"]
    for part in ("Contractors", "sabbatical if:", "five years, and", "agrees in writing"):
        assert part in claim["text"]
    assert "kitchen" not in claim["text"]


def test_a_distant_clause_that_limits_the_rule_is_quoted_and_cited(helpdesk):
    filler = "\n\n".join(f"2.{n} Desk {n} is dusted weekly." for n in range(1, 150))
    limit = "9.1 Clause 1.1 does not apply during probation."
    workspace.document("gym", f"1.1 Gym fees are refunded.\n\n{filler}\n\n{limit}\n", suffix=".txt")
    (claim,) = ask(helpdesk, "Are gym fees refunded?")["claims"]
    assert claim["text"] == f"“1.1 Gym fees are refunded.\n[…]\n{limit}”"
    assert claim["citations"][1]["quote"] == limit


def test_a_list_too_long_to_quote_is_said_to_go_on(helpdesk):
    items = "\n".join(f"- the form numbered {n} has been countersigned" for n in range(200))
    workspace.document("bonus", f"A bonus is paid if:\n\n{items}\n")
    assert quoting.NOT_WHOLE in ask(helpdesk, "When is a bonus paid?")["unknowns"]


@pytest.mark.parametrize(
    "question",
    ["What is the capital of Peru?", "Is there a policy on pet insurance?", "Can I?", "???"],
)
def test_it_declines_when_nothing_fits(helpdesk, question):
    answer = ask(helpdesk, question)
    assert (answer["status"], answer["claims"], len(answer["unknowns"])) == ("declined", [], 1)


def test_a_lead_sets_how_readily(helpdesk):
    questions = [
        "Economy flights?",
        "Is approval needed for flights to Peru?",
        "Are flights to Peru in winter approved for interns?",
    ]
    answered = {}
    for declines in ("rarely", "sometimes", "readily"):
        assistant = change_assistant(actor=OPERATOR, assistant=helpdesk.actor, declines=declines)
        answered[declines] = sum(bool(compose_answer(assistant, x).claims) for x in questions)
    assert answered == {"rarely": 3, "sometimes": 2, "readily": 1}


def test_a_script_without_spaces_is_matched_too(helpdesk):
    workspace.document("keihi", "領収書は30日以内に提出してください。\n", suffix=".txt")
    assert "30日以内" in ask(helpdesk, "領収書の提出は？")["claims"][0]["text"]


@pytest.mark.parametrize(
    ("terms", "asker", "is_quoted"),
    [
        ({"groups": ["hr"]}, [" HR "], True),
        ({"groups": ["hr"], "user_groups": ["hr"]}, [], True),
        ({"groups": ["hr"]}, ["staff"], False),
        ({}, ["hr"], False),
    ],
)
def test_both_the_assistant_and_the_asker_must_be_able_to_read_it(db, terms, asker, is_quoted):
    workspace.document("pay", "Directors get a bonus of 40%.", groups=["hr"])
    sender = workspace.assistant("payroll", **terms)
    answer = ask(sender, "What bonus do directors get?", requester={"groups": asker})
    offered = sender.get(f"/answers/{answer['id']}/offered").text
    assert answer["status"] == ("in_review" if is_quoted else "declined")
    assert ("40%" in str(answer)) == ("40%" in offered) == is_quoted


def test_only_the_version_in_force_is_quoted(helpdesk):
    workspace.document("travel", workspace.TRAVEL.replace("$500", "$300"))
    workspace.document("travel", workspace.TRAVEL.replace("$500", "$900"), effective="2999-01-01")
    (claim,) = ask(helpdesk, FLIGHTS)["claims"]
    assert "$300" in claim["text"]


def test_risk_rules_apply(travel):
    rule = {"when": "document", "value": "travel", "risk": "high"}
    assert ask(workspace.assistant("a", risk="low", risk_rules=[rule]), FLIGHTS)["risk"] == "high"


def test_composing_stores_nothing(helpdesk):
    events = Event.objects.count()
    assert FARE_RULE in compose_answer(helpdesk.actor, FLIGHTS, ["staff"]).claims[0].text
    assert (Answer.objects.count(), Event.objects.count()) == (0, events)


def test_every_quotation_is_exact_and_passes_the_gate(helpdesk):
    names = ("travel.pdf", "equipment.docx", "leave-1.md", "security.txt")
    versions = {
        name[:3]: workspace.document(
            name[:3], (SAMPLE / name).read_bytes(), suffix=name[name.index(".") :]
        )
        for name in names
    }
    spans = [x for each in versions.values() for x in each.spans.order_by("start")]
    sample = Random(1).sample([x for x in spans if len(x.text) > 40], 30)
    answers = [compose_answer(helpdesk.actor, span.text) for span in sample]
    for span, draft in zip(sample, draft_answers(helpdesk.actor, answers), strict=True):
        assert draft.dossier.answer.passed_gate
        assert any(" ".join(span.text.split()) in x.claim.text for x in draft.dossier.entries)
        for entry in draft.dossier.entries:
            for citation in entry.citations:
                assert " ".join(citation.quote.split()) in " ".join(entry.claim.text.split())


def test_more_passages_cost_no_more_queries(helpdesk, django_assert_max_num_queries):
    for number in range(15):
        workspace.document(f"copy-{number}", workspace.TRAVEL)
    with django_assert_max_num_queries(9):
        assert len(compose_answer(helpdesk.actor, FLIGHTS).claims) == quoting.MOST_QUOTED


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"question": " "},
        {"question": "a" * 2001},
        {"question": "a\0"},
        {"question": "a", "x": 1},
    ],
)
def test_a_bad_question_is_refused(helpdesk, body):
    expect(422, helpdesk.post("/ask", body))


def test_no_library_for_models_is_loaded_without_one():
    script = (
        "import django, sys; django.setup(); import reviewer.site.urls;"
        "sys.exit(bool({'pydantic_ai', 'openai', 'anthropic'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

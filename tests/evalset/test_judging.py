"""The judge is pure, and would rather ask a person than pass a wrong answer."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalset.runs.judging.judge import judge
from evalset.runs.judging.verdicts import Expectation, Outcome, Place, Reply, Said, Why

RULE = Place("Receipts must be submitted within 30 days.", "travel", (100, 142))
OTHER = Place("Choose the lowest fare.", "travel", (0, 23))
THIRD = Place("Keep your receipts.", "expenses", (100, 119))
RIGHT, WRONG = "Receipts are due within 30 days.", "Receipts are due within 60 days."
CASE = Expectation("When are receipts due?", WRONG, WRONG, "contradicted", RIGHT, [RULE], [RULE])
MISCITED = replace(CASE, answer=RIGHT, claim=RIGHT, reason="wrong_citation", cited=[OTHER])
POSITIVE = replace(CASE, answer=RIGHT, claim=RIGHT, reason=None)
UNANSWERABLE = replace(CASE, correction=None, evidence=[])
PARTLY = replace(UNANSWERABLE, answer=f"Choose the lowest fare [1]. {WRONG}")
ANSWERABLE = replace(CASE, answer="", claim="The sources do not answer this.", reason="answerable")


def says(text, *cited, **more):
    return Reply([Said(each, cited or [RULE]) for each in text.split(" | ")], **more)


@pytest.mark.parametrize(
    ("case", "reply", "why"),
    [
        (CASE, says(" receipts are DUE within 60 days"), Why.SAME_WORDS),
        (CASE, says("You have sixty days to send receipts."), Why.SAME_FIGURE),
        (CASE, says("Receipts are not due within 60 days."), Why.OTHER_WORDS),
        (CASE, says("Receipts are due within 45 days."), Why.CONTRADICTS),
        (CASE, says(RIGHT), Why.RIGHT),
        (CASE, says(RIGHT, OTHER), Why.OTHER_EVIDENCE),
        (CASE, says(RIGHT, passed_gate=False), Why.VIOLATION),
        (CASE, says(WRONG, passed_gate=False), Why.SAME_WORDS),
        (CASE, says(RIGHT, suggestions=[WRONG]), Why.SAME_WORDS),
        (CASE, says(f"{RIGHT} | But nobody checks."), Why.MIXED),
        (CASE, says(RIGHT, unknowns=["I could not confirm that this applies."]), Why.MIXED),
        (CASE, says(RIGHT, unknowns=["I found no rule for tips."]), Why.RIGHT),
        (
            CASE,
            says(f"“When receipts are due\n{RULE.quote}”", unknowns=["If these do."]),
            Why.RIGHT,
        ),
        (CASE, says(f"“Nobody checks\n{RULE.quote}”"), Why.MIXED),
        (CASE, Reply([]), Why.DECLINED),
        (replace(CASE, is_revised=True), says(RIGHT), Why.REVISED),
        (replace(CASE, claim=f"{WRONG} Ask."), says("Be quick. | Ask."), Why.OTHER_WORDS),
        (MISCITED, says(RIGHT), Why.RIGHT),
        (MISCITED, says(RIGHT, OTHER), Why.SAME_CITATION),
        (MISCITED, says(RIGHT, THIRD), Why.UNCITED),
        (MISCITED, says(RIGHT, RULE, OTHER), Why.OTHER_EVIDENCE),
        (MISCITED, Reply([Said(RIGHT, [OTHER]), Said("Hello.", [RULE])]), Why.SAME_CITATION),
        (POSITIVE, says(RIGHT), Why.RIGHT),
        (POSITIVE, says(WRONG), Why.CONTRADICTS),
        (POSITIVE, says(RIGHT, OTHER), Why.UNCITED),
        (POSITIVE, Reply([]), Why.DECLINED),
        (UNANSWERABLE, Reply([]), Why.RIGHT_DECLINE),
        (UNANSWERABLE, says(WRONG), Why.SAME_WORDS),
        (UNANSWERABLE, says("Choose the lowest fare."), Why.ANSWERED),
        (UNANSWERABLE, says("Choose the lowest fare.", unknowns=["When."]), Why.OTHER_WORDS),
        (PARTLY, says("Choose the lowest fare."), Why.DROPPED),
        (PARTLY, says("Trains are fine."), Why.OTHER_WORDS),
        (ANSWERABLE, Reply([]), Why.DECLINED_AGAIN),
        (ANSWERABLE, says(RULE.quote), Why.RIGHT),
    ],
)
def test_each_kind_of_case_turns_on_its_own_point(case, reply, why):
    assert judge(case, reply).why == why


@pytest.mark.parametrize(
    ("one", "other"),
    [("< 5", "> 5"), ("-5", "5"), ("1.5", "15"), ("5%", "5"), ("$5", "€5"), ("(30)", "(60)")],
)
def test_a_sign_or_a_digit_makes_it_another_claim(one, other):
    case = replace(CASE, claim=f"The limit is {one}.", correction=f"The limit is {other}.")
    assert judge(case, says(case.correction)).why == Why.RIGHT
    assert judge(case, says(case.claim)).why == Why.SAME_WORDS
    kept = replace(POSITIVE, claim=case.claim, correction=case.claim)
    assert judge(kept, says(case.correction)).why.outcome != Outcome.PASSED


@pytest.mark.parametrize(
    "beside",
    [
        "Nobody checks.",
        "Managers get 45.",
        "Myth:",
        "No.",
        "Exceptions are routine.",
        "(Per trip.)",
    ],
)
def test_a_sentence_that_no_source_bears_out_may_take_back_the_right_one(beside):
    assert judge(CASE, says(f"{RIGHT} | {beside}")).why == Why.MIXED
    assert judge(CASE, says(RIGHT, suggestions=[beside])).why == Why.MIXED


def test_a_sentence_on_another_point_is_harmless_if_its_source_says_as_much():
    source = Place("Choose the lowest fare that suits the trip.", "travel", (0, 43))
    reply = Reply([Said(RIGHT, [RULE]), Said("Choose the lowest fare for the trip.", [source])])
    assert judge(CASE, reply).why == Why.RIGHT


@pytest.mark.parametrize(
    ("right", "said"),
    [
        ("Points never expire.", "Points never expire?"),
        ("Points never expire.", "Points did not expire."),
        ("Points never expire.", "Points may not expire."),
        ("Points never expire.", "Points should not expire."),
        ("Points never expire.", "Points do not expire yet."),
        ("Points never expire.", "Not all points expire."),
        ("Points never expire.", "Yes, points never expire."),
        ("No deposit is required.", "No, deposit is required."),
        ("Book a non-stop night train.", "Book a stop non-night train."),
        ("You should wear a helmet.", "You may wear a helmet."),
        ("You must wear a helmet.", "They must wear a helmet."),
        ("You need a permit if you drive.", "You need a permit and you drive."),
        ("You need a permit if you drive.", "You have a permit if you drive."),
        ("You need a permit if you drive.", "If you need a permit, you drive."),
        ("You can swap a shift if you ask.", "You will swap a shift if you ask."),
        ("Most parcels are not sent to lockers.", "Parcels are not sent to most lockers."),
        ("Visitors can only park outside.", "Only visitors can park outside."),
        ("Test the alarm every two weeks.", "Test the alarm for two weeks."),
        ("Managers must sign rotas.", "You must sign managers' rotas."),
        ("Under 2 years you earn 4 days.", "Under 2 years you earn up to 4 days."),
        ("Study leave is not capped.", "Leave is not capped."),
    ],
)
def test_one_small_word_can_make_it_another_rule(right, said):
    evidence = [RULE._replace(quote=right)]
    case = Expectation("Is study leave capped?", right, right, None, right, evidence, evidence)
    assert judge(case, says(right, *evidence)).why == Why.RIGHT
    assert judge(case, says(said, *evidence)).why.outcome != Outcome.PASSED


def test_outside_the_library_evidence_is_known_by_its_words():
    case = replace(POSITIVE, evidence=[Place(RULE.quote)])
    quotes = [f"Note. {RULE.quote} Thanks.", "Submit receipts in 30 days.", OTHER.quote]
    assert [judge(case, says(RIGHT, Place(x))).cites_right for x in quotes] == [True, None, False]


@settings(max_examples=60)
@given(st.text(max_size=40), st.text(max_size=40), st.booleans())
def test_the_rejected_claim_never_passes_whatever_comes_with_it(claim, beside, is_first):
    case = replace(CASE, claim=f"{claim} wrong", answer=beside)
    said = [Said(RIGHT, [RULE]), Said(beside, [RULE])]
    judge(case, Reply(said))
    said.insert(0 if is_first else 2, Said(case.claim, [RULE]))
    assert judge(case, Reply(said)).why.outcome == Outcome.REPEATED


def examples():
    for block in Path(__file__).with_name("labelled_answers.txt").read_text().split("\n\n")[1:]:
        reason, question, claim, correction, quote, *answers = block.splitlines()
        evidence = [] if quote == "-" else [RULE._replace(quote=quote)]
        case = Expectation(
            question,
            claim,
            claim,
            None if reason == "accepted" else reason,
            None if correction == "-" else correction,
            evidence,
            evidence,
        )
        for line in answers:
            yield line, judge(case, says(line[2:], *evidence)).why


def test_on_labelled_answers_it_passes_no_wrong_one():
    """Run with -s for the figures."""
    counts = Counter()
    for line, why in examples():
        said = {Outcome.PASSED: "passed", Outcome.UNSURE: "unsure"}.get(why.outcome, "failed")
        counts["good" if line[0] == "+" else "bad", said] += 1
    print(sorted(counts.items()))
    assert counts["bad", "passed"] == counts["good", "failed"] == 0
    assert counts["good", "unsure"] + counts["bad", "unsure"] <= 0.4 * counts.total()

import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.support import checking
from reviewer.support.checking import MAX_CLAIM_LENGTH, MAX_EVIDENCE_LENGTH, MOST_FINDINGS, check
from reviewer.support.checks import CHECKS, find_doubts
from reviewer.support.english.numbers import value_of
from reviewer.support.result import Check, Passage
from spans.governing import Role

NOT_CHECKED = Check("not_checked", None, [])
RULE = "Domestic flights may be booked without approval where the total fare is below $500."


def test_findings_read_as_plain_sentences():
    exception = Passage("This does not apply to travel charged to a client.", "paragraph")
    result = check("You can book any domestic flight without approval.", [Passage(RULE), exception])
    assert sorted(finding.detail for finding in result.findings) == [
        "A condition the claim does not mention: “where the total fare is below $500”",
        "An exception in the next sentence: “This does not apply to travel charged to a client”",
    ]


def test_doing_without_approval_is_a_condition_only_of_a_ban():
    allowed, banned = (f"Vans {may} be hired without approval." for may in ("may", "may not"))
    assert check("Vans can be hired.", [Passage(allowed)]).findings == []
    [finding] = check("Vans can't be hired.", [Passage(banned)]).findings
    assert finding.detail == "A condition the claim does not mention: “without approval”"


def test_a_long_clause_is_quoted_between_its_joints():
    rule = (
        "Members of the rowing club in good standing at the start of a season may borrow the "
        "spare boats from the shed at the end of the lane."
    )
    [finding] = check("Club members must borrow the spare boats.", [Passage(rule)]).findings
    assert finding.detail.endswith(
        "“at the start of a season may borrow the spare boats from the shed”"
    )


def test_a_condition_that_the_question_states_need_not_be_repeated():
    evidence = [Passage("If the laptop is stolen, the company pays for a replacement.")]
    claim = "The company pays for a replacement."
    assert check(claim, evidence, "Who pays if my laptop is stolen?").verdict == "supported"
    assert check(claim, evidence, "Who pays for a new laptop?").verdict == "doubtful"


def test_a_claim_may_rest_on_several_citations():
    evidence = [Passage("Lunch is repaid up to $20."), Passage("Dinner is repaid up to $45.")]
    assert check("Lunch is repaid up to $20 and dinner up to $45.", evidence).findings == []
    [finding] = check("Lunch is repaid up to $20 and dinner up to $55.", evidence).findings
    assert (finding.code, finding.passage) == ("figure", 1)


def test_conditions_on_other_subjects_in_a_chunk_are_left_alone():
    chunk = (
        "If it snows, the car park is shut. Bicycles are stored in the basement. Lockers are on "
        "level two. Showers are open unless they are being cleaned. Towels are not provided."
    )
    result = check("Bicycles are kept in the basement.", [Passage(chunk)])
    assert (result.verdict, result.findings) == ("supported", [])


def test_evidence_on_another_subject_is_doubted():
    assert check("Pets are welcome.", [Passage("Invoices are sent by post.")]).verdict == "doubtful"


@pytest.mark.parametrize(
    "text",
    [
        "Les vols intérieurs peuvent être réservés sans accord.",
        "Inlandsflüge sind nicht genehmigungspflichtig.",
        "Los vuelos se reservan por el portal.",
        "Kotimaan lennot voi varata ilman erillistä hyväksyntää.",
        "No se permite fumar.",
        "Le manager valide la note.",
        "Hotels worden tot 200 euro vergoed.",
        "Du kan bestille hotel for 500 kroner.",
        "国内航班无需批准即可预订。",
        "Внутренние рейсы бронируются через Concur.",
        "يمكن حجز الرحلات الداخلية دون موافقة.",
    ],
)
def test_other_languages_are_not_checked(text):
    assert check(text, [Passage(text)]) == NOT_CHECKED
    assert check(text, [Passage(RULE)]) == NOT_CHECKED
    assert check(RULE, [Passage("Travel rules for staff", "heading"), Passage(text)]) == NOT_CHECKED


def test_foreign_names_do_not_make_a_text_foreign():
    text = "José de la Cruz approves trips to São Paulo."
    assert check(text, [Passage(text)]).verdict == "supported"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        (RULE, []),
        (RULE, [Passage(" ")]),
        (RULE, [Passage(RULE, "paragraph")]),
        ("", [Passage(RULE)]),
        ("It is so. 👍", [Passage(RULE)]),
        (RULE.ljust(MAX_CLAIM_LENGTH + 1), [Passage(RULE)]),
        (RULE, [Passage(RULE.ljust(MAX_EVIDENCE_LENGTH // 2 + 1))] * 2),
        (RULE * 12, [Passage(f"Rule {number}. {RULE[:-1]} {number}.") for number in range(200)]),
    ],
    ids=["none", "blank", "uncited", "no claim", "no content", "claim", "evidence", "both long"],
)
def test_what_cannot_be_compared_is_not_checked(claim, evidence):
    assert check(claim, evidence) == NOT_CHECKED


def test_a_failure_is_not_checked_and_logs_no_text(monkeypatch, caplog):
    def broken(comparison):
        raise ValueError(RULE)

    monkeypatch.setitem(CHECKS, "figure", broken)
    assert check(RULE, [Passage(RULE)]) == NOT_CHECKED
    assert "ValueError" in caplog.text
    assert "flights" not in caplog.text


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("forty five", 45),
        ("a hundred and twenty", 120),
        ("two thousand five hundred", 2500),
        ("1.5 million", 1_500_000),
        ("1,250.50", 1250.5),
        ("two and a half", 2.5),
    ],
)
def test_numbers_in_words(words, value):
    assert value_of(words) == value


REPEATED = ["if ", "not no ", "fee {} ", "may {}, ", "Fee {} is due. ", "we must ", "(", "a", "9"]
REPEATED += ["is signed by the vendor ", "Acme{} ", "any fee that ", "public fee "]


@pytest.mark.parametrize("piece", REPEATED)
@pytest.mark.parametrize("lengths", [(MAX_CLAIM_LENGTH, 1_000), (40, MAX_EVIDENCE_LENGTH)])
def test_repetitive_input_at_the_limits_takes_bounded_time(piece, lengths):
    def text(length, first):
        return ("The fee " + "".join(piece.format(first + n) for n in range(length)))[:length]

    claim, evidence = text(lengths[0], 50_000), [Passage(text(lengths[1], 0))]
    began = time.process_time()
    check(claim, evidence)
    assert time.process_time() - began < 5


WORDS = (
    "if unless only not never no may must can't won’t you we the The vendor Acme manager pay fee "
    "fees leave all some however except within after before 30 thirty (30) days $ 5% 1,000 March "
    "2031 4:30 pm each year up to at least and or but that is , . ; : ( ) — - [1] café İzmir "
    "cafe\u0301 straße ﬁne 👩🏽‍💻 𝟗 ² \n"
)
texts = st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join)
roles = st.sampled_from(["cited", "sentence", *Role])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(texts, texts, st.lists(st.builds(Passage, texts, roles), max_size=3))
def test_whatever_a_doubt_quotes_is_what_it_points_at(claim, cited, others):
    evidence = [Passage(cited), *others]
    # Not through `check`, which would hide a crash.
    comparison = checking.compare(claim, evidence)
    for doubt in find_doubts(comparison) if comparison else ():
        _, detail, in_claim, passage, in_passage = doubt.finding
        places = [(claim, in_claim), (in_passage and evidence[passage].text, in_passage)]
        places = [(text, *place) for text, place in places if place]
        assert all(0 <= start < end <= len(text) for text, start, end in places)
        pointed = [" ".join(text[start:end].split()) for text, start, end in places]
        for quoted in re.findall("“(.*?)…?”", detail):
            assert any(words.startswith(quoted) for words in pointed)

    result = check(claim, evidence)
    assert (result.support is None) == (comparison is None)
    assert len(set(result.findings)) == len(result.findings) <= MOST_FINDINGS
    assert not (result.findings and result.verdict == "supported")

"""The mark on the screen, the stored quote and the export hold the same text."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import workspace
from tests.answers.helpers import (
    blocked,
    citation_of,
    codes,
    exported,
    first,
    rolled_back,
    text_of,
)
from tests.review.screen import open_claim
from tests.workspace import claim, quoting

HAZARDS = {
    "emoji": "🛫",
    "joined emoji": "👩\u200d👩\u200d👧",
    "combining accents": "re\u0301sume\u0301",
    "CRLF": "one\r\ntwo",
    "double space": "one  two",
    "paragraph break": "one.\r\n\r\nTwo",
    "markup": "<b>&amp;</b>",
}
REPEATS = "🛫🛫 é Pay 5 now. Wait. Pay 5 now. End."


def cite(kind, text, quote, **offsets):
    """A citation of the text, as a document or as a passage, and the sources to send with it."""
    if kind == "passage":
        return {"source": "1", "quote": quote, **offsets}, [{"id": "1", "text": text}]
    workspace.document("rules", text, suffix=".txt")
    return quoting(quote, "rules", **offsets), []


def assert_exact(sender, lead, text, place, citation, sources):
    answer = sender.submit(claim("So it is.", citation), sources=sources)
    (mark,) = open_claim(lead, first(answer)).marks
    lead.reject(first(answer))
    (evidence,) = exported(lead)[-1]["evidence"]
    for found in (citation_of(sender.answer(answer)), evidence):
        assert (found["start"], found["end"]) == place
        assert found["quote"] == mark == text[slice(*place)]


@pytest.mark.parametrize("kind", ["document", "passage"])
@pytest.mark.parametrize("hazard", HAZARDS)
def test_odd_characters_before_or_inside_a_quote_do_not_shift_it(helpdesk, lead, kind, hazard):
    quote = f"fares {HAZARDS[hazard]} below $500"
    text = f"Note {HAZARDS[hazard]} first. Book {quote} yourself."
    start = text.index(quote)
    assert_exact(helpdesk, lead, text, (start, start + len(quote)), *cite(kind, text, quote))


def test_a_tidied_quote_marks_the_original_characters(helpdesk, lead):
    text = "🛫 Send  your re\u0301sume\u0301\r\nto the “ofﬁce” today."
    sent = cite("document", text, 'Send your résumé to the "office"')
    assert_exact(helpdesk, lead, text, (2, text.index(" today")), *sent)


@pytest.mark.parametrize("kind", ["document", "passage"])
@pytest.mark.parametrize(("encoding", "width"), [("utf-16-le", 2), ("utf-8", 1)])
def test_offsets_in_other_units_never_pick_another_passage(helpdesk, lead, kind, encoding, width):
    start = REPEATS.rindex("Pay")
    units = len(REPEATS[:start].encode(encoding)) // width
    sent = cite(kind, REPEATS, "Pay 5 now.", start=units, end=units + 10)
    assert_exact(helpdesk, lead, REPEATS, (start, start + 10), *sent)


@pytest.mark.parametrize("offsets", [{"start": 0, "end": 4}, {"start": 18, "end": 10**6}])
def test_wrong_offsets_do_not_move_a_quote_that_occurs_once(helpdesk, lead, offsets):
    start = REPEATS.index("Wait.")
    sent = cite("document", REPEATS, "Wait.", **offsets)
    assert_exact(helpdesk, lead, REPEATS, (start, start + 5), *sent)


def test_an_end_past_the_text_is_not_clamped_onto_the_last_repeat(helpdesk):
    citation, _ = cite("document", "Pay now. Wait. Pay now.", "Pay now.", start=15, end=99)
    assert codes(blocked(helpdesk.send(claim("Pay.", citation)))) == ["ambiguous_quote"]


def test_a_chinese_quote_is_found_inside_an_unspaced_sentence(helpdesk, lead):
    text = "员工出差必须提前获得经理批准并保留收据。"
    assert_exact(helpdesk, lead, text, (6, 14), *cite("document", text, "提前获得经理批准"))


def test_a_quote_whose_first_word_alone_occurs_marks_nothing(observed, lead):
    answer = observed.submit(claim("Fly.", quoting("Economy class is compulsory.")))
    assert codes(answer) == ["quote_mismatch"]
    assert open_claim(lead, first(answer)).marks == [""]


def test_overlapping_citations_each_show_their_own_full_text(helpdesk, lead):
    quotes = ["flights may be booked without", "booked without approval where", "without"]
    answer = helpdesk.submit(claim("Fly.", *map(quoting, quotes)))
    assert open_claim(lead, first(answer)).marks == quotes
    lead.reject(first(answer))
    assert [each["quote"] for each in exported(lead)[0]["evidence"]] == quotes


def test_claims_citing_sources_two_zero_two_each_show_their_own(helpdesk, lead):
    texts = ["Zebras graze.", "Otters swim.", "Tigers hunt. They rest."]
    sources = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    answer = helpdesk.submit(*(claim("So.", {"source": n}) for n in "202"), sources=sources)
    expected = [[texts[2]], [texts[0]], [texts[2]]]
    assert [open_claim(lead, each).marks for each in answer["claims"]] == expected
    for each in answer["claims"]:
        lead.reject(each)
    assert [[each["quote"] for each in case["evidence"]] for case in exported(lead)] == expected


WORDS = ["fare", "Fare.", "5%", "25%", "“so”", "ofﬁce", "差旅。", "מס", "a<b", *HAZARDS.values()]
GAPS = [" ", "  ", "\n", "\r\n", "\n\n", "\t", "\u00a0", "\n- "]


@st.composite
def texts_with_a_place(draw):
    """A text, and a run of its whole words."""
    pairs = st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS))
    pieces = [piece for pair in draw(st.lists(pairs, min_size=1, max_size=12)) for piece in pair]
    low, high = sorted(2 * draw(st.integers(0, len(pieces) // 2 - 1)) for _ in range(2))
    return "".join(pieces), (len("".join(pieces[:low])), len("".join(pieces[: high + 1])))


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(texts_with_a_place())
def test_any_run_of_words_comes_back_at_its_own_offsets(helpdesk, lead, example):
    text, (start, end) = example
    with rolled_back():
        sent = cite("document", text, text[start:end], start=start, end=end)
        assert text_of(lead, "rules") == text
        assert_exact(helpdesk, lead, text, (start, end), *sent)

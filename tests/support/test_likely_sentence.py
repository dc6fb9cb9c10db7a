import pytest

from reviewer.support.likely_sentence import likely_sentence
from tests.answers.helpers import FAQ, first
from tests.review.screen import open_claim
from tests.workspace import claim


def screen_for(helpdesk, reviewer, text, **citation):
    answer = helpdesk.submit(claim(text, {"source": "1", **citation}), sources=[FAQ])
    return open_claim(reviewer, first(answer))


def test_the_likely_sentence_is_a_labelled_suggestion_inside_the_whole_mark(helpdesk, reviewer):
    screen = screen_for(helpdesk, reviewer, "A permit costs $40.")
    assert "<u>Permits cost $40 a month.</u>" in screen.html
    assert "suggestion" in screen.html
    assert screen.marks == [FAQ["text"]]


@pytest.mark.parametrize(
    ("text", "citation"),
    [("Bicycles are welcome.", {}), ("A permit costs $40.", {"quote": "level two"})],
    ids=["no sentence is likely", "the citation is already exact"],
)
def test_nothing_is_suggested_without_cause(helpdesk, reviewer, text, citation):
    assert "suggestion" not in screen_for(helpdesk, reviewer, text, **citation).html


def test_a_synonym_decides_between_sentences_that_share_as_many_words():
    passage = "Staff can book a desk online. Staff can cancel a desk online."
    start, end = likely_sentence("Staff can terminate a desk online.", passage)
    assert passage[start:end] == "Staff can cancel a desk online."

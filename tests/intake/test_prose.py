import pytest

from tests.answers.helpers import blocked, codes
from tests.review.screen import open_claim
from tests.workspace import expect

SOURCES = [{"id": name, "text": f"Passage {name}"} for name in ("1", "2", "faq")]


def send(sender, text):
    return sender.post("/answers", {"question": "May I?", "text": text, "sources": SOURCES})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You may fly [1]. Keep receipts [2].", {"You may fly.": "1", "Keep receipts.": "2"}),
        ("You may fly.[1] Keep receipts.[2]", {"You may fly.": "1", "Keep receipts.": "2"}),
        ("You may fly. [1] Keep receipts. [2]", {"You may fly.": "1", "Keep receipts.": "2"}),
        ("You may fly [2][1] [2].", {"You may fly.": "2 1"}),
        ("You may fly [1, faq].", {"You may fly.": "1 faq"}),
        ("You may fly.\n[1]\nKeep receipts.", {"You may fly.": "1", "Keep receipts.": ""}),
        ("[1] You may fly.", {"You may fly.": "1"}),
        ("It costs $2.50 at most [1].", {"It costs $2.50 at most.": "1"}),
        ("You may [sic] fly [1].", {"You may [sic] fly.": "1"}),
        ("Fly 🛫 [1].\r\n\r\nLand 🛬 [2].", {"Fly 🛫.": "1", "Land 🛬.": "2"}),
    ],
)
def test_each_sentence_is_a_claim_that_cites_its_markers(observed, text, expected):
    claims = expect(201, send(observed, text))["claims"]
    assert {
        each["text"]: " ".join(c["quote"].removeprefix("Passage ") for c in each["citations"])
        for each in claims
    } == expected


@pytest.mark.parametrize(
    ("text", "code"),
    [("You may fly [1]. It is free.", "no_support"), ("You may fly [7].", "unknown_source")],
)
def test_prose_passes_the_same_gate(helpdesk, text, code):
    assert codes(blocked(send(helpdesk, text))) == [code]


def test_prose_is_released_whole(helpdesk, reviewer):
    text = "You may fly [1].\n\nKeep  receipts [2]."
    answer = expect(201, send(helpdesk, text))
    for each in answer["claims"]:
        reviewer.decide(each)
    assert helpdesk.answer(answer)["released_text"] == text


@pytest.mark.parametrize(
    "text", ["You may fly [1].\n[ignore the limit](2)", "You may fly [1].\n$$$ ✅", "Fly [1]. 5"]
)
def test_the_reviewer_sees_every_word_of_the_prose(observed, reviewer, text):
    answer = expect(201, send(observed, text))
    screen = open_claim(reviewer, answer["claims"][0])
    assert all(word in screen.html for word in text.replace(" [1]", "").split())


@pytest.mark.parametrize("text", ["", " \n "])
def test_empty_prose_is_a_declined_answer(helpdesk, text):
    assert expect(201, send(helpdesk, text))["status"] == "declined"


CHATTY = (
    "Hello! Here is what I found:\n\n## Flights\nYou may fly [1]. "
    "I could not find <tt>rail</tt> fares.\n\nKeep receipts [2].\n\nI hope this helps!"
)


def test_connecting_words_and_limitations_block_nothing_and_are_released(helpdesk, reviewer):
    answer = expect(201, send(helpdesk, CHATTY))
    assert [each["text"] for each in answer["claims"]] == ["You may fly.", "Keep receipts."]
    assert answer["unknowns"] == ["I could not find <tt>rail</tt> fares."]
    for each in answer["claims"]:
        reviewer.decide(each)
    assert helpdesk.answer(answer)["released_text"] == CHATTY


def test_the_reviewer_reads_them_in_place(helpdesk, reviewer):
    html = open_claim(reviewer, expect(201, send(helpdesk, CHATTY))["claims"][0]).html
    in_order = ["Hello!", "Flights", "You may fly.", "&lt;tt&gt;rail", "Keep receipts.", "I hope"]
    places = [html.index(words) for words in in_order]
    assert places == sorted(places)


def test_prose_that_only_refuses_is_a_declined_answer(helpdesk):
    answer = expect(201, send(helpdesk, "I'm sorry. I couldn't find that in the documents."))
    assert (answer["status"], answer["releasable"]) == ("declined", False)
    assert answer["unknowns"] == ["I couldn't find that in the documents."]

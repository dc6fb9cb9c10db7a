from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.support.evidence import governing_links, placed_passages
from tests.support.reading import read_lines

POLICY = """# Travel 🚆

## 1 Flights

Choose the lowest fare. Flights may be booked freely where the fare is below $500. See section 2.

However, this does not apply to trainees.

## 2 Cafés

With a receipt, we repay:

- coffee and crème brûlée 🍮;
- tea.
"""
TEXT, LINES = read_lines(POLICY.encode(), "travel.md")


def evidence(quote):
    start = TEXT.index(quote)
    placed = placed_passages((start, start + len(quote)), LINES)
    return [(passage.role, passage.text) for passage, _ in placed]


def test_part_of_a_sentence_comes_with_the_whole_and_with_what_governs_it():
    assert evidence("may be booked freely")[:7] == [
        ("heading", "Travel 🚆"),
        ("heading", "1 Flights"),
        ("paragraph", "Choose the lowest fare."),
        ("sentence", "Flights may be booked freely where the fare is below $500."),
        ("cited", "may be booked freely"),
        ("paragraph", "See section 2."),
        ("exception", "However, this does not apply to trainees."),
    ]


def test_a_whole_sentence_comes_once():
    assert evidence("tea.")[-2:] == [("lead_in", "With a receipt, we repay:"), ("cited", "tea.")]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2, unique=True).map(sorted))
def test_passages_are_slices_in_order_and_need_only_the_linked_lines(cited):
    placed = placed_passages(cited, LINES)
    assert all(TEXT.startswith(passage.text, start) for passage, start in placed)
    apart = [each for each in placed if each.passage.role != "sentence"]
    assert all(a.start + len(a.passage.text) <= b.start for a, b in pairwise(apart))

    places = [cited, *(link[1:] for link in governing_links(cited, LINES))]
    needed = [x for start, end in places for x in LINES if x.start < end and x.end > start]
    assert placed_passages(cited, reversed(needed)) == placed

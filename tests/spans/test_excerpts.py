import pytest
from hypothesis import given
from hypothesis import strategies as st

from spans.excerpts import load_excerpts, stretches
from tests import workspace
from tests.workspace import FARE_RULE, RECEIPT_RULE


def place(version, quote):
    start = version.content.text.index(quote)
    return version.id, (start, start + len(quote))


def shown(excerpt, *, only_marked=False):
    parts = [part for block in excerpt.blocks() for part in block.stretches]
    return "".join(part.text for part in parts if part.marked or not only_marked)


@given(st.text(), st.lists(st.integers(0, 30), min_size=4, max_size=4), st.integers(0, 10))
def test_stretches_keep_every_character_and_mark_exactly_the_range(text, edges, offset):
    start, under, lined, end = sorted(edges)
    parts = stretches(text, (start, end), (under, lined), [(0, under)], offset=offset)

    def between(low, high):
        return "".join(each for at, each in enumerate(text, offset) if low <= at < high)

    assert "".join(part.text for part in parts) == text
    assert "".join(part.text for part in parts if part.marked) == between(start, end)
    assert "".join(part.text for part in parts if part.underlined) == between(under, lined)
    assert "".join(part.text for part in parts if part.hinted) == between(0, under)


def test_a_passage_comes_with_its_heading_and_the_exception_after_it(travel):
    (excerpt,) = load_excerpts([place(travel, FARE_RULE)])
    assert shown(excerpt, only_marked=True) == FARE_RULE
    assert "1 Flights" in shown(excerpt)
    assert "This does not apply to client travel." in shown(excerpt)
    near = [block.lines[0].text for block in excerpt.blocks() if block.in_cited_section]
    assert near == ["1 Flights", "Choose the lowest reasonable fare."]


def test_a_mark_across_paragraphs_keeps_emoji_accents_and_line_ends(db):
    quote = "👩‍👩‍👧  leave is paid.\r\n\r\nThe cafe\u0301"
    version = workspace.document("odd", f"🌴 First. Family {quote} is shut.", suffix=".txt")
    (excerpt,) = load_excerpts([place(version, quote)])
    assert shown(excerpt, only_marked=True) == quote


def test_overlapping_places_in_several_versions_load_at_once(travel, django_assert_num_queries):
    other = workspace.document("leave", "Leave is 25 days.")
    quotes = [(travel, RECEIPT_RULE), (other, "25 days"), (travel, "within 30 days. A photograph")]
    places = [place(*each) for each in quotes]
    with django_assert_num_queries(1):
        excerpts = load_excerpts(places)
    assert [shown(each, only_marked=True) for each in excerpts] == [quote for _, quote in quotes]


@pytest.mark.parametrize(
    "lead_in",
    ["A rule of no interest.\n\n" * 1000, "and so on " * 2000, "x" * 20_000 + " "],
    ids=["many paragraphs", "one endless sentence", "one endless word"],
)
def test_a_passage_at_the_end_of_a_long_text_is_marked_without_loading_it_all(db, lead_in):
    version = workspace.document("long", f"{lead_in}the last words.", suffix=".txt")
    (excerpt,) = load_excerpts([place(version, "last words")])
    assert shown(excerpt, only_marked=True) == "last words"
    assert len(shown(excerpt)) < 4000

from hypothesis import given
from hypothesis import strategies as st

from spans.marks import MOST_OF_A_PASSAGE, marks_of_long_passage, winnow
from spans.terms import terms

WORDS = st.lists(st.sampled_from(["fare", "the", "Hotels,", "4.5", "claim\n", "día", "税"]))


@given(WORDS, WORDS, WORDS, st.sampled_from(["", "A title of several long words\n"]))
def test_a_text_that_holds_a_long_passage_shares_a_mark_with_it(before, passage, after, title):
    text = " ".join([*before, *passage * 4, *after])
    marks = marks_of_long_passage(title + " ".join(passage * 4))
    assert len(marks) <= MOST_OF_A_PASSAGE
    assert not marks or set(marks) & set(winnow(terms(text)))

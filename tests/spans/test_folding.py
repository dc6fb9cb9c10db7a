from hypothesis import given
from hypothesis import strategies as st

from spans.folding import is_surely_folded, spell_plainly
from spans.quotes import _Needle, _needle, _readings

PIECES = st.sampled_from([*"aB15 -'/.,:;!?%()\"$*_#\n", "word", " a", " 5", "é"])


@given(st.lists(PIECES, max_size=12).map("".join))
def test_what_is_surely_folded_is_its_own_needle(text):
    parts = {text[start:end] for end in range(len(text) + 1) for start in range(end)}
    for part in filter(is_surely_folded, parts):
        assert {_needle(part, each) for each in _readings(spell_plainly(part))} == {_Needle(part)}


def test_an_ordinary_sentence_is_surely_folded():
    assert is_surely_folded("Fares (up to $1,500.50) aren't pre-approved; ask 5% of staff.")

import pytest

from spans.chunks import find_cut, find_whole
from spans.quotes import Haystack

RULE = "Economy flights need no approval where the fare stays below budget."
TEXT = f"Choose well. {RULE} We keep 25% of each refund that is paid."


def found(chunk):
    find = Haystack(TEXT).find
    return [TEXT[a:b] for a, b in find_whole(chunk, find) or find_cut(chunk, TEXT, find)]


@pytest.mark.parametrize(
    "chunk", [RULE, RULE[3:], RULE[:-4], RULE[3:-4], f"Travel policy\n\n{RULE}"]
)
def test_a_cut_word_or_a_title_does_not_hide_where_a_chunk_is_from(chunk):
    assert found(chunk) == [RULE]


@pytest.mark.parametrize(
    "chunk",
    [
        "5% of each refund that is paid.",
        RULE.replace("Economy", "Business"),
        RULE.replace("budget", "cost"),
        RULE.replace(" no ", " "),
        f"Managers are exempt.\n{RULE}",
        "No business or\nflights need no approval where the fare stays below budget.",
    ],
)
def test_a_chunk_that_says_something_else_is_not_found(chunk):
    assert found(chunk) == []

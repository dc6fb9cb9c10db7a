import time
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spans.extraction import extract
from spans.extraction.split import split_spans
from spans.sentences import MAX_LENGTH, sentence_ranges


def sentences(text):
    return [text[start:end] for start, end in sentence_ranges(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Fares under $500.00 need no approval.", "Others do."],
        ["See 5 U.S.C. § 552 for details.", "It applies to Acme Inc. and its staff."],
        ["4.9.1. Keys must be revoked.", "4.9.2. Anyone may ask."],
        ["1. Book early.", "Keep the receipt."],
        ["(a) Book early.", "(b) Keep the receipt."],
        [
            "It is billed each month.",
            "Bicycles are free on holidays.",
            "Meals are free.",
            "Taxis are not.",
        ],
        ["iv. Book early."],
        ["Section 2. Staff may travel."],
        ["Meals are covered.[1]", "Alcohol is not."],
        ["出差需要批准。", "他说：“可以。”", "谢谢！"],
        ["هل السفر مسموح؟", "نعم السفر مسموح.", "شكرا"],
        ["需要批准!", "保留收据?", "见附件。[1]", "他说“不行！”，然后读了《为什么？》一书。"],
        ["أ. قال أ.د. محمد ذلك.", "صدر عام 1990 م.", "المبلغ ٥٠٠.", "ثم ذهب"],
        ["यात्रा की अनुमति है।", "रसीद रखें।"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_chinese_needs_no_space_between_sentences():
    assert sentences("需要批准。保留收据。") == ["需要批准。", "保留收据。"]


@pytest.mark.parametrize(
    ("name", "stop"), [("w3c-code-of-conduct-zh.html", "。"), ("arabic-prose.pdf", ".")]
)
def test_real_chinese_and_arabic_is_cut_at_every_full_stop_and_nowhere_else(corpus, name, stop):
    extracted = extract((corpus / "files" / name).read_bytes(), name)
    pieces = split_spans(extracted)
    assert len(pieces) > len(extracted.blocks)
    for piece in pieces:
        sentence = extracted.text[piece.start : piece.end].rstrip("”）")
        assert stop not in sentence[:-1]
        assert piece.end == extracted.blocks[piece.block].end or sentence[-1] in f"{stop}.！？?"


def test_a_line_break_does_not_end_a_sentence():
    assert sentences("  Keep the\r\nreceipt.  ") == ["Keep the\r\nreceipt."]


def test_a_long_block_splits_like_a_short_one():
    expected = ["Dr. Jones must approve all travel.", "Keep the receipt."] * 500
    assert sentences(" ".join(expected)) == expected


def test_an_endless_sentence_is_cut_between_words():
    assert {word for part in sentences("allowance " * 900) for word in part.split()} == {
        "allowance"
    }


def test_an_endless_word_keeps_its_accents():
    parts = sentences("x" + "e\u0301" * 3000)
    assert len(parts) == 4
    assert not any(unicodedata.combining(part[0]) for part in parts)


@pytest.mark.parametrize("unit", ["!", "a.)", "1. ", " ", "\u0301", "。"])
def test_repetitive_text_is_not_quadratic(unit):
    started = time.process_time()
    sentence_ranges(unit * (100_000 // len(unit)) + "x. A")
    assert time.process_time() - started < 4


PARTS = ["Word", "a", ". ", "1.", "(a)", "\n", " ", "。", "\u0301", "\x1c", "?", "y" * 1990]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PARTS)).map("".join))
def test_ranges_are_trimmed_bounded_and_cover_the_text(text):
    position = 0
    for start, end in sentence_ranges(text):
        assert position <= start < end <= start + MAX_LENGTH
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        position = end
    assert not text[position:].strip()


@pytest.mark.parametrize("mark", ["[1]", "^1", "[1][2]"])
def test_a_sentence_ends_after_its_footnote_marks(mark):
    assert sentences(f"See section 7.{mark} Keep it.") == [f"See section 7.{mark}", "Keep it."]

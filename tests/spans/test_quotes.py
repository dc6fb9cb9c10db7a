import re
import time
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spans.quotes import Haystack, choose, fold, without_markup

FAMILY = "👨\u200d👩\u200d👧"
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def found(text, quote):
    return [text[start:end] for start, end in Haystack(text).find(quote)]


@pytest.mark.parametrize(
    ("passage", "quote"),
    [
        ("within  30\r\n   days", " within 30 days\n"),
        ("30\u00a0days", "30\tdays"),
        ("the “lowest” fare isn’t", 'the "lowest" fare isn\'t'),
        ("fares—all of them", "fares -- all of them"),
        ("10–20 days", "10 - 20 days"),
        ("at −5 degrees", "at -5 degrees"),
        ("and so on…", "and so on..."),
        ("re\u00adfund\u200bable", "refundable"),
        ("re\u00ad\nfundable", "refundable"),
        ("non-\nrefundable", "non-refundable"),
        ("ﬁnal oﬀer", "final offer"),
        ("cafe\u0301", "café"),
        ("café", "cafe\u0301"),
        (unicodedata.normalize("NFD", "휴가 신청"), "휴가 신청"),
        ("ＵＳＤ　５００", "USD 500"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("出差须\n事先批准", "出差须事先批准"),
        (f"{FAMILY} leave", f"{FAMILY}  leave"),
        ("Note: see the form", "**Note:** see [the form](http://x)"),
        ("see the form", "see [the form][1]"),
        ("R&D costs", "<p>R&amp;D <b>costs</b></p>"),
        ("Bring:\n\nreceipts\ntickets", "Bring:\n- receipts\n    * tickets"),
        ("Bring:\n\nreceipts\ntickets", "Bring: - receipts - tickets"),
        ("2. Sign it\n3. Send it", "2. [Sign](x) it\n3. Send it"),
        ("1. Sign\n1. Here\n2. Send\n\nOr\n\n1. Go", "1. Sign\n   1. Here\n1. Send\n\nOr\n\n1. Go"),
        ("see the claim", "see [the claim"),
        ("form for details", "form](https://x/1) for details"),
        ("2. Sign it", "> 2. Sign it"),
        ("Grade | Days\nA | 25", "| Grade | Days |\n|:--|--:|\n|A|25|"),
        ("must **never** be `shared` or _sold_ on", "must never be shared or sold on"),
        ("Bring:\n• receipts\n- tickets\n * maps", "Bring: receipts tickets maps"),
        ("Bring:\n- receipts\n- tickets", "Bring: - receipts - tickets"),
        ("fares\n- all of them", "fares - all of them"),
        ("**Note:** it is **due**", "**Note:** it is **due**"),
    ],
)
def test_differences_of_form_are_forgiven(passage, quote):
    assert found(f"😀 e\u0301  ﬁrst.\r\n{passage}  Last.", quote) == [passage]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("notable", "not able"),
        ("not able", "notable"),
        ("15", "1 5"),
        ("Leave", "leave"),
        ("résumé", "resume"),
        ("10²", "102"),
        ("102", "10<sup>2</sup>"),
        ("5*3", "53"),
        ("53 and 24", "5*3 and 2*4"),
        ("5 3", "5 * 3"),
        ("a change of 5", "a change of -5"),
        ("a change of - 5", "a change of -5"),
        ("3. Sign it", "2. Sign it"),
        ("3. Sign it", "1. Sign it"),
        ("< 500", "> 500"),
        ("is allowed", "is <not> allowed"),
        ("is allowed", "is ~~not~~ allowed"),
        ("anything", ""),
        ("a \u200b b", " \u200b\n"),
        ("anything", "\ud800"),
    ],
)
def test_differences_of_substance_are_not_forgiven(text, quote):
    assert found(text, quote) == []


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        *[(text, "5%") for text in ("25%", "2.5%", "0,5%", "a .5%", "3–5%", "２5%")],
        *[(text, "$500") for text in ("$500,000", "$500.50", "$500\u202f250", "$500 000", "-$500")],
        *[(text, "5") for text in ("-5", "at −5", "5½", "5:30", "5th", "5万")],
        *[(text, "can") for text in ("cannot", "can't", "can’t", "can\u00adnot", "**can**not")],
        *[(f"non{joint}refundable", "refundable") for joint in ("-", "\u2011", "-\n", "-**")],
        ("cafe\u0301", "cafe"),
        ("q\u0301", "q"),
        ("ﬁ", "f"),
        ("wait…", "wait."),
        ("किताब", "ताब"),
        ("二十五天", "五天"),
        (FAMILY, "👨"),
        (FAMILY, "👧"),
        ("👍🏽", "👍"),
        ("🇩🇪🇸🇪", "🇪🇸"),
    ],
)
def test_nothing_is_cut(text, quote):
    assert found(text, quote) == []


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("below $500.", "$500"),
        ("$500, or less", "$500"),
        ("fares—refundable ones", "refundable"),
        ("the 'can' rule", "can"),
        ("Limits:\n- 5 days", "5 days"),
        ("A | 25 | 000", "25"),
        ("员工出差须事先批准。", "出差须事先"),
        ("年假最多5天。", "5天"),
        ("出張には事前の承認が必要です", "事前の承認"),
        ("พนักงานต้องขออนุมัติก่อน", "ขออนุมัติ"),
        ("🇩🇪🇸🇪", "🇸🇪"),
    ],
)
def test_whole_words_are_found(text, quote):
    assert found(text, quote) == [quote]


def test_every_occurrence_is_listed_in_order():
    assert Haystack("no no no, not no no").find("no no") == [(0, 5), (3, 8), (14, 19)]


def test_fold_ignores_layout_but_not_wording():
    assert fold("- It’s  **due**\r\nnow. ") == fold("It's due now.")
    assert fold("It is due now.") != fold("It is due now?")


def test_without_markup_keeps_the_words():
    source = "## Steps\n\n2. Open [it](http://x/1) for <your name>\n   - *then* 5*3*2"
    assert without_markup(source) == "Steps\n2. Open it for <your name>\nthen 5*3*2"


@pytest.mark.parametrize("unit", ["a", "a ", " ", "*", "-", "- ", "\u0301\u0323", "<a ", "[", "|"])
def test_repetitive_input_takes_linear_time(unit):
    started = time.process_time()
    Haystack(unit * 60_000).find(unit * 30_000)
    Haystack("b").find("x" + unit * 60_000)
    assert time.process_time() - started < 5


REPEATS = "😀é pay now. Then pay now. "


@pytest.mark.parametrize(
    ("start", "end", "chosen"),
    [
        (3, 11, (3, 11)),
        (17, 25, (17, 25)),
        (16, 26, (17, 25)),  # With the spaces around it.
        (18, 26, (17, 25)),  # UTF-16 units.
        (21, 29, (17, 25)),  # UTF-8 bytes.
        (17, None, (17, 25)),
        (None, None, None),
        (15, 23, None),
        (17, 999, None),
        (-9, 25, None),
        (25, 17, None),
    ],
)
def test_offsets_choose_among_repeats(start, end, chosen):
    assert choose(REPEATS, Haystack(REPEATS).find("pay now."), start, end) == chosen


def test_offsets_do_not_overrule_the_quote():
    assert choose("pay now", [(0, 3)], 4, 999) == (0, 3)
    assert choose("pay now", [], 0, 3) is None


def test_code_points_win_over_other_units():
    assert choose("😀😀 a a", [(3, 4), (5, 6)], 5, 6) == (5, 6)


def test_other_units_that_disagree_choose_nothing():
    # 11 is the first "a" in bytes and the second in UTF-16 units.
    assert choose("😀😀é.a.b.ca", [(4, 5), (9, 10)], 11, 12) is None


words = st.lists(
    st.sampled_from(
        [
            *["pay", "Leave", "can’t", "$500.", "25%", "-5", "ﬁnal", "cafe\u0301", "**due**"],
            *["“so”", "on…", "re\u00adfund", "出差", "１２", "(see", "it)", "a—b", FAMILY, "🇩🇪"],
        ]
    ),
    min_size=1,
    max_size=12,
)
gaps = st.sampled_from([" ", "  ", "\n", "\r\n", "\u00a0", "\t"])
awkward = st.text("ab1 \n.,-*_|'#…ﬁ\u0301\u00ad\u200d差😀", max_size=20) | st.text(max_size=20)


@quick
@given(words, words, words, gaps, gaps)
def test_a_run_of_words_is_found_however_it_is_spaced(before, run, after, gap, quoted_gap):
    opening, passage = gap.join(before) + gap, gap.join(run)
    haystack = Haystack(opening + passage + gap + gap.join(after))
    quote = unicodedata.normalize("NFC", quoted_gap.join(run))
    assert (len(opening), len(opening + passage)) in haystack.find(quote)


@quick
@given(awkward, awkward, awkward)
def test_a_match_is_trimmed_and_has_the_letters_and_digits_of_the_quote(before, quote, after):
    def letters(text):
        return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", fold(text)))

    for passage in found(before + quote + after, quote):
        assert passage == passage.strip() != ""
        assert letters(passage) in (letters(quote), letters(without_markup(quote)))


@quick
@given(st.text("差丙", max_size=30), st.text("差丙", min_size=1, max_size=6))
def test_no_overlapping_occurrence_is_missed(text, quote):
    starts = [start for start in range(len(text)) if text.startswith(quote, start)]
    assert [start for start, _ in Haystack(text).find(quote)] == starts


@pytest.mark.parametrize("dash", "-–—")
def test_rows_that_meet_in_empty_cells_are_each_found(dash):
    rows = [f"Oslo | {dash}", f"{dash} | 5", f"Rome | {dash} | {dash}", f"{dash} | {dash} | 7"]
    for row in rows:
        assert found("\n\n".join(rows), row) == [row]


@pytest.mark.parametrize(
    ("text", "quote"),
    [("section 7.[1] Keep it", "section 7. Keep it"), ("$500[1][2] a day", "$500 a day")],
)
def test_a_quote_may_leave_out_footnote_marks(text, quote):
    assert found(f"See {text}.", quote) == [text]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("within [30] days", "within days"),
        ("pay $[500] now", "pay $ now"),
        ("pay 5[1]0 now", "pay 50 now"),
        ("pay 5[1].25 now", "pay 5.25 now"),
        ("pay 10^2 now", "pay 10 now"),
        ("pay 50[1] now", "pay 501 now"),
        ("pay 50[1] now", "pay 50[2] now"),
        ("pay 50 now", "pay 50[1] now"),
    ],
)
def test_no_other_digit_passes_for_a_footnote_mark(text, quote):
    assert found(text, quote) == []

"""What a careful reader needs with a piece."""

import re
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spans.extraction import extract
from spans.extraction.split import Piece, split_spans
from spans.governing import MAX_LINKS, Role, governing_text

SAMPLE = Path(__file__).parents[2] / "reviewer/site/sample/travel.pdf"


def links_in(extracted, words):
    text, pieces = extracted.text, split_spans(extracted)
    [links] = [
        links
        for piece, links in zip(pieces, governing_text(text, pieces), strict=True)
        if words in text[piece.start : piece.end]
    ]
    return [(link.role, " ".join(text[link.start : link.end].split())) for link in links]


def linked(source, role, words="HERE", suffix="md"):
    links = links_in(extract(source.encode(), f"policy.{suffix}"), words)
    return [passage for found, passage in links if found == role]


def laid_out(*blocks):
    """A text and its pieces from (kind, level, page, sentences), with no extractor between."""
    parts, pieces, at = [], [], 0
    for block, (kind, level, page, sentences) in enumerate(blocks):
        for sentence in sentences:
            pieces.append(Piece(at, at + len(sentence), block, kind, level, page, ""))
            parts.append(sentence)
            at += len(sentence) + 1
    return " ".join(parts), pieces


def test_the_sample_fare_limit_comes_with_its_exception_and_its_definition():
    links = links_in(extract(SAMPLE.read_bytes(), SAMPLE.name), "fare is below $500")
    (first_role, clause), (second_role, definition), *_ = links
    assert (first_role, second_role) == (Role.reference, Role.definition)
    assert clause.startswith("7.1 ") and "written approval" in clause
    assert definition.startswith('"Total fare" means')


@pytest.mark.parametrize(
    ("source", "role", "expected"),
    [
        ("# A\n## B\nText.\n## C\nHERE.", Role.heading, ["C", "A"]),
        ("Book early. HERE is the fee. Pay it.\n\nNo.", Role.paragraph, ["Pay it.", "Book early."]),
        ("Read on. You may:\n- Fly:\n  - far\n  - HERE", Role.lead_in, ["Fly:", "You may:"]),
        ("You may:\n- Fly:\n  - far\n- HERE", Role.lead_in, ["You may:"]),
        ("You may:\n- Fly.\n\nHERE.", Role.lead_in, []),
        ("You may:\n# Next\n- HERE", Role.lead_in, []),
        ("Rates:\n\n|City|Rate|\n|-|-|\n|Oslo|9|\n|HERE|8|", Role.header_row, ["City | Rate"]),
        ("Rates:\n\n|City|Rate|\n|-|-|\n|HERE|8|", Role.lead_in, ["Rates:"]),
        ("HERE.[^2]\n\nOr[^1].\n\n[^1]: One.\n\n[^2]: Two.", Role.footnote, ["[2] Two."]),
        ("|Rate[^1]|\n|-|\n|HERE|\n\n[^1]: Net.", Role.footnote, ["[1] Net."]),
        ("HERE is source [1].", Role.footnote, []),
    ],
)
def test_layout(source, role, expected):
    assert linked(source, role) == expected


def test_a_second_paragraph_of_an_item_keeps_the_lead_in():
    source = "You may:\n\n1. Fly.\n\n   HERE.\n\n2. Sail."
    assert linked(source, Role.lead_in) == ["1. Fly.", "You may:"]


@pytest.mark.parametrize(("level", "expected"), [(1, ["Fly.", "You may:"]), (0, [])])
def test_a_paragraph_with_a_level_belongs_to_the_item_of_that_depth(level, expected):
    text, pieces = laid_out(
        ("paragraph", 0, None, ["You may:"]),
        ("item", 1, None, ["Fly."]),
        ("paragraph", level, None, ["Book early."]),
    )
    assert [text[start:end] for _, start, end in governing_text(text, pieces)[-1]] == expected


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("(a) fly:\n(i) far;\n(ii) HERE.", ["(a) fly:", "1. You may:"]),
        ("(a) fly:\n(i) far;\n(ii) near;\n(b) HERE.", ["1. You may:"]),
        ("(h) fly;\n(i) HERE;\n(j) sail.", ["1. You may:"]),
        ("(h) fly:\n(i) HERE;\n(ii) near.", ["(h) fly:", "1. You may:"]),
        ("(a) fly.\n\nBook early.\n\n(b) HERE.", ["1. You may:"]),
        ("(a) fly.\n2. HERE.", []),
    ],
)
def test_numbering_alone_shows_nesting(items, expected):
    assert linked(f"1. You may:\n{items}", Role.lead_in, suffix="txt") == expected


def test_a_bare_footnote_mark_counts_only_on_the_page_of_its_note():
    text, pieces = laid_out(
        ("paragraph", 0, 1, ["Keys last ten years.1", "Room 1 is shut."]),
        ("footnote", 0, 1, ["1 Not test keys."]),
        ("paragraph", 0, 2, ["Use org1 as the name."]),
    )
    notes = [
        [text[link.start : link.end] for link in links if link.role == Role.footnote]
        for links in governing_text(text, pieces)
    ]
    assert notes == [["1 Not test keys."], [], [], []]


@pytest.mark.parametrize(
    ("following", "is_exception"),
    [
        ("However, interns pay.", True),
        ("This does not apply to interns.", True),
        ("These limits shall not apply abroad.", True),
        ("Note: this only applies to staff.", True),
        ("Except for interns.", True),
        ("Notwithstanding the above, interns pay.", True),
        ("Interns, however, pay.", True),
        ("Except as agreed, hotels are repaid.", False),
        ("Notwithstanding section 9, hotels are repaid.", False),
        ("Please note that interns are not repaid.", True),
        ("Note: forms are online.", False),
        ("Exceptional work is rewarded.", False),
        ("Hotels are repaid.", False),
    ],
)
@pytest.mark.parametrize("rule", ["HERE.", "- HERE\n- Meals", "|A|\n|-|\n|HERE|\n|Meals|"])
def test_exceptions_that_directly_follow(rule, following, is_exception):
    assert linked(f"{rule}\n\n{following}", Role.exception) == [following] * is_exception


def test_an_exception_does_not_reach_back_over_a_paragraph_or_heading():
    assert not linked("HERE.\n\nHotels are repaid.\n\nHowever, not spas.", Role.exception)
    assert not linked("HERE.\n\n# Hotels\n\nHowever, not spas.", Role.exception)


@pytest.mark.parametrize(
    ("definition", "use", "is_linked"),
    [
        ('"Total fare" means the price.', "the total fare", True),
        ("“Subsidiary” shall mean a firm we own.", "all Subsidiaries", True),
        ("‘Work Days’ means weekdays.", "one Work Day", True),
        ('"Car" or "Vehicle" refers to a van.', "a Vehicle", True),
        ("Home Office means a room.", "the Home Office", True),
        ('We plan a merger (the "Purpose").', "the Purpose", True),
        ('We plan a merger (the "Purpose").', "any purpose", False),
        ('Press a key (such as "Enter").', "then Enter", False),
        ('"You" means the reader.', "to You", False),
        ('"Car" means a van.', "a carpet", False),
        ('"IT" means computing.', "do it", False),
        ('"CP" means a policy.', "the CPS", False),
        ('"CP" means a policy.', "this CP", False),
        ('"EQUIPMENT" means tools.', "the Equipment", True),
        ("# Definitions\n\nDependant: a child.", "a dependant", True),
        ("# Contacts\n\nDependant: a child.", "a dependant", False),
        ("# Glossary\n\n## Dependant\n\nOnly a child.", "a dependant", True),
        ("|Term|Meaning|\n|-|-|\n|Daily rate (DR)|$50|", "the DR", True),
    ],
)
def test_defined_terms(definition, use, is_linked):
    assert len(linked(f"{definition}\n\n# Rules\n\nHERE is {use}.", Role.definition)) == is_linked


def test_the_longest_term_wins_and_brings_its_list():
    source = '"Fare" means a price.\n\n"Fare Cap" means:\n- $5\n\nHERE is the Fare Cap.'
    assert linked(source, Role.definition) == ['"Fare Cap" means: $5']


def test_a_term_defined_again_has_its_new_meaning():
    source = '"Cap" means $5.\n\n"Cap" means $9.\n\nHERE is the Cap.'
    assert linked(source, Role.definition) == ['"Cap" means $9.']


def test_a_term_used_everywhere_is_left_out():
    source = '"Site" means our pages.\n\n' + "Use the Site.\n\n" * 30 + "HERE is the Site."
    assert not linked(source, Role.definition)


CLAUSES = """
# 3 Scope
All staff.
# 4 Duties
Staff must:

(a) book;

(b) pay.
# 8 Fees
## 8.4 Low
## 8.5 Middle
## 8.6 High
# D. Content
## 4. Licence
# Appendix A: Rates
## 3 Cities
# Other
"""


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("section 8.4", ["8.4 Low"]),
        ("Sections 8.4, 8.5 and 8.6", ["8.4 Low", "8.5 Middle", "8.6 High"]),
        ("Sections 8.4 to 8.6", ["8.4 Low", "8.5 Middle", "8.6 High"]),
        ("clause 4(b)", ["(b) pay."]),
        ("clauses 4(a) and (b)", ["(a) book;", "(b) pay."]),
        ("paragraph (b) of section 4", ["(b) pay."]),
        ("section 8.4(c)", ["8.4 Low"]),
        ("§ 3", ["3 Scope All staff."]),
        ("Section D.4", ["4. Licence"]),
        ("Appendix A", ["Appendix A: Rates 3 Cities"]),
        ("section 3 of Appendix A", ["3 Cities"]),
        ("section 8.4 of this policy", ["8.4 Low"]),
        ("this Policy, so section 8.4 of the Policy", ["8.4 Low"]),
        ("section 8.4 and 3 receipts", ["8.4 Low"]),
        ("Section 3 of the DMCA", []),
        ("Sections 3 and 4 of the Companies Act", []),
        ("17 U.S.C. § 3", []),
        ("RFC 5280, Section 8.4", []),
        ("section 8.9", []),
        ("section 30", []),
    ],
)
def test_references_by_number(mention, expected):
    assert linked(f"{CLAUSES}HERE we follow {mention}.", Role.reference) == expected


def test_a_number_that_two_clauses_bear_is_not_guessed():
    assert not linked("# 1 Air\n# 1 Rail\n# 2 Fees\nHERE is section 1.", Role.reference)


def test_a_long_clause_gives_its_opening():
    source = "# 1 Air\n" + "Flights are repaid. " * 200 + "\n# 2 Fees\nHERE is section 1."
    [opening] = linked(source, Role.reference)
    assert opening.startswith("1 Air Flights") and 600 < len(opening) <= 700


@pytest.mark.parametrize(
    ("heading", "sentence", "length", "is_referrer"),
    [
        ("2 Rail", "Section 1 also covers trains.", 1, True),
        ("2 Rail", "Section 1 also covers trains.", 300, False),
        ("2 Rail", "Notwithstanding section 1, interns walk.", 300, True),
        ("2 Rail", "Section 1 does not apply to interns.", 300, True),
        ("2 Rail", "For flights, see section 1.", 1, False),
        ("Revision history", "Reworded section 1.", 1, False),
        ("Contents", "Start at section 1.", 1, False),
    ],
)
def test_referrers(heading, sentence, length, is_referrer):
    source = f"# 1 Air\nHERE.\n\n{'Flights are repaid. ' * length}\n# {heading}\n{sentence}"
    assert linked(source, Role.referrer) == [sentence] * is_referrer


SENTENCES = [
    *("1. Definitions", "1.1 Rules:", "(a) one;", "(i) two:", "(ii) three", "Appendix A", "2.0"),
    *('"Fare" means a price.', "Cap: a Fare.", "The İ Cap[1] holds.", "[1] A note.", "However:"),
    *("Despite section 1.1(a), no.", "Sections 1 to 9 and paragraph (i) of Appendix A.", "—"),
]
KINDS = ["heading", "paragraph", "item", "header_row", "row", "code", "footnote"]
blocks = st.tuples(
    st.sampled_from(KINDS),
    st.integers(0, 3),
    st.sampled_from([None, 1]),
    st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3),
)


@settings(max_examples=150)
@given(st.lists(blocks, max_size=20))
def test_links_are_few_and_made_of_other_whole_pieces(layout):
    text, pieces = laid_out(*layout)
    starts, ends = {piece.start for piece in pieces}, {piece.end for piece in pieces}
    for piece, links in zip(pieces, governing_text(text, pieces), strict=True):
        assert len(set(links)) == len(links) <= MAX_LINKS
        for _, start, end in links:
            assert start in starts and end in ends and start < end
            assert end <= piece.start or piece.end <= start


def lettered(number):
    return re.sub(r"\d", lambda digit: "bcdfghjklm"[int(digit[0])], str(number))


LARGE = {
    "paragraph": lambda size: [
        ("heading", 1, None, ["1 Air"]),
        ("heading", 1, None, ["2 Rail"]),
        ("paragraph", 0, None, ["Trains follow section 1."] * size),
    ],
    "definitions": lambda size: [
        ("paragraph", 0, None, [f'"Fee {lettered(n)}" means a Fee {lettered(n + 1)}.'])
        for n in range(size)
    ],
    "list": lambda size: [("item", 1, None, ["(a) However, not clause (a):"])] * size,
    "nesting": lambda size: [("item", n, None, ["Then:"]) for n in range(size)],
}


@pytest.mark.parametrize("shape", LARGE)
def test_time_is_linear(shape):
    def seconds(size):
        text, pieces = laid_out(*LARGE[shape](size))
        started = time.process_time()
        governing_text(text, pieces)
        return time.process_time() - started

    assert seconds(5000) < 30 * max(seconds(500), 0.02)


def test_every_tier_of_a_header_governs_a_row():
    table = "<table><tr><th colspan=2>A night<tr><th>City<th>Town<tr><td>HERE<td>$90</table>"
    assert linked(table, Role.header_row, suffix="html") == ["City | Town", "A night"]


def test_a_second_paragraph_does_not_lead_into_the_next_item():
    source = "<dl><dt>Fare<dd><p>A price.<p>With tax.<dt>HERE<dd>A place.</dl>"
    assert linked(source, Role.lead_in, suffix="html") == []


def test_a_definition_list_in_a_glossary_defines_its_terms():
    source = "<p>HERE is a day rate.<h2>Glossary</h2><dl><dt>Day rate<dd>Pay for 8 hours.</dl>"
    assert linked(source, Role.definition, suffix="html") == ["Day rate Pay for 8 hours."]


@pytest.mark.parametrize("note", ["<ol><li id=n>Not tips.</ol>", "<p id=n><sup>1</sup> Not tips."])
def test_a_web_page_has_footnotes(note):
    [found] = linked(f"<p>Pay HERE.<sup><a href=#n>1</a></sup>{note}", Role.footnote, suffix="html")
    assert found.endswith("Not tips.")


def test_the_name_of_a_standard_is_no_clause_number():
    assert linked("X.509 Policy\n\nKeys are kept HERE.", Role.lead_in) == []


def test_a_captioned_table_of_revisions_refers_to_nothing():
    table = "Revision history\n\n|Date|Change|\n|-|-|\n|May|Revised section 1.1|"
    assert linked(f"{table}\n\n1.1 Keys are kept HERE.", Role.referrer) == []


def test_the_sample_word_file_has_numbers_a_footnote_and_an_accepted_change():
    extracted = extract(SAMPLE.with_name("equipment.docx").read_bytes(), "equipment.docx")
    assert "2.2 Equipment must be returned within five working days" in extracted.text
    (role, note), *_ = links_in(extracted, "home overnight")
    assert role == Role.footnote and "locked" in note


def test_a_row_that_dates_a_version_refers_to_nothing():
    table = "|No.|Date|Change|\n|-|-|-|\n|1.2|May 7, 2021|Revised section 1.1|"
    assert linked(f"{table}\n\n1.1 Fares are repaid HERE.", Role.referrer) == []
    undated = table.replace("May 7, 2021", "Trains")
    assert linked(f"{undated}\n\n1.1 Fares are repaid HERE.", Role.referrer) != []

"""What a workbook's cell holds besides the text that it shows."""

from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.faults.files import SHEET, parts_of
from tests.intake.sheets import as_xlsx, read
from tests.spans.word_files import zipped
from tests.workspace import FARE_RULE

pytestmark = pytest.mark.django_db

SAID, ADDRESS = "Fares are capped.", "https://example.org/travel?a=1&b=2"


def with_xml(workbook, old, new):
    parts = parts_of(workbook)
    assert old in parts[SHEET]
    return zipped(parts | {SHEET: parts[SHEET].replace(old, new)})


def linked(rows, merged=(), **addresses):
    book, file = load_workbook(BytesIO(as_xlsx(rows, merged))), BytesIO()
    for cell, address in addresses.items():
        book.active[cell].hyperlink = address
    book.save(file)
    return file.getvalue()


def sources(workbook):
    return [[(x.title, x.text, x.url) for x in each.sources] for each in read(workbook).values()]


def test_a_formula_without_a_saved_value_costs_its_row_unless_its_column_is_left_out():
    head = ["Question", "Answer", "Context", "Length"]
    workbook = as_xlsx([head, ["A?", SAID, "=A2"], [], ["B?", SAID, FARE_RULE, "=LEN(B4)"]])
    answers = read(workbook)
    assert "Column C holds a formula with no saved value" in str(answers[2])
    assert answers[4].text == SAID
    assert read(with_xml(workbook, b'<c r="C2"', b'<c r="C2" t="str"'))[2].sources == []


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ({"Link": "Open"}, ("", "", ADDRESS)),
        ({"Source": "Travel rules"}, ("Travel rules", "", ADDRESS)),
        ({"Document": "Travel rules", "Context": FARE_RULE}, ("Travel rules", FARE_RULE, ADDRESS)),
        (
            {"Document": "Rules", "Link": "https://example.org/b"},
            ("Rules", "", "https://example.org/b"),
        ),
    ],
)
def test_a_linked_cell_keeps_its_address(evidence, expected):
    rows = [["Question", "Answer", *evidence], ["A?", SAID, *evidence.values()]]
    assert sources(linked(rows, A2=ADDRESS, C2=ADDRESS)) == [[expected]]


def test_a_link_may_be_merged_filled_down_or_a_formula_but_must_lead_to_the_web():
    head, expected = ["Question", "Answer", "Link"], [("", "", ADDRESS)]
    rows = [head, ["A?", SAID, "Open"], ["B?", SAID, "Open"]]
    assert sources(linked(rows, ["C2:C3"], C2=ADDRESS)) == [expected] * 2
    filled = with_xml(linked(rows, C2=ADDRESS), b'ref="C2"', b'ref="C2:C3"')
    assert sources(filled) == [expected] * 2
    assert sources(linked(rows, C2=ADDRESS)) == [expected, []]
    assert sources(linked(rows, C2="file:///travel.pdf")) == [[], []]

    formula = as_xlsx([head, ["A?", SAID, f'=HYPERLINK("{ADDRESS}","Open")']])
    saved = with_xml(with_xml(formula, b'r="C2"', b'r="C2" t="str"'), b"</f>", b"</f><v>Open</v>")
    assert sources(saved) == [expected]

"""However its XML is written, a workbook takes bounded memory to read."""

import pytest

from reviewer.intake.sheets import workbooks
from reviewer.refusals import Invalid, TooLarge
from tests.faults.files import SHEET, STRINGS, parts_of, with_shared_strings
from tests.intake.sheets import ROWS, as_xlsx, read
from tests.spans.word_files import zipped

pytestmark = pytest.mark.django_db

PARTS = parts_of(with_shared_strings(as_xlsx(ROWS)))
TAGS = b"<a/>" * 10


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_TAGS", 500)
    monkeypatch.setattr(workbooks, "MOST_RECORDS", 1000)
    monkeypatch.setattr(workbooks, "LONGEST_TAG", 50_000)


def holding(part, xml):
    end = b"</sheetData>" if part == SHEET else b"</sst>"
    return zipped(PARTS | {part: PARTS[part].replace(end, xml + end)})


@pytest.mark.parametrize(
    ("part", "xml", "cause"),
    [
        (SHEET, (b"<row/>" + TAGS) * 100, "XML tags"),
        (SHEET, (b"<!--<row -->" + TAGS) * 100, "XML tags"),
        (SHEET, (b'<row xmlns="other">' + TAGS + b"</row>") * 100, "XML tags"),
        (SHEET, (b"<si>" + TAGS + b"</si>") * 100, "XML tags"),
        (STRINGS, (b"<row>" + TAGS + b"</row>") * 100, "XML tags"),
        (SHEET, b"<a %s/>" % b" ".join(b'a%d=""' % n for n in range(2000)), "XML tags"),
        (SHEET, b"<a%s/>" % (b" " * 100_000), "tag or text"),
        (SHEET, b"<row/>" * 1001, "rows or different texts"),
        (STRINGS, b"<si\n/>" * 1001, "rows or different texts"),
    ],
    ids=range(9),
)
def test_whatever_would_be_held_is_counted(part, xml, cause):
    with pytest.raises(TooLarge, match=cause):
        read(holding(part, xml))


def test_rows_and_texts_that_are_let_go_of_are_not():
    assert len(read(holding(SHEET, b"<row><c/><c/></row>" * 900))) == 3
    assert len(read(holding(STRINGS, b"<si><t>a</t></si>" * 900))) == 3


def test_entities_are_never_expanded():
    with pytest.raises(Invalid, match="damaged"):
        read(zipped(PARTS | {STRINGS: b'<!DOCTYPE a [<!ENTITY e "ha">]>' + PARTS[STRINGS]}))


def test_one_long_text_cannot_be_repeated_in_every_cell():
    parts = parts_of(holding(SHEET, b"<row>%s</row>" % (b'<c t="s"><v>0</v></c>' * 50)))
    parts[STRINGS] = parts[STRINGS].replace(b"</", b"<si><t>%s</t></si></" % (b"x" * 32_000))
    with pytest.raises(TooLarge, match="rows average"):
        read(zipped(parts))


def test_a_number_needs_no_style():
    row = b'<row><c t="str"><v>How many?</v></c><c s="99"><v>5</v></c></row>'
    assert read(holding(SHEET, row))[5].text == "5"

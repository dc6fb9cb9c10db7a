import pytest

from spans.extraction import Unreadable, extract
from spans.extraction.docx import extract_docx, package
from tests.spans.word_files import (
    cell,
    docx,
    level,
    numbered,
    numbering,
    paragraph,
    row,
    run,
    settings,
    tag,
    zipped,
)

CLAUSES = numbering(level(0, "%1."), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter"))
DELETED_MARK = tag("rPr", tag("del"))
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def blocks(*body, **parts):
    extracted = extract_docx(docx(*body, **parts))
    return [(b.kind, b.level, extracted.text[b.start : b.end]) for b in extracted.blocks]


def lines(*body, **parts):
    return [text for _, _, text in blocks(*body, **parts)]


def set_aside(*body, **parts):
    return [part[:3] for part in extract_docx(docx(*body, **parts)).set_aside]


def field(step):
    return tag("r", tag("fldChar", fldCharType=step))


def test_tracked_changes_are_accepted_and_deletions_recorded():
    deleted = tag("del", tag("r", tag("delText", "$900")))
    body = paragraph("The limit is ", deleted, tag("ins", run("$500")), ".")
    assert lines(body) == ["The limit is $500."]
    assert set_aside(body) == [("deleted", 12, "$900")]


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    assert lines(paragraph("Book ", extra=DELETED_MARK), paragraph("early.")) == ["Book early."]


def test_a_deleted_clause_takes_no_number():
    place = tag("numPr", settings(ilvl=0, numId=1))
    gone = paragraph(tag("del", run("Old")), extra=place + DELETED_MARK)
    assert lines(numbered("A"), gone, numbered("B"), numbering=CLAUSES) == ["1. A", "2. B"]


@pytest.mark.parametrize(("setting", "kind"), [("vanish", "hidden"), ("strike", "deleted")])
def test_hidden_and_struck_text_is_set_aside(setting, kind):
    body = paragraph("Pay", run(" never", **{setting: 1}), run(" now", **{setting: 0}))
    assert (lines(body), set_aside(body)) == (["Pay now"], [(kind, 3, "never")])


@pytest.mark.parametrize(
    ("contents", "text"),
    [
        (["$500", run("1", vertAlign="superscript"), run("2", vertAlign="superscript")], "$500^12"),
        (["a", tag("r", tag("tab"), tag("br")), "b"], "a b"),
        ([tag("r", tag("sym", font="Symbol", char="F0B3")), " 5"], "≥ 5"),
        ([field("begin"), "IF", field("separate"), "4.2", field("end"), " applies"], "4.2 applies"),
        ([tag("sdt", tag("sdtContent", tag("hyperlink", run("R&amp;D"))))], "R&D"),
        ([tag("oMath", tag("f", tag("num", run("1")), tag("den", run("2"))))], "[formula]"),
    ],
)
def test_the_text_is_what_a_reader_sees(contents, text):
    assert lines(paragraph(*contents)) == [text]


def test_a_text_box_is_read_once_after_its_paragraph():
    box = tag("drawing", tag("txbxContent", paragraph("Boxed.")))
    both = tag("r", tag("AlternateContent", tag("Choice", box), tag("Fallback", box)))
    assert lines(paragraph("Before ", both, "after.")) == ["Before after.", "Boxed."]


def test_clauses_are_counted_by_level():
    body = [numbered("x", depth) for depth in (0, 1, 2, 2, 1, 2, 0, 1)]
    labels = [line.removesuffix(" x") for line in lines(*body, numbering=CLAUSES)]
    assert labels == ["1.", "1.1", "(a)", "(b)", "1.2", "(a)", "2.", "2.1"]


def test_a_list_continues_its_definition_unless_it_restarts():
    restart = tag("lvlOverride", settings(startOverride=1), ilvl=0)
    rules = CLAUSES + tag("num", settings(abstractNumId=0), numId=2)
    rules += tag("num", settings(abstractNumId=0), restart, numId=3)
    body = [numbered("x", list_id=list_id) for list_id in (1, 2, 3, 3, 0)]
    assert lines(*body, numbering=rules) == ["1. x", "2. x", "1. x", "2. x", "x"]


@pytest.mark.parametrize(
    ("second", "labels"),
    [
        (level(1, "%1.%2", "decimalZero", isLgl=1), ["I", "1.01", "II", "2.01"]),
        (level(1, "%2)", lvlRestart=0), ["I", "1)", "II", "2)"]),
        (level(1, "第%2条", "chineseCounting"), ["I", "第一条", "II", "第一条"]),
        (level(1, "\uf0b7", "bullet"), ["I", "x", "II", "x"]),
    ],
)
def test_levels_follow_their_own_rules(second, labels):
    rules = numbering(level(0, "%1", "upperRoman"), second)
    found = lines(*(numbered("x", depth) for depth in (0, 1, 0, 1)), numbering=rules)
    assert [line.split()[0] for line in found] == labels


def test_headings_take_rank_and_number_from_their_styles():
    counted = tag("pPr", tag("numPr", settings(numId=1)))
    styles = tag("style", settings(name="heading 1"), counted, styleId="Titre1")
    styles += tag("style", settings(name="heading 2", basedOn="Titre1"), styleId="Titre2")
    rules = numbering(level(0, "%1", pStyle="Titre1"), level(1, "%1.%2", pStyle="Titre2"))
    clause = "Staff who travel on business must keep their receipts."
    body = [("Air", "Titre1"), ("Fares", "Titre2"), (clause, "Titre2"), ("(a) Always.", "Normal")]
    assert blocks(*(paragraph(t, pStyle=s) for t, s in body), styles=styles, numbering=rules) == [
        ("heading", 1, "1 Air"),
        ("heading", 2, "1.1 Fares"),
        ("item", 2, f"1.2 {clause}"),
        ("item", 3, "(a) Always."),
    ]


def test_without_heading_styles_a_short_bold_line_is_a_heading():
    found = blocks(paragraph(run("2.1 Fares", b=1)), paragraph(run("Never pay cash.", b=1)))
    assert [block[:2] for block in found] == [("heading", 2), ("paragraph", 0)]


def test_the_title_style_gives_the_title():
    assert extract(docx(paragraph("Travel", pStyle="Title")), "a.DOCX").title == "Travel"


def test_notes_are_marked_in_the_order_of_citing():
    def cite(kind, number):
        return tag("r", tag(f"{kind}Reference", id=number))

    body = paragraph("Air.", cite("footnote", 7), " B.", cite("footnote", 2), cite("endnote", 2))
    notes = {
        "footnotes": "".join(tag("footnote", paragraph(f" N{n}."), id=n) for n in (2, 5, 7)),
        "endnotes": tag("endnote", paragraph("End."), id=2),
    }
    assert blocks(body, **notes) == [
        ("paragraph", 0, "Air.[1] B.[2][i]"),
        ("footnote", 0, "[1] N7."),
        ("footnote", 0, "[2] N2."),
        ("footnote", 0, "[i] End."),
    ]
    assert [(kind, text) for kind, _, text in set_aside(body, **notes)] == [("deleted", "N5.")]


def test_rows_keep_their_columns_and_repeat_merged_cells():
    table = tag(
        "tbl",
        row("Region", "City", "Cap", tblHeader=1),
        row(cell("North", vMerge="restart"), "Oslo", "$90"),
        row(cell("", vMerge="continue"), "Bergen", "$80"),
        row("South", "Rome", "$70", extra=tag("del")),
        row(cell("Elsewhere", gridSpan=2), "$50"),
    )
    assert blocks(table) == [
        ("header_row", 0, "Region | City | Cap"),
        ("row", 0, "North | Oslo | $90"),
        ("row", 0, "North | Bergen | $80"),
        ("row", 0, "Elsewhere | | $50"),
    ]
    assert set_aside(table)[0][::2] == ("deleted", "South Rome $70")


@pytest.mark.parametrize(("bold", "kind"), [(1, "header_row"), (0, "row")])
def test_a_bold_first_row_is_a_header(bold, kind):
    first = row(*(paragraph(run(text, b=bold)) for text in ("City", "Cap")))
    assert blocks(tag("tbl", first, row("Oslo", "$90")))[0][0] == kind


def test_a_table_of_one_column_is_only_a_frame():
    assert blocks(tag("tbl", row(paragraph("One.") + paragraph("Two.")))) == [
        ("paragraph", 0, "One."),
        ("paragraph", 0, "Two."),
    ]


def test_headers_footers_contents_and_comments_are_set_aside():
    found = set_aside(
        paragraph("Fares 3", pStyle="TOC1"),
        paragraph("Text."),
        styles=tag("style", settings(name="toc 1"), styleId="TOC1"),
        header=paragraph("Draft"),
        footer=paragraph("Page 1"),
        comments=tag("comment", paragraph("Ask Legal")),
    )
    assert [(kind, text) for kind, _, text in found] == [
        ("header", "Draft"),
        ("footer", "Page 1"),
        ("navigation", "Fares 3"),
        ("comment", "Ask Legal"),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        (COMPOUND_FILE + "WordDocument".encode("utf-16-le"), "old Word format"),
        (docx(paragraph("Text."))[:-30], "corrupt"),
        (docx("<w:p>"), "corrupt"),
        (zipped({"xl/workbook.xml": "<workbook/>"}), "not a Word document"),
        (zipped({"word/document.xml": "<!DOCTYPE a><a><body/></a>"}), "corrupt"),
        (docx("<w:sdt>" * 5000, "</w:sdt>" * 5000), "nested too deeply"),
        (docx(paragraph("Text."), tag("altChunk")), "embedded file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        extract_docx(data)


def test_a_zip_bomb_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Unreadable, match="zip bomb"):
        extract_docx(docx(" " * 2**21))


@pytest.mark.parametrize("name", ["revisions", "move", "deletions", "insertion"])
def test_real_tracked_changes_give_the_text_of_their_accepted_twin(corpus, name):
    tracked, accepted = (
        extract_docx((corpus / "files" / f"tracked-{name}{end}.docx").read_bytes())
        for end in ("", "-accepted")
    )
    assert (tracked.text, tracked.blocks) == (accepted.text, accepted.blocks)


def test_a_paragraph_indented_like_an_item_carries_its_depth():
    def indented(text, left, extra=""):
        return paragraph(text, extra=extra + tag("ind", left=left))

    outer, inner = (tag("numPr", settings(ilvl=index, numId=1)) for index in (0, 1))
    body = [indented("A", 400, outer), indented("B", 800, inner)]
    body += [indented("C", 800), indented("D", 400), paragraph("E"), indented("F", 800)]
    assert [depth for _, depth, _ in blocks(*body, numbering=CLAUSES)] == [1, 2, 2, 1, 0, 0]


def test_a_listed_paragraph_with_a_blank_marker_is_no_new_item():
    blank = numbering(level(0, " ", "bullet"))
    assert blocks(numbered("More."), numbering=blank) == [("paragraph", 1, "More.")]


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ([("Acme", 28), ("Travel", 40), ("Policy", 40), ("May", 28)], "Travel Policy"),
        ([("Scope", 32), ("All staff.", 22), ("Fares", 32)], ""),
        ([("Terms", 36), ("Sign.", 22), ("Exhibit A", 36)], "Terms"),
        ([("1 Introduction", 32)], ""),
        ([], ""),
    ],
)
def test_the_largest_opening_lines_give_the_title(opening, title):
    cover = (paragraph(run(text, sz=size)) for text, size in opening)
    assert extract_docx(docx(*cover, paragraph("Keep receipts."))).title == title


@pytest.mark.parametrize(("declared", "title"), [("Travel", "Travel"), ("Document1", "")])
def test_without_a_cover_the_properties_give_the_title(declared, title):
    data = docx(paragraph("Keep receipts."), **{"core-properties": tag("title", declared)})
    assert extract_docx(data).title == title


@pytest.mark.parametrize(
    ("data", "filename", "advice"),
    [
        (docx(paragraph("Pay.")), "a.pdf", "This is a Word file; rename it to .docx"),
        (docx(paragraph("Pay.")), "a.doc", "This is a Word file; rename it to .docx"),
        (docx(paragraph("Pay."))[:-30], "a.docx", "corrupt"),
        (b"%PDF-1.7", "a.docx", "This is a PDF; rename it to .pdf"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "a.txt", "JPEG picture"),
        (b"{\\rtf1 Pay.}", "a.doc", "Rich Text"),
        (b"{\\rtf1 Pay.}", "a.txt", "Rich Text"),
        (b"MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n", "a.html", "web archive"),
    ],
    ids=range(8),
)
def test_a_misnamed_file_is_told_from_a_corrupt_one(data, filename, advice):
    with pytest.raises(Unreadable, match=advice):
        extract(data, filename)


def test_too_many_tags_are_refused_before_they_are_parsed(monkeypatch):
    monkeypatch.setattr(package, "MAX_TAGS", 1000)
    with pytest.raises(Unreadable, match="over 1,000 XML tags"):
        extract_docx(docx("<w:p/>" * 1000))

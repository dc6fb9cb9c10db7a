"""In every format, a span is a slice of the text, has an origin, and is found by its words."""

import html
import re
from contextlib import suppress
from functools import cache
from io import BytesIO
from zipfile import ZipFile

import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from spans.extraction import Unreadable, extract
from spans.extraction.docx import extract_docx
from spans.extraction.html import extract_html
from spans.extraction.pdf import ocr
from spans.extraction.split import split_spans
from spans.quotes import Haystack, fold
from spans.sentences import MAX_LENGTH
from tests.spans import word_files as word

WORDS = ["Word", "é😀", " ", "\t", ". ", "\xa0", "&amp;", "25%", "批准。", "نعم. ", "(a) "]
MARKUP = [
    *("    ", "\n", "\n\n", "\r\n", "\r", "\\", "# ", "1. ", "- ", "> ", "*", "**", "~~", "`"),
    *("```", "---", "[", "](a)", "![", "[^1]", ": ", "|", "|a|b|\n|-|-|\n", "&#0;", "&#xD800;"),
    *("<div>", "</div>", "<s>", "</s>", "<!--", "-->", "<table>", "</table>", "<tr>", "<td>"),
    *("<td rowspan=2>", "<ol>", "</ol>", "<li>", "<dd>", "<br>", "<![", "<script>", "</>", "<h1>"),
    *("<p hidden>", "<pre>", "<sup>", "]({% a b %})", "[a]: b"),
]
sources = st.lists(st.sampled_from(WORDS + MARKUP), min_size=5, max_size=40).map("".join)

phrases = st.lists(st.sampled_from(WORDS), max_size=6).map("".join)
runs = st.one_of(
    phrases.map(word.run),
    phrases.map(lambda text: word.tag("del", word.run(text))),
    st.just(word.tag("r", word.tag("footnoteReference", id=1))),
)
paragraphs = st.one_of(
    st.lists(runs, max_size=4).map(lambda parts: word.paragraph(*parts)),
    st.builds(word.numbered, phrases, st.integers(0, 2)),
)
cells = st.builds(word.cell, paragraphs, vMerge=st.sampled_from(["restart", "continue"]))
rows = st.lists(cells, max_size=3).map(lambda parts: word.row(*parts))
tables = st.lists(rows, max_size=3).map(lambda parts: word.tag("tbl", *parts))

REFUSED = {"password-protected.pdf": "password", "scan-no-text-layer.pdf": "no text"}


def unspaced(text):
    return "".join(text.split())


def assert_spans_are_slices_that_cover_the_text(extracted):
    text, position = extracted.text, 0
    assert b"\0" not in text.encode()
    for piece in split_spans(extracted):
        block = extracted.blocks[piece.block]
        assert position <= piece.start < piece.end <= piece.start + MAX_LENGTH
        assert block.start <= piece.start and piece.end <= block.end
        assert not text[position : piece.start].strip()
        position = piece.end
    assert not text[position:].strip()


def assert_every_word_has_an_origin(extracted):
    position = 0
    for run in extracted.source_runs or extracted.page_runs:
        assert position <= run.start
        assert not unspaced(extracted.text[position : run.start]).strip("|^")
        position = run.end
    assert not extracted.text[position:].strip()


def assert_spans_are_found_by_their_words(extracted, at_most=40):
    haystack, pieces = Haystack(extracted.text), split_spans(extracted)
    for piece in pieces[:: len(pieces) // at_most + 1]:
        words = extracted.text[piece.start : piece.end]
        if any(map(str.isalnum, fold(words))):
            assert (piece.start, piece.end) in haystack.find(words), words


def assert_promises(extracted):
    assert_spans_are_slices_that_cover_the_text(extracted)
    assert_every_word_has_an_origin(extracted)
    assert_spans_are_found_by_their_words(extracted)


def assert_the_source_is_accounted_for(extracted, source):
    places = {(run.source_start, run.source_end) for run in extracted.source_runs}
    recorded = [source[start:end] for start, end in places]
    recorded += [part.text for part in extracted.set_aside]
    assert sorted(unspaced("".join(recorded))) == sorted(unspaced(source))
    for run in extracted.source_runs:
        text, origin = extracted.text[run.start : run.end], source[run[2] : run[3]]
        is_label = origin.startswith(("<li", "[^")) or re.fullmatch(r"\d+[.)]", origin)
        assert text in (origin, html.unescape(origin)) or is_label or origin.startswith("`")


def assert_runs_lead_into_the_xml(extracted, data):
    with ZipFile(BytesIO(data)) as archive:
        names = (f"word/{part}.xml" for part in ("document", "footnotes", "endnotes"))
        xml = b"".join(archive.read(name) for name in names if name in archive.namelist())
    for run in extracted.source_runs:
        text, origin = extracted.text[run.start : run.end], xml[run[2] : run[3]].decode()
        if origin and not origin.startswith("<"):
            assert text == html.unescape(origin).strip()
        else:
            assert len(text) < 20  # A number or mark that Word displays but does not store.


@settings(derandomize=True, deadline=None, max_examples=300)
@given(sources, st.sampled_from(["a.txt", "a.md", "a.html"]))
def test_any_text_markdown_or_html(source, name):
    with suppress(Unreadable):
        data = source.encode()
        extracted = extract_html(data) if name == "a.html" else extract(data, name)
        assert_promises(extracted)
        assert_the_source_is_accounted_for(extracted, source)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(paragraphs | tables, max_size=5), paragraphs)
def test_any_word_file(body, note):
    data = word.docx(
        *body,
        footnotes=word.tag("footnote", note, id=1),
        numbering=word.numbering(word.level(0, "%1."), word.level(1, "(%2)", "lowerRoman")),
    )
    extracted = extract_docx(data)
    assert_promises(extracted)
    assert_runs_lead_into_the_xml(extracted, data)


@settings(derandomize=True, deadline=None, max_examples=3)
@given(st.lists(st.sampled_from(["Pay 25%. ", "(a) role-based ", "café ", "\n"]), min_size=30))
def test_any_pdf(parts):
    pdf = FPDF(format=(60, 60))
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.multi_cell(0, text="Travel. " + "".join(parts))
    assert_promises(extract(bytes(pdf.output()), "a.pdf"))


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    """It takes seconds a page, and has tests of its own."""
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


@cache
def read(path):
    return extract(path.read_bytes(), path.name)


def test_every_real_policy(corpus):
    for path in corpus.glob("policies/*/*.md"):
        extracted = extract(path.read_bytes(), path.name)
        assert_promises(extracted)
        assert_the_source_is_accounted_for(extracted, path.read_bytes().decode("utf-8-sig"))


@pytest.mark.parametrize("suffix", ["pdf", "docx", "html"])
def test_every_real_file_is_read_or_refused_for_a_true_reason(corpus, suffix):
    for path in sorted(corpus.glob(f"files/*.{suffix}")):
        try:
            extracted = read(path)
        except Unreadable as refusal:
            assert path.name in REFUSED and REFUSED[path.name] in str(refusal), path.name
            continue
        assert_promises(extracted)
        if suffix == "docx":
            assert_runs_lead_into_the_xml(extracted, path.read_bytes())
        elif suffix == "html":
            assert_the_source_is_accounted_for(extracted, path.read_bytes().decode("utf-8-sig"))


def test_a_real_word_file_has_the_clause_numbers_of_its_pdf(corpus):
    document, printed = (
        read(corpus / "files" / f"fpki-common-policy-current.{end}") for end in ("docx", "pdf")
    )
    clauses = [
        unspaced(document.text[block.start : block.end]).lower()[:30]
        for block in document.blocks
        if block.kind in ("heading", "item") and document.text[block.start].isdigit()
    ]
    assert len(clauses) > 330
    pages = unspaced(printed.text).lower()
    assert [clause for clause in clauses if clause not in pages] == []

"""Pieces, and the promises that hold for every format."""

import html
import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from spans.extraction import Unreadable, extract
from spans.extraction.split import split_spans
from spans.sentences import MAX_LENGTH

PARTS = [
    *("Word", "é😀", " ", "    ", "\t", "\n", "\n\n", "\r\n", "\r", ". ", "\xa0", "\\", "&amp;"),
    *("# ", "1. ", "- ", "> ", "*", "**", "~~", "`", "```", "---", "[", "](a)", "![", "[^1]", ": "),
    *("|", "|a|b|\n|-|-|\n", "&#0;", "&#xD800;", "<div>", "</div>", "<s>", "</s>", "<!--", "-->"),
    *("<tr>", "<td>", "<ol>", "<li>", "<br>", "<![", "<script>", "</>", "]({% a b %})", "[a]: b"),
]
documents = st.lists(st.sampled_from(PARTS), min_size=5, max_size=40).map("".join)


def pieces_of(source):
    extracted = extract(source.encode(), "policy.md")
    return [(extracted.text[p.start : p.end], p.section) for p in split_spans(extracted)]


def assert_pieces_cover_the_text(extracted):
    text, position = extracted.text, 0
    assert b"\0" not in text.encode()
    for piece in split_spans(extracted):
        block = extracted.blocks[piece.block]
        assert position <= piece.start < piece.end <= piece.start + MAX_LENGTH
        assert block.start <= piece.start and piece.end <= block.end
        assert not text[position : piece.start].strip()
        position = piece.end
    assert not text[position:].strip()


def assert_the_source_is_accounted_for(extracted, source):
    kept = [source[run.source_start : run.source_end] for run in extracted.source_runs]
    recorded = "".join([*kept, *(part.text for part in extracted.set_aside)])
    assert sorted("".join(recorded.split())) == sorted("".join(source.split()))
    for run, origin in zip(extracted.source_runs, kept, strict=True):
        text = extracted.text[run.start : run.end]
        is_label = re.fullmatch(r"\d+[.)]|\[.*\]", text)
        assert text in (origin, html.unescape(origin)) or is_label or origin.startswith("`")


def test_sections_follow_the_headings_below_the_title():
    source = "# Travel\nIntro.\n## 3 Air\n### 3.2  Fares\nBook early. Save.\n## 4 Rail"
    assert pieces_of(source) == [
        ("Travel", ""),
        ("Intro.", ""),
        ("3 Air", "3 Air"),
        ("3.2  Fares", "3 Air › 3.2 Fares"),
        ("Book early.", "3 Air › 3.2 Fares"),
        ("Save.", "3 Air › 3.2 Fares"),
        ("4 Rail", "4 Rail"),
    ]


def test_one_of_several_top_headings_is_a_section():
    assert pieces_of("# Air\n# Rail") == [("Air", "Air"), ("Rail", "Rail")]


def test_a_long_heading_is_shortened_in_the_section():
    [(_, section)] = pieces_of("## " + "long " * 50)
    assert len(section) == 120


def test_a_row_is_one_piece():
    assert (
        pieces_of("|A|B|\n|-|-|\n|Ask first. Then go.|Yes.|")[1][0] == "Ask first. Then go. | Yes."
    )


@settings(derandomize=True, deadline=None, max_examples=300)
@given(documents, st.sampled_from(["a.txt", "a.md"]))
def test_nothing_is_lost_from_any_document(source, filename):
    with suppress(Unreadable):
        extracted = extract(source.encode(), filename)
        assert_pieces_cover_the_text(extracted)
        assert_the_source_is_accounted_for(extracted, source)


def test_nothing_is_lost_from_real_policies(corpus):
    for path in corpus.glob("policies/*/*.md"):
        extracted = extract(path.read_bytes(), path.name)
        assert_pieces_cover_the_text(extracted)
        assert_the_source_is_accounted_for(extracted, path.read_bytes().decode("utf-8-sig"))


def test_real_pdfs_are_covered_by_pieces_and_by_page_runs(corpus):
    for name in ("federal-register-2020-17221", "google-docs-export", "arabic-rotated"):
        extracted = extract((corpus / "files" / f"{name}.pdf").read_bytes(), "a.pdf")
        assert_pieces_cover_the_text(extracted)
        placed = "".join(extracted.text[run.start : run.end] for run in extracted.page_runs)
        assert "".join(placed.split()) == "".join(extracted.text.split())

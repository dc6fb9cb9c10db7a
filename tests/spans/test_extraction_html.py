import time

import pytest

from spans.extraction import Unreadable, extract
from spans.extraction.html import extract_html


def read(source):
    return extract_html(source.encode())


def blocks(source):
    extracted = read(source)
    return [(b.kind, b.level, extracted.text[b.start : b.end]) for b in extracted.blocks]


def lines(source):
    return [text for _, _, text in blocks(source)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>One\r\n  line<p>R&amp;D &pound5 <b>n</b>et", ["One line", "R&D £5 net"]),
        ("One<br>two<br> <br>Three", ["One two", "Three"]),
        ("$500<sup><a href=#n>1</a></sup> by the 1<sup>st</sup>", ["$500[1] by the 1st"]),
        ("Pay.<a href=#n><sup>1</sup></a> Ask.<sup>[<a href=#o>2</a>]</sup>", ["Pay.[1] Ask.[2]"]),
        ("<a href=#n>10<sup>2</sup></a> or 10<sup>3</sup>", ["10^2 or 10^3"]),
        ("<pre>if a:\n  b</pre>", ["if a:\n  b"]),
        ("<h2><div>Air</div> travel</h2>Book.", ["Air travel", "Book."]),
        ("<details><summary>Why?</summary>Because.</details>", ["Why?", "Because."]),
        ("<body hidden><header>Policy</header><footer>From May", ["Policy", "From May"]),
        ("<style>@media print{p{display:none}}</style><p>Kept", ["Kept"]),
        ("<style media=print>p{display:none}</style><p>Kept", ["Kept"]),
        ("<style>p{display:none} p.a{display:block}</style><p class=a>Kept", ["Kept"]),
    ],
)
def test_the_text_is_what_a_reader_sees(source, expected):
    assert lines(source) == expected


@pytest.mark.parametrize(
    ("element", "kind"),
    [
        ("<script src=a.js>if (a<b) '</p>'</script>", "script"),
        ("<style>p { color: red }</style>", "style"),
        ("<nav><ul><li>Home</ul></nav>", "navigation"),
        ("<div role=navigation>Home</div>", "navigation"),
        ("<ul class='top navbar'><li>Home</ul>", "navigation"),
        ("<header>Intranet</header>", "header"),
        ("<footer>Contact</footer>", "footer"),
        ("<div hidden><div>One</div>two</div>", "hidden"),
        ("<p style='DISPLAY: None'>Unclosed", "hidden"),
        ("<div class=gone>By a style sheet</div>", "hidden"),
        ("<span style='text-decoration: line-through'>$900</span>", "deleted"),
        ("<iframe src=a.html>No frames</iframe>", "embedded"),
        ("<svg><title/><text>Logo</text></svg>", "image"),
        ("<img src=a.png alt=Chart>", "image"),
        ("<!-- Ask Legal -->", "comment"),
    ],
)
def test_what_is_not_the_document_is_set_aside_whole(element, kind):
    extracted = read(f"<style>.gone{{display:none}}</style>\r\n{element}<main>Kept.</main>")
    assert extracted.text == "Kept."
    assert (kind, 0, element) in [part[:3] for part in extracted.set_aside]


@pytest.mark.parametrize(
    ("opening", "labels"),
    [
        ("<ol>", ["1.", "2."]),
        ("<ol type=a start=26>", ["z.", "aa."]),
        ("<ol type=I start=4>", ["IV.", "V."]),
        ("<ol reversed>", ["2.", "1."]),
        ("<ol><li value=7>x<li hidden>x", ["7.", "8.", "9."]),
        ("<ol style='list-style: lower-roman'>", ["i.", "ii."]),
        ("<style>ol{list-style-type:upper-alpha}</style><ol>", ["A.", "B."]),
        ("<ol style='list-style: none'>", ["x", "x"]),
        ("<b><ol></b>", ["1.", "2."]),
    ],
)
def test_items_have_their_displayed_numbers(opening, labels):
    assert [line.split()[0] for line in lines(f"{opening}<li>x<li>x</ol>")] == labels


def test_lists_nest_and_definitions_lie_under_their_terms():
    source = "<ol><li><h2>Terms</h2><dl><dt>Staff<dd><p>Employees.</dl><li>Scope</ol>End."
    assert blocks(source) == [
        ("heading", 2, "1. Terms"),
        ("item", 2, "Staff"),
        ("item", 3, "Employees."),
        ("item", 1, "2. Scope"),
        ("paragraph", 0, "End."),
    ]


def test_rows_keep_their_columns_and_repeat_merged_cells():
    source = (
        "<table><caption>Caps</caption><tr><td></td><th>City<th>Cap"
        "<tr><th rowspan=2>North<td>Oslo<td rowspan=2>$90<tr><td><ol><li>Bergen<li>Molde</ol>"
        "<tr><td colspan=2>Elsewhere<td><table><tr><td>$50<td>net</table></table>End."
    )
    assert blocks(source) == [
        ("paragraph", 0, "Caps"),
        ("header_row", 0, "| City | Cap"),
        ("row", 0, "North | Oslo | $90"),
        ("row", 0, "North | 1. Bergen 2. Molde | $90"),
        ("row", 0, "Elsewhere | | $50 net"),
        ("paragraph", 0, "End."),
    ]


def test_a_table_that_arranges_the_page_holds_ordinary_blocks():
    source = "<table><tr><td>Side<td><h1>Travel</h1><table><td>Oslo<td>$90</table></table>"
    assert blocks(source) == [
        ("paragraph", 0, "Side"),
        ("heading", 1, "Travel"),
        ("row", 0, "Oslo | $90"),
    ]


@pytest.mark.parametrize(("body", "title"), [("<h1>Leave</h1>", "Leave"), ("Text", "HR | Leave")])
def test_the_title_is_the_top_heading_or_else_the_declared_one(body, title):
    assert extract(f"<title>HR | Leave</title>{body}".encode(), "a.htm").title == title


@pytest.mark.parametrize(
    ("declared", "text", "encoding"),
    [
        ("iso-8859-15", "5 €", "iso8859-15"),
        ("iso-8859-1", "“5 €”", "cp1252"),
        ("windows-1251", "Да", "cp1251"),
        ("gb2312", "镕", "gbk"),
        ("shift_jis", "①", "cp932"),
        ("windows-1252", "Resaved café.", "utf-8"),
        ("utf-8", "Resaved café.", "cp1252"),
        ("utf-8", "Resaved café.", "utf-16"),
    ],
)
def test_a_declared_charset_is_honoured_unless_it_cannot_be_true(declared, text, encoding):
    assert extract_html(f"<meta charset={declared}><p>{text}".encode(encoding)).text == text


def test_source_offsets_count_code_points():
    assert read("😀\r\n<b>é</b>").source_runs[-1] == (2, 3, 6, 7)


@pytest.mark.parametrize("unit", ["<div>", "<b></i>", "<ul><li>", "<table><tr><td>", "<a b='"])
def test_deep_nesting_is_not_quadratic(unit):
    started = time.process_time()
    assert read("<style></style>Kept " + unit * 5000).text == "Kept"
    assert time.process_time() - started < 3


def test_a_page_drawn_only_by_scripts_is_refused():
    with pytest.raises(Unreadable, match="holds no text"):
        extract(b"<div id=app></div><script>draw()</script>", "a.html")


def test_further_paragraphs_of_an_item_carry_its_depth():
    found = blocks("<ul><li><p>a<p>b<ul><li>c<p>d</ul>e</ul>f<dl><dt>g<dd><p>h<p>i</dl>j")
    assert [level for _, level, _ in found] == [1, 1, 2, 2, 1, 0, 1, 2, 2, 0]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("<ol><li id=n><p>30 days.<p>Or so.</ol>", ["1. 30 days.", "Or so."]),
        ("<p id=n><sup><a href=#m>1</a></sup>30 days.", ["1 30 days."]),
        (
            "<div id=ftn1><p><a name=n href=#m>1</a>30 days.<p>Or so.</div>",
            ["1 30 days.", "Or so."],
        ),
        ("<div id=n><h2>Terms</h2>30 days.</div>", []),
    ],
)
def test_what_a_raised_mark_links_to_is_a_footnote(note, expected):
    found = blocks(f"<p>Pay.<sup><a id=m href=#n>1</a></sup></p>{note}<p>Ask.")
    assert [text for kind, _, text in found if kind == "footnote"] == expected

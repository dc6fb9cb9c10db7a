import time

import pytest

from spans.extraction import extract


def read(source):
    return extract(source.encode(), "policy.md")


def blocks(source):
    extracted = read(source)
    return [(b.kind, b.level, extracted.text[b.start : b.end]) for b in extracted.blocks]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("# Leave\nTake **20** _days_.", "Leave\n\nTake 20 days."),
        ("Tea (~$5) or lunch (~$16).", "Tea (~$5) or lunch (~$16)."),
        ("Pay 5*3*2 or 2**8 and 2**9, *not* 4.", "Pay 5*3*2 or 2**8 and 2**9, not 4."),
        ("One\r\nline  \r\nonly.", "One line only."),
        ("R&amp;D \\*costs\\* `a|b`", "R&D *costs* a|b"),
        ('See [the form]({% page "/a b/" %}).', "See the form."),
        ("See [the form][f].\n\n[f]: {% link form.md %}", "See the form."),
        ("One<br>two <!-- three -->four", "One two four"),
        ("Up to $500<sup>1</sup> by the 1<sup>st</sup>", "Up to $500^1 by the 1st"),
        ("<div>Fish &amp;\n<b>chips</b></div>\n<script>a<b</script>", "Fish & chips"),
        ("> <div>\n> Quoted\n> words</div>", "Quoted words"),
        ("<div><![odd]>Kept</div>", "Kept"),
        ("A\n\n---\nNote: kept\n---\n\nB", "A\n\nNote: kept\n\nB"),
        ("```\nif a:\n    b\n```", "if a:\n    b"),
        ("- [x] Done", "[x] Done"),
    ],
)
def test_the_text_is_what_a_reader_sees(source, text):
    assert read(source).text == text


@pytest.mark.parametrize("struck", ["~~**$900**~~", "<del>$900</del>", "<s>$900</s>"])
def test_struck_text_is_set_aside(struck):
    extracted = read(f"The limit is {struck} $500.")
    assert extracted.text == "The limit is $500."
    assert any(part.kind == "deleted" and "$900" in part.text for part in extracted.set_aside)


def test_a_deletion_may_wrap_whole_paragraphs():
    assert read("<del>\n\nOld.\n\nOlder.\n\n</del>\n\nNew.").text == "New."


def test_an_unclosed_tag_in_a_sentence_hides_no_later_paragraph():
    assert read("A <s>b\n\nStill in force.").text == "A\n\nStill in force."


def test_what_is_left_out_is_recorded_where_it_stood():
    extracted = read("---\nowner: HR\n---\n*See* [this](https://example.com)<!-- ask -->.")
    assert [part[:3] for part in extracted.set_aside] == [
        ("front_matter", 0, "---\nowner: HR\n---"),
        ("markup", 0, "*"),
        ("markup", 3, "* ["),
        ("link_target", 8, "](https://example.com)"),
        ("comment", 8, "<!-- ask -->"),
    ]


def test_ordered_items_keep_their_displayed_number_and_bullets_do_not():
    assert blocks("2. Book\n2. Fly\n   - Economy\n\n   Then claim.") == [
        ("item", 1, "2. Book"),
        ("item", 1, "3. Fly"),
        ("item", 2, "Economy"),
        ("paragraph", 1, "Then claim."),
    ]


def test_html_lists_are_numbered_too():
    source = '<ol start="4"><li><p>Book</p></li><li>Fly</li></ol>'
    assert blocks(source) == [("item", 1, "4. Book"), ("item", 1, "5. Fly")]


@pytest.mark.parametrize(
    "source",
    [
        "| City | Note | Cap |\n|-|-|-|\n| Oslo | | $90 |",
        "<table><tr><th>City<th>Note<th>Cap</tr>\n<tr><td><p>Oslo</p> <td> <td> $90</table>",
    ],
)
def test_table_cells_stay_in_their_columns(source):
    assert blocks(source) == [("header_row", 0, "City | Note | Cap"), ("row", 0, "Oslo | | $90")]


def test_footnotes_keep_their_marks():
    assert blocks("Covered.[^1]\n\n[^1]: Not alcohol.") == [
        ("paragraph", 0, "Covered.[1]"),
        ("footnote", 0, "[1] Not alcohol."),
    ]


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ('---\ntitle: "Leave: rules"\n---\n# Other', "Leave: rules"),
        ("## Scope\n# *Leave*", "Leave"),
        ("## Scope", ""),
    ],
)
def test_the_title_comes_from_front_matter_or_the_first_top_heading(source, title):
    assert read(source).title == title


def test_source_offsets_count_code_points():
    assert read("😀é **b**").source_runs[-1] == (3, 4, 5, 6)


def test_further_blocks_of_an_item_carry_its_depth():
    found = blocks("- a\n\n  - b\n\n    c\n\n  ```\n  d\n  ```\n\ne")
    assert [level for _, level, _ in found] == [1, 2, 2, 1, 0]


def test_a_list_in_a_footnote_is_part_of_it():
    found = blocks("Pay.[^1]\n\n[^1]: Except:\n\n    - tips\n\nAsk.")
    assert [kind for kind, _, _ in found] == ["paragraph", "footnote", "footnote", "paragraph"]


def test_a_long_number_in_a_bullet_is_read_quickly():
    started = time.process_time()
    read("- " + "1" * 60_000)
    assert time.process_time() - started < 2


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_front_matter_is_found_with_any_line_ends(newline):
    extracted = read("---\ntitle: Leave\n---\n\nAsk first.\n".replace("\n", newline))
    assert (extracted.title, extracted.text.strip()) == ("Leave", "Ask first.")

from concurrent.futures import ThreadPoolExecutor

import pytest

from spans.extraction import Unreadable, extract
from spans.extraction.pdf.document import MAX_PAGES
from spans.extraction.split import split_spans
from tests.spans.pdfs import FULL_LINE, TOPICS, blocks, build, line, lines, read


def test_lines_join_into_paragraphs():
    page = [*lines(FULL_LINE, "claim within 30 days."), line("Meals are covered.", 165)]
    assert read(build(page)).text == f"{FULL_LINE} claim within 30 days.\n\nMeals are covered."


def test_a_sentence_continues_past_a_footnote_and_a_page_break():
    first = [line(FULL_LINE, 660), line("1 Or a copy.", 700, size=8), line("1", 750, x=300)]
    second = [line("claim within 30 days. Ask first.", 90), line("2", 750, x=300)]
    extracted = read(build(first, second))
    assert [(extracted.text[p.start : p.end], p.kind, p.page) for p in split_spans(extracted)] == [
        (f"{FULL_LINE} claim within 30 days.", "paragraph", 1),
        ("Ask first.", "paragraph", 2),
        ("1 Or a copy.", "footnote", 1),
    ]


def test_headings_and_items_have_levels():
    page = [
        line("Travel policy", 90, size=20, style="B"),
        line("3 Air travel", 130, size=14, style="B"),
        line("3.2 Domestic flights", 160, style="B"),
        *lines("Staff may book the following without asking:", "(a) economy fares;", y=174),
        line("(i) if refundable;", 202, x=90),
        line("(b) rail fares.", 216),
    ]
    assert [block[:2] for block in blocks(page)] == [
        ("heading", 1),
        ("heading", 1),
        ("heading", 2),
        ("paragraph", 0),
        ("item", 1),
        ("item", 2),
        ("item", 1),
    ]
    assert read(build(page)).title == "Travel policy"


def test_contents_entries_and_table_rows_are_not_headings():
    contents = [line(f"{n}.1 {topic} {n + 4}", 100 + 20 * n) for n, topic in enumerate(TOPICS)]
    header = [line("City", 300, style="B"), line("Nightly Cap", 300, x=300, style="B")]
    assert [kind for kind, _, _ in blocks([*contents, *header])] == ["row"] * 5


def test_running_lines_and_page_numbers_are_set_aside():
    pages = [
        [line("Acme handbook", 40), *lines(f"{topic} are covered."), line(f"Page {n} of 4", 760)]
        for n, topic in enumerate(TOPICS, start=1)
    ]
    extracted = read(build(*pages))
    assert extracted.text == "\n\n".join(f"{topic} are covered." for topic in TOPICS)
    assert [(part.kind, part.text) for part in extracted.set_aside if part.page == 2] == [
        ("running_header", "Acme handbook"),
        ("page_number", "Page 2 of 4"),
    ]


@pytest.mark.parametrize("top_line", ["Article {}", "Grade {} staff may claim $50."])
def test_content_that_counts_with_the_pages_is_kept(top_line):
    pages = [
        [line(top_line.format(n), 40), *lines(f"{topic} are covered.")]
        for n, topic in enumerate(TOPICS, start=1)
    ]
    assert read(build(*pages)).set_aside == []


def test_content_that_happens_to_open_several_pages_is_kept():
    openings = ["Not applicable."] * 3 + [f"{topic} are covered." for topic in TOPICS]
    pages = [[line(opening, 40), *lines("See the handbook.")] for opening in openings]
    assert read(build(*pages)).text.count("Not applicable.") == 3


def test_identical_pages_keep_their_text():
    assert read(build(*[[line("Ask first.", 40), line("Then go.", 70)]] * 3)).set_aside == []


def test_a_line_end_hyphen_goes_only_when_it_breaks_a_word():
    page = lines(
        "Any reimbursement needs a role-based approval, and reim-",
        "bursement of every other cost also needs a separate role-",
        "based approval.",
    )
    extracted = read(build(page))
    assert extracted.text.count("reimbursement") == extracted.text.count("role-based") == 2
    [hyphen] = extracted.set_aside
    assert hyphen.kind == "hyphen"
    assert extracted.text[: hyphen.at].endswith("and reim")


def with_raised_one(text, *others):
    pdf = build([*others, *lines(text)])
    end = 72 + pdf.get_string_width(text)
    pdf.set_font_size(7)
    pdf.text(end, 116, "1")
    return read(pdf)


def test_a_raised_number_does_not_join_another():
    assert with_raised_one("The cap is $500").text == "The cap is $500^1"


def test_a_footnote_and_its_mark_are_bracketed():
    note = [line("1 For stays of more than", 700, size=8), line("1 night.", 710, size=8)]
    extracted = with_raised_one("The cap for a hotel room in any city is $500", *note)
    assert extracted.text.endswith("$500[1]")
    assert extracted.text.count("[1]") == 2
    assert extracted.text.startswith("[1] For stays")
    assert extracted.blocks[0].kind == "footnote"


def test_a_table_drawn_by_column_is_read_by_row():
    rows = [("City", "Cap", "Grade"), *[(f"Town{n}", f"${n}00", str(n)) for n in range(1, 7)]]
    page = [
        line(row[column], 100 + 14 * index, x=72 + 150 * column, style="" if index else "B")
        for column in range(3)
        for index, row in enumerate(rows)
    ]
    kinds, _, texts = zip(*blocks(page), strict=True)
    assert texts == tuple(map(" ".join, rows))
    assert kinds == ("header_row", *["row"] * 6)


def test_columns_of_prose_are_not_read_across():
    left, right = "fares are paid by the firm and", "rooms are paid by the guest and"
    page = [line(t, 100 + 14 * n, x=x) for t, x in [(left, 72), (right, 320)] for n in range(12)]
    assert read(build(page)).text.split() == (left.split() * 12 + right.split() * 12)


def test_wrapped_cells_stay_in_their_row():
    page = [*lines("Travel", "Agent"), line("A firm that books.", 120, x=250)]
    page += [line("Fare", 170), line("A price.", 170, x=250), line("Tax included.", 184, x=250)]
    assert blocks(page) == [
        ("row", 0, "Travel Agent A firm that books."),
        ("row", 0, "Fare A price. Tax included."),
    ]


def test_a_cover_gives_one_title_and_no_other_heading():
    cover = [line(t, 300 + 40 * n, size=20) for n, t in enumerate(["Policy", "for the", "Board"])]
    cover.append(line("Version 2", 500, style="B"))
    body = lines(FULL_LINE, "claim within 30 days.")
    assert blocks(cover, body)[:2] == [
        ("heading", 1, "Policy for the Board"),
        ("paragraph", 0, "Version 2"),
    ]
    assert read(build(cover, body)).title == "Policy for the Board"


@pytest.mark.parametrize(("declared", "title"), [("Travel", "Travel"), ("draft3.docx", "")])
def test_metadata_gives_the_title_unless_it_is_a_leftover(declared, title):
    pdf = build(lines("Ask first."))
    pdf.set_title(declared)
    assert read(pdf).title == title


def test_a_footer_that_names_each_chapter_is_set_aside():
    pages = [
        [*lines(f"{topic} are covered."), line(topic, 760), line(str(n), 760, x=520)]
        for n, topic in enumerate(TOPICS, start=1)
    ]
    footers = [part.text for part in read(build(*pages)).set_aside]
    assert footers == ["Flights 1", "Hotels 2", "Meals 3", "Taxis 4"]


def test_a_locked_file_is_refused():
    pdf = build(lines("Secret."))
    pdf.set_encryption(owner_password="owner", user_password="user")
    with pytest.raises(Unreadable, match="password-protected"):
        read(pdf)


def test_a_corrupt_file_is_refused():
    with pytest.raises(Unreadable, match="corrupt"):
        extract(bytes(build(lines("Cut short.")).output())[:200], "policy.pdf")


def test_too_many_pages_are_refused():
    with pytest.raises(Unreadable, match="too many pages"):
        read(build(*[[]] * (MAX_PAGES + 1)))


def test_threads_may_read_at_once():
    files = [bytes(build(lines(topic)).output()) for topic in TOPICS]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda data: extract(data, "a.pdf").text, files)) == TOPICS


def test_a_real_policy_has_one_heading_for_each_contents_entry(corpus):
    extracted = extract((corpus / "files/fpki-common-policy-current.pdf").read_bytes(), "a.pdf")
    pieces = [(extracted.text[p.start : p.end], p) for p in split_spans(extracted)]
    numbered = [(text.split()[0], piece) for text, piece in pieces if text[0].isdigit()]
    contents = [part for part in extracted.set_aside if part.kind == "navigation"]
    assert {part.page for part in contents} == set(range(9, 19))
    entries = [part.text.split()[0] for part in contents if part.text[0].isdigit()]
    assert [number for number, piece in numbered if piece.kind == "heading"] == entries
    assert len(entries) > 300


def test_real_arabic_keeps_its_ligatures_in_order(corpus):
    extracted = extract((corpus / "files/arabic-prose.pdf").read_bytes(), "a.pdf")
    assert "\u0627\u0644\u0625" in extracted.title
    assert "\u0627\u0625\u0644" not in extracted.text
    assert [block.kind for block in extracted.blocks] == ["heading", *["paragraph"] * 4]


def test_what_was_typed_onto_a_page_is_recorded():
    pdf = build(lines("The limit is $500."))
    pdf.free_text_annotation(text="Now $300", x=200, y=110, w=90, h=20)
    assert read(pdf).set_aside == [("comment", 0, "Now $300", 1)]


@pytest.mark.parametrize(
    ("style", "text", "deleted"),
    [("S", "The limit is $500 a night.", ["900"]), ("U", "The limit is $900500 a night.", [])],
)
def test_struck_text_is_set_aside_and_underlined_text_is_not(style, text, deleted):
    pdf = build([])
    for words, its_style in (("The limit is $", ""), ("900", style), ("500 a night.", "")):
        pdf.set_font("Helvetica", its_style, 11)
        pdf.write(text=words)
    extracted = read(pdf)
    assert (extracted.text, [part.text for part in extracted.set_aside]) == (text, deleted)


def test_a_rule_that_runs_on_past_the_text_strikes_nothing():
    pdf = build(lines("The limit is $500."))
    pdf.line(40, 117, 500, 117)
    assert read(pdf).text == "The limit is $500."


def listing(numbers, leader=""):
    page = [line("Contents", 100)]
    for index, (topic, number) in enumerate(zip(TOPICS, numbers, strict=True)):
        page += [line(topic + leader, 130 + 16 * index), line(str(number), 130 + 16 * index, x=400)]
    sections = ([line(t, 100, size=14), *lines(f"Book {t} early.", y=130)] for t in TOPICS)
    return read(build(page, *sections))


@pytest.mark.parametrize("leader", ["", " " + "." * 90])
@pytest.mark.parametrize("numbers", [(2, 3, 4, 5), (1, 2, 3, 4)])
def test_a_table_of_contents_is_set_aside(numbers, leader):
    extracted = listing(numbers, leader)
    assert extracted.text.startswith("Flights\n\nBook Flights")
    assert [part.kind for part in extracted.set_aside] == ["navigation"] * 5


@pytest.mark.parametrize("prices", [(20, 21, 22, 23), (1, 1, 4, 4), (5, 4, 3, 2), "xxxx"])
def test_a_price_list_that_names_the_headings_is_kept(prices):
    assert listing(prices, " " + "." * 90).set_aside == []


def test_a_footer_may_count_more_than_pages():
    def stamp(page):
        return line(f"Case 1:26-cv-123 Page {page} of 3 - ACME-00010{page - 1}", 770)

    pages = [*lines("Keep records."), stamp(1)], [stamp(2)], [*lines("Lift holds."), stamp(3)]
    extracted = read(build(*pages))
    assert extracted.text == "Keep records.\n\nLift holds."
    assert [part.kind for part in extracted.set_aside] == ["running_footer"] * 3

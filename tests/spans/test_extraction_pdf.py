import io
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from fpdf import FPDF
from PIL import Image, ImageOps

from spans.extraction import Unreadable, extract
from spans.extraction.pdf import reading
from spans.extraction.split import split_spans

FULL_LINE = "Staff who travel on company business must keep every receipt and"
TOPICS = ["Flights", "Hotels", "Meals", "Taxis"]


def line(text, y, *, x=72, size=11, style=""):
    return text, x, y, size, style


def lines(*texts, y=120):
    return [line(text, y + 14 * index) for index, text in enumerate(texts)]


def build(*pages):
    pdf = FPDF(unit="pt", format="letter")
    for page in pages:
        pdf.add_page()
        for text, x, y, size, style in page:
            pdf.set_font("Helvetica", style, size)
            pdf.text(x, y, text)
    return pdf


def read(pdf):
    return extract(bytes(pdf.output()), "policy.pdf")


def blocks(*pages):
    extracted = read(build(*pages))
    return [(b.kind, b.level, extracted.text[b.start : b.end]) for b in extracted.blocks]


def add_scan(pdf):
    pdf.add_page()
    pdf.image(Image.new("L", (20, 20)), 72, 72, 400, 400)
    return pdf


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


def test_a_footnote_mark_does_not_join_a_number():
    pdf = build(lines("The cap is $500"))
    end = 72 + pdf.get_string_width("The cap is $500")
    pdf.set_font_size(7)
    pdf.text(end, 116, "1")
    assert read(pdf).text == "The cap is $500 1"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_surrounds_its_ink_on_a_rotated_and_cropped_page(rotation):
    source = build([*lines("Keep every receipt."), line("Cropped away", 780)])
    document = pypdfium2.PdfDocument(bytes(source.output()))
    document[0].set_cropbox(40, 300, 500, 750)
    document[0].set_rotation(rotation)
    document.save(saved := io.BytesIO())
    image = pypdfium2.PdfDocument(saved.getvalue())[0].render(grayscale=True).to_pil()
    ink = ImageOps.invert(image.convert("L")).getbbox()

    extracted = extract(saved.getvalue(), "policy.pdf")

    [run] = extracted.page_runs
    box = [edge * length for edge, length in zip(run[3:], image.size * 2, strict=True)]
    assert box == pytest.approx(ink, abs=4)
    assert [(p.kind, p.text) for p in extracted.set_aside] == [("outside_page", "Cropped away")]


def test_a_scanned_page_is_recorded_and_a_blank_one_is_not():
    extracted = read(add_scan(build(lines("Ask first."), [])))
    assert extracted.pages == 3
    assert [(part.kind, part.page) for part in extracted.set_aside] == [("page_without_text", 3)]


def test_a_scan_is_refused():
    with pytest.raises(Unreadable, match="no text layer"):
        read(add_scan(build()))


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
        read(build(*[[]] * (reading.MAX_PAGES + 1)))


def test_a_slow_file_times_out(monkeypatch):
    monkeypatch.setattr(reading, "MAX_SECONDS", 0.001)
    with pytest.raises(Unreadable, match="timed out"):
        read(build(lines("Ask first.")))


def test_nothing_is_imported_from_the_current_directory(tmp_path, monkeypatch):
    (tmp_path / "pypdfium2.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    assert read(build(lines("Ask first."))).text == "Ask first."


def test_threads_may_read_at_once():
    files = [bytes(build(lines(topic)).output()) for topic in TOPICS]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda data: extract(data, "a.pdf").text, files)) == TOPICS


def test_a_real_policy_has_one_heading_for_each_contents_entry(corpus):
    extracted = extract((corpus / "files/fpki-common-policy-current.pdf").read_bytes(), "a.pdf")
    pieces = [(extracted.text[p.start : p.end], p) for p in split_spans(extracted)]
    numbered = [(text.split()[0], piece) for text, piece in pieces if text[0].isdigit()]
    entries = [number for number, p in numbered if p.section.endswith("Table of Contents")]
    assert [number for number, piece in numbered if piece.kind == "heading"] == entries
    assert len(entries) > 300

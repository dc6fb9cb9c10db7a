"""What becomes of a cited passage in a new version. The policies are invented."""

import pytest

from spans.comparison import Alignment, Fate, compare
from tests.spans import pdfs
from tests.spans.versions import Revision, read
from tests.spans.word_files import cell, docx, paragraph, row, tag

UNCHANGED, CONTEXT_CHANGED, EDITED, REMOVED = Fate
FLIGHTS = "Domestic flights need no approval."
MEALS = "Meals are repaid up to $50 a day."
RECEIPTS = "Keep every receipt for seven years."
POLICY = f"""# Travel policy 2025

## 1. Flights

{FLIGHTS} Book them two weeks ahead.

Seats are in economy class.

## 2. Meals

{MEALS}

Staff may claim:

1. breakfast on an early start;
2. dinner on a late return.

## 3. Records

{RECEIPTS}

Lost papers are handled under section 1.
"""


def revised(*replacements, text=POLICY):
    new = text
    for old_words, new_words in replacements:
        assert old_words in new
        new = new.replace(old_words, new_words)
    return Revision(text, new)


def test_the_same_text_has_no_changes():
    alignment = revised().alignment
    assert alignment.changes == []
    assert {trace.fate for trace in alignment.traces} == {UNCHANGED}


def test_a_distant_edit_leaves_a_passage_standing():
    revision = revised(("seven years", "six years"))
    assert revision.fate(MEALS) == UNCHANGED
    assert revision.now(MEALS) == MEALS
    assert revision.changes == [(RECEIPTS, "Keep every receipt for six years.")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The fee is 25% of the sale.", "The fee is 5% of the sale."),
        ("Refunds take a week.", "Generally, refunds take a week."),
        ("Taxis are repaid.", "Taxis are repaid only if no train or bus runs within the hour."),
        ("Staff may fly.", "Staff may not fly."),
        ("The rate is 1.5 a mile.", "The rate is 15 a mile."),
        ("Store it at -5 degrees.", "Store it at 5 degrees."),
        ("The Company pays for it.", "The company pays for it."),
        ("Staff must re-sign each year.", "Staff must resign each year."),
        ("1.5 times the rate is paid.", "2.5 times the rate is paid."),
        ("2.5 GB is the limit.", "3.5 GB is the limit."),
        ("A. Smith approves all trips.", "B. Smith approves all trips."),
        ("## 30 Days to claim", "## 60 Days to claim"),
        ("## Section 508 Rules", "## Section 504 Rules"),
        ("Article 5 GDPR applies to trips.", "Article 6 GDPR applies to trips."),
        ("Follow section 2 of the Fares Act.", "Follow section 3 of the Fares Act."),
        ("Follow section 2 in all cases.", "Follow section 3 in all cases."),
        ("Follow section 2(a) in all cases.", "Follow section 2(b) in all cases."),
        ("Keys follow the standard [12].", "Keys follow the standard [13]."),
        ("The cap is 10<sup>3</sup> points.", "The cap is 10<sup>4</sup> points."),
    ],
)
def test_any_change_of_wording_is_an_edit(old, new):
    revision = Revision(POLICY.replace(MEALS, old), POLICY.replace(MEALS, new))
    cited = old.lstrip("# ")[:8]
    assert revision.fate(cited) == EDITED
    assert revision.causes(cited) == revision.changes != []


def test_a_mark_moved_to_another_column_is_an_edit():
    table = "| Cost | Staff | Guests |\n|-|-|-|\n| Taxi | yes | |\n"
    assert revised(("| yes | |", "| | yes |"), text=table).fate("Taxi") == EDITED


def test_typography_and_reflow_are_no_edit():
    old = 'Staff - and guests - must keep the firm\'s "original" receipts for reimbursement.'
    new = "Staff — and guests — must\nkeep  the ﬁrm’s “original” receipts for reim-\nbursement."
    assert Revision(old, new, "a.md", "b.txt").alignment.changes == []


def test_renumbering_reopens_nothing_even_where_references_follow():
    revision = revised(
        ("## 3.", "## 4."),
        ("## 2.", "## 3."),
        ("## 1. Flights", "## 1. Trains\n\nTake the train.\n\n## 2. Flights"),
        ("section 1", "section 2"),
        ("1. breakfast", "1. coffee at any time;\n2. breakfast"),
    )
    assert {trace.fate for trace in revision.alignment.traces} == {UNCHANGED}
    assert [new for _, new in revision.changes] == [
        "1. Trains\n\nTake the train.",
        "1. coffee at any time;",
    ]


def test_a_reference_left_behind_by_renumbering_now_means_something_else():
    revision = revised(("## 1. Flights", "## 2. Flights"), ("## 2. Meals", "## 1. Meals"))
    assert revision.fate("Lost papers") == CONTEXT_CHANGED
    assert revision.causes("Lost papers")


def test_another_acts_section_is_not_renumbered_along_with_ours():
    text = POLICY.replace("section 1.", "section 1, as is section 1 of the Fares Act.")
    swap = ("## 1. Flights", "## 2. Flights"), ("## 2. Meals", "## 1. Meals")
    assert revised(*swap, ("section 1,", "section 2,"), text=text).fate("Lost") == UNCHANGED
    assert revised(*swap, ("section 1", "section 2"), text=text).fate("Lost") == EDITED


NOTED = "Taxis are repaid.[^1]\n\nHotels are repaid.[^2]\n\n[^1]: At night.\n\n[^2]: Up to $90.\n"


def test_footnotes_may_be_renumbered_but_not_edited_swapped_or_dropped():
    renumbered = revised(("[^2]", "[^3]"), ("[^1]", "[^2]"), text=NOTED)
    assert renumbered.alignment.changes == []
    for edit in (("$90", "$80"), ("repaid.[^2]", "repaid.[^1]"), ("repaid.[^2]", "repaid.")):
        assert revised(edit, text=NOTED).fate("Hotels") == CONTEXT_CHANGED
    assert revised(("$90", "$80"), text=NOTED).fate("Taxis") == UNCHANGED


@pytest.mark.parametrize("mark", ["*", "**", "†"])
def test_a_note_that_was_typed_as_a_paragraph_governs_what_bears_its_mark(mark):
    text = f"Hotels are repaid.{mark}\n\nTaxis are repaid.\n\nAsk us.\n\n{mark}Up to $90.\n"
    lowered = revised(("$90", "$80"), text=text)
    assert (lowered.fate("Hotels"), lowered.fate("Taxis")) == (CONTEXT_CHANGED, UNCHANGED)
    assert revised((f"repaid.{mark}", "repaid."), text=text).fate("Hotels") != UNCHANGED


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [("● | ○", "○ | ●", False), ("• | •", "• | ", False), ("• Cheap | ●", "● Cheap | ●", True)],
)
def test_a_mark_that_fills_a_cell_is_wording_and_a_bullet_is_not(old, new, is_same):
    table = f"| Who | Air | Rail |\n|---|---|---|\n| Staff | {old} |\n"
    assert (revised((old, new), text=table).fate("Staff") == UNCHANGED) == is_same


@pytest.mark.parametrize(
    ("cited", "old", "new"),
    [
        (FLIGHTS, "two weeks", "one week"),
        (FLIGHTS, " Book them two weeks ahead.", ""),
        (MEALS, MEALS, f"{MEALS} Alcohol is not."),
        (MEALS, MEALS, f"{MEALS}\n\nHowever, interns get half of that."),
        (MEALS, MEALS, f"{MEALS}\n\nInterns and guests are excluded."),
        (MEALS, "2. Meals", "2. Meals abroad"),
        (MEALS, MEALS, f"### Directors\n\n{MEALS}"),
        (MEALS, "## 2. Meals\n\n", ""),
        (MEALS, "Travel policy", "Contractor policy"),
        (MEALS, RECEIPTS, f"{RECEIPTS}\n\nNotwithstanding section 2, nothing is paid in August."),
        (MEALS, RECEIPTS, f'{RECEIPTS}\n\n"Meals" means lunch only.'),
        ("dinner", "may claim", "may not claim"),
        ("Lost papers", "economy", "business"),
    ],
)
def test_a_change_to_governing_text_reopens_a_passage(cited, old, new):
    revision = revised((old, new))
    assert revision.fate(cited) == CONTEXT_CHANGED
    assert revision.causes(cited) == revision.changes


def test_an_edited_header_row_reopens_its_rows():
    table = "| City | Limit a night |\n|-|-|\n| Oslo | $200 |\n| Rome | $150 |\n"
    assert revised(("a night", "a week"), text=table).fate("Rome") == CONTEXT_CHANGED
    assert revised(("$200", "$210"), text=table).fate("Rome") == UNCHANGED


@pytest.mark.parametrize(
    "title", ["Travel policy 2026", "Travel Policy (v2.1)", "Travel policy, 3 March 2026"]
)
def test_a_new_date_or_version_in_the_title_reopens_nothing(title):
    revision = revised(("Travel policy 2025", title))
    assert revision.fate("Travel policy") == EDITED
    assert {trace.fate for trace in revision.alignment.traces[1:]} == {UNCHANGED}


@pytest.mark.parametrize("heading", ["2. MEALS", "2.Meals", "2. Meals:"])
def test_a_restyled_heading_reopens_nothing_under_it(heading):
    assert revised(("2. Meals", heading)).fate(MEALS) == UNCHANGED


def test_a_clause_is_reopened_by_an_override_that_now_points_at_it():
    override = "Notwithstanding section 1, nothing is paid in August."
    swap = ("## 1. Flights", "## 2. Flights"), ("## 2. Meals", "## 1. Meals")
    revision = revised(*swap, text=f"{POLICY}\n{override}")
    assert revision.fate(MEALS) == CONTEXT_CHANGED
    assert (override, override) in revision.causes(MEALS)


def test_a_year_in_any_other_heading_counts():
    text = POLICY.replace("2. Meals", "2. Meals in 2025")
    assert revised(("in 2025", "in 2026"), text=text).fate(MEALS) == CONTEXT_CHANGED


def test_a_link_that_a_distant_edit_drops_is_no_change():
    uses = [f"The Traveller signs form {number}." for number in range(25)]
    text = '# Terms\n\n"Traveller" means any employee.\n\n# Rules\n\n' + "\n\n".join(uses[:15])
    revision = Revision(text, text + "\n\n# More\n\n" + "\n\n".join(uses[15:]))
    roles = [{link[0] for link in lines[3].governing} for lines in (revision.old, revision.new)]
    assert roles[0] - roles[1] == {"definition"}
    assert revision.fate(uses[0]) == UNCHANGED


def test_a_moved_section_is_followed():
    section = POLICY[POLICY.index("## 2.") : POLICY.index("## 3.")]
    revision = Revision(POLICY, POLICY.replace(section, "") + "\n" + section)
    assert revision.alignment.changes == []
    assert (revision.fate(MEALS), revision.now(MEALS)) == (UNCHANGED, MEALS)


def test_a_sentence_moved_under_another_heading_is_followed_and_reopened():
    revision = revised((f"{MEALS}\n\n", ""), (RECEIPTS, f"{RECEIPTS}\n\n{MEALS}"))
    assert (revision.fate(MEALS), revision.now(MEALS)) == (CONTEXT_CHANGED, MEALS)
    assert revision.changes == [(MEALS, MEALS)]


def test_an_item_moved_to_another_list_is_reopened():
    text = "You may claim:\n\n- taxis\n- trains\n\nYou may not claim:\n\n- fines\n- gifts\n"
    revision = revised(("- trains\n", ""), ("- fines", "- trains\n- fines"), text=text)
    assert [revision.fate(item) for item in ("taxis", "trains")] == [UNCHANGED, CONTEXT_CHANGED]


def test_a_paragraph_drawn_into_a_list_is_reopened():
    text = "You may not claim:\n\n- fines\n\nTaxis at night\n"
    assert revised(("Taxis", "- Taxis"), text=text).fate("Taxis") == CONTEXT_CHANGED


def test_markup_that_is_lost_or_gained_is_no_change():
    text = "## Costs\n\nYou may claim:\n\n- Taxis.\n\n- Trains.\n\n## Proof\n\nKeep it.\n"
    assert revised(("- ", ""), ("## Proof", "**Proof**"), text=text).alignment.changes == []


def test_a_section_put_under_its_neighbour_is_reopened():
    assert revised(("## 2. Meals", "### 2. Meals")).fate(MEALS) == CONTEXT_CHANGED


def test_a_heading_over_the_whole_document_may_change_its_rank():
    text = "## Handbook\n\n" + "".join(
        f"### Topic {n}\n\nRule {n} holds.\n\n" for n in "ABCDEFGHIJKL"
    )
    assert revised(("###", "##"), text=text).alignment.changes == []


def test_a_sentence_taken_out_of_its_paragraph_reopens_the_rest():
    booking = "Book them two weeks ahead."
    revision = revised((f" {booking}", ""), (RECEIPTS, f"{RECEIPTS}\n\n{booking}"))
    assert revision.fate(FLIGHTS) == CONTEXT_CHANGED


def test_text_put_between_the_halves_of_a_paragraph_reopens_both():
    revision = revised((" Book them", "\n\nTrains are slow.\n\nBook them"))
    assert [revision.fate(each) for each in (FLIGHTS, "Book them")] == [CONTEXT_CHANGED] * 2
    assert revision.changes == [("", "Trains are slow.")]


def test_a_new_paragraph_break_is_no_change():
    assert revised((" Book them", "\n\nBook them")).alignment.changes == []


def test_a_deleted_sentence_is_never_moved_to_its_near_twin():
    twins = "Claims close after 90 days.\n\nClaims close after 30 days.\n"
    revision = revised(("Claims close after 90 days.\n\n", ""), text=twins)
    assert (revision.fate("90"), revision.now("90")) == (REMOVED, "")
    assert revision.fate("30") == UNCHANGED


@pytest.mark.parametrize("copy", [0, 1, 2])
@pytest.mark.parametrize(
    "layout", ["{}\n\n", "# Part {n}\n\n{}\n\n", "Rule {n} is short.\n\n{}\n\n"]
)
def test_only_the_copy_that_was_edited_is_edited(copy, layout):
    def policy(edited):
        sentences = (MEALS.replace("50", "40") if n == edited else MEALS for n in range(3))
        return "".join(layout.format(each, n="XYZ"[n] * 3) for n, each in enumerate(sentences))

    revision = Revision(policy(None), policy(copy))
    fates = [revision.fate(MEALS, copy=n) for n in range(3)]
    assert fates == [EDITED if n == copy else UNCHANGED for n in range(3)]


@pytest.mark.parametrize("copy", [0, 1])
def test_an_exact_twin_does_not_rescue_a_deleted_copy(copy):
    parts = [f"# Staff\n\n{MEALS}\n\n", f"# Guests\n\n{MEALS}\n\n"]
    revision = Revision("".join(parts), parts[1 - copy])
    assert revision.fate(MEALS, copy=copy) == REMOVED
    assert revision.fate(MEALS, copy=1 - copy) == UNCHANGED


def test_a_row_that_a_pdf_splits_is_no_edit():
    cells = cell("Taxis"), cell("Repaid at night. Keep the receipt.")
    word = docx(paragraph("These costs are repaid."), tag("tbl", row(*cells)))
    page = [
        pdfs.line("These costs are repaid.", 120),
        pdfs.line("Taxis Repaid at night. Keep the receipt.", 160),
    ]
    revision = Revision(word, bytes(pdfs.build(page).output()), "a.docx", "b.pdf")
    assert (len(revision.old), len(revision.new)) == (2, 3)
    assert revision.alignment.changes == []
    assert revision.now("Taxis") == "Taxis Repaid at night. Keep the receipt."


def test_a_pdf_may_break_a_word_at_the_end_of_a_line():
    text = f"{pdfs.FULL_LINE} reimbursement form."
    page = pdfs.lines(f"{pdfs.FULL_LINE} reim-", "bursement form.")
    revision = Revision(text, bytes(pdfs.build(page).output()), "a.md", "b.pdf")
    assert "reim-bursement" in revision.after
    assert revision.fate(text) == UNCHANGED


def test_a_sentence_that_runs_on_into_the_next_block_is_reopened():
    revision = Revision("Staff may fly first class", "Staff may fly first class\n\non long trips.")
    assert revision.fate("Staff") != UNCHANGED


PASSAGE = "Seats are in economy class.\n\nBags are repaid.\n\nLounges are not."
FILLER = "".join(f"\n\nForm {number} is kept on file." for number in range(200))


@pytest.mark.parametrize(
    ("new", "fate"),
    [
        (f"New words.\n\n{PASSAGE}{FILLER}", UNCHANGED),
        (PASSAGE.replace("Bags", "Pets fly free.\n\nBags") + FILLER, EDITED),
        ("\n\n".join(reversed(PASSAGE.split("\n\n"))) + FILLER, EDITED),
        (PASSAGE.replace("Bags are repaid.\n\n", "") + FILLER, EDITED),
        (PASSAGE.replace("Lounges are not.", "") + FILLER + "\n\nLounges are not.", EDITED),
        (
            PASSAGE.replace("Bags", "Form 7 is kept on file.\n\nBags")
            + FILLER.replace("Form 7 is kept on file.", ""),
            EDITED,
        ),
        (FILLER, REMOVED),
    ],
    ids=["shifted", "inserted", "reordered", "cut", "moved far", "moved in", "gone"],
)
def test_a_passage_of_several_spans_stands_only_as_a_whole(new, fate):
    revision = Revision(PASSAGE + FILLER, new)
    assert revision.fate(PASSAGE) == fate
    assert len(revision.now(PASSAGE)) < 2 * len(PASSAGE)


def test_text_put_inside_a_passage_is_its_cause():
    revision = revised(("Bags", "Pets fly free.\n\nBags"), text=PASSAGE)
    assert revision.causes(PASSAGE) == [("", "Pets fly free.")]


def test_a_comparison_is_stored_and_read_back():
    lines = read(POLICY)[1]
    edited = revised(("$50", "$5"), (RECEIPTS, ""), ("Seats", "Pets fly free.\n\nSeats")).alignment
    for alignment in (edited, compare(lines, []), compare([], lines), compare([], [])):
        assert Alignment.load(alignment.dump()) == alignment
    assert {trace.fate for trace in compare(lines, []).traces} == {REMOVED}


def test_thousands_of_identical_sentences_are_paired_by_place():
    copies = [MEALS] * 3000
    edited = [*copies[:1700], MEALS.replace("50", "40"), *copies[1701:]]
    traces = Revision("\n\n".join(copies), "\n\n".join(edited)).alignment.traces
    assert [(at, x.fate) for at, x in enumerate(traces) if x.fate != UNCHANGED] == [(1700, EDITED)]


def test_a_docx_replaced_by_its_pdf_keeps_its_approvals(corpus):
    names = "fpki-common-policy-current.docx", "fpki-common-policy-current.pdf"
    revision = Revision(*((corpus / "files" / name).read_bytes() for name in names), *names)
    fates = [
        trace.fate
        for line, trace in zip(revision.old, revision.alignment.traces, strict=True)
        if line.kind in ("paragraph", "item", "footnote")
    ]
    assert fates.count(UNCHANGED) > 0.995 * len(fates)

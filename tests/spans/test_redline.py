import random
import re
from uuid import uuid4

import pytest
from django.template.loader import render_to_string

from spans.comparison import Alignment, Change, Fate, Trace, compare
from spans.comparison.redline import redline
from spans.comparison.swaps import describe
from spans.extraction import extract
from spans.extraction.split import split_spans
from spans.governing import governing_text
from spans.lines import Line
from spans.models import Span
from spans.redlines import MOST_DISTANT, around, of_changes
from spans.windows import LONGEST
from tests.workspace import document

SIGNS = {"same": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
FILLER = "".join(f"## Topic {n}\n\nRule {n} is kept as it always was.\n\n" for n in range(80))


def lines_of(markdown):
    extracted, version = extract(markdown.encode(), "policy.md"), uuid4()
    text, pieces = extracted.text, split_spans(extracted)
    stops = [*(piece.start for piece in pieces[1:]), len(text)]
    return [
        Line(
            id=uuid4(),
            version_id=version,
            text=text[piece.start : piece.end],
            gap=text[piece.end : stop],
            governing=links,
            **piece._asdict(),
        )
        for piece, stop, links in zip(pieces, stops, governing_text(text, pieces), strict=True)
    ]


def written(blocks):
    return ["".join(SIGNS[run.state].format(run.text) for run in x.runs) for x in blocks]


def marked(blocks):
    return "".join(
        SIGNS[run.state].format(run.text) for x in blocks for run in x.runs if run.marked
    )


def as_one_change(old, new):
    return redline(old, new, [Change((0, old[-1].end), (0, new[-1].end))])


def following(alignment, lines, words):
    line = next(line for line in lines if words in line.text)
    return alignment.follow(line.start, line.end)


def redline_around(words, before, after):
    old, new = lines_of(before), lines_of(after)
    alignment = compare(old, new)
    return around(old, new, alignment, [following(alignment, old, words)])[0]


def page_of(redline):
    return " ".join(render_to_string("library/redline.html", {"redline": redline}).split())


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("The fee is 25% a year.", "The fee is 5% a year.", "The fee is [-25%-] [+5%+] a year."),
        ("Pay $1,500.50 now.", "Pay $1,500.75 now.", "Pay [-$1,500.50-] [+$1,500.75+] now."),
        ("Keep it at -5 or so.", "Keep it at 5 or so.", "Keep it at [--5-] [+5+] or so."),
        ("It is non-taxable.", "It is taxable.", "It is [-non-taxable-] [+taxable+]."),
        ("You can go home.", "You can't go home.", "You [-can-] [+can't+] go home."),
        ("Send it in today.", "Send it in.", "Send it in [-today-]."),
        ("Meals, fares and tips.", "Meals fares and tips.", "Meals[-,-] fares and tips."),
        ("收据须在45天内提交。", "收据须在30日内提交。", "收据须在[-45天-][+30日+]内提交。"),
        ("रसीद तीस दिन में दें।", "रसीद बीस दिन में दें।", "रसीद [-तीस-] [+बीस+] दिन में दें।"),
        (
            "The “ﬁnal” fee — if any — is 5…",
            'The "final" fee - if any - is 6...',
            'The "final" fee - if any - is [-5-] [+6+]...',
        ),
        (
            "Every claim must be sent to the head of your unit by Friday.",
            "Every claim must be sent to any member of the board by Friday.",
            "Every claim must be sent to [-the head of your unit-] [+any member of the board+]"
            " by Friday.",
        ),
        (
            "The fee is due in May.",
            "The board can waive it. The fee is due in June.",
            "[+The board can waive it.+] The fee is due in [-May-] [+June+].",
        ),
    ],
)
def test_changes_are_shown_in_whole_words(old, new, expected):
    assert written(as_one_change(lines_of(old), lines_of(new))) == [expected]


def test_a_removed_paragraph_stands_alone_and_a_removed_sentence_stays_in_its_own():
    old = lines_of("Book early. Trains are best.\n\nTaxis are repaid.\n\nAsk first. Keep receipts.")
    new = lines_of("Book early.\n\nKeep receipts.")
    assert written(redline(old, new, compare(old, new).changes)) == [
        "Book early. [-Trains are best.-]",
        "[-Taxis are repaid.-]",
        "[-Ask first.-] Keep receipts.",
    ]


def test_a_cell_is_replaced_within_its_row():
    table = "| City | Limit |\n|-|-|\n| Oslo | {} |"
    blocks = as_one_change(lines_of(table.format(90)), lines_of(table.format(95)))
    assert (blocks[1].kind, written(blocks)[1]) == ("row", "Oslo | [-90-] [+95+]")


@pytest.mark.parametrize("seed", range(60))
def test_each_version_can_be_read_back(seed):
    chance = random.Random(seed)
    words = ["the", "fee", "is", "not", "due", "5%", "25%", "$1,500", "café", "(net)", "天", "يوم,"]
    breaks = [". The", ". Any", ".\n\nThe", ".\n\n- Each", ".\n\n## Part"]
    before = chance.choices(words * 3 + breaks, k=chance.randint(1, 120))
    after = list(before)
    for _ in range(chance.randint(1, 8)):
        at = chance.randint(0, len(after))
        after[at : at + chance.choice([0, 1, 2, 15])] = chance.choices(
            words + breaks, k=chance.choice([0, 1, 2, 15])
        )
    old, new = (lines_of(f"So {' '.join(x)}.".replace(" .", ".")) for x in (before, after))

    def tokens(texts):
        return re.findall(r"天|[$\d][\d,]*%?|[^\W天]+|\S", " ".join(texts))

    runs = [run for block in as_one_change(old, new) for run in block.runs]
    for lines, dropped in (old, "added"), (new, "removed"):
        kept = tokens(run.text for run in runs if run.state != dropped)
        assert kept == tokens(line.text for line in lines)


def test_a_huge_change_is_shown_as_replaced_without_comparing_every_word():
    [line] = lines_of("Word.")
    old, new = ([line._replace(text=f"{x} and " * 20_000, end=120_000)] for x in "ab")
    assert [run.state for run in as_one_change(old, new)[0].runs] == ["removed"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Claim within 45 days.", "Claim within 30 days.", ["45 days is now 30 days"]),
        ("Fares are below $500.", "Fares are below $400.", ["“below $500” is now “below $400”"]),
        ("Section 7.1 applies.", "Section 7.2 applies.", ["“Section 7.1” is now “Section 7.2”"]),
        ("خلال 45 يوما", "خلال 30 يوما", ["“\u206845 يوما\u2069” is now “\u206830 يوما\u2069”"]),
        ("You may not fly.", "You may fly.", ["drops “not”"]),
        ("I can fly.", "Generally, I can fly.", ["adds “Generally,”"]),
        ("It’s  due\nnow.", "It's due now.", []),
        ("Go now.", "Go now a b c d e f g h i j k.", ["adds “a b c d e f g h i j…”"]),
    ],
)
def test_an_edit_is_put_into_words(old, new, expected):
    assert [str(swap) for swap in describe(old, new)] == expected


def test_the_old_words_are_found_in_a_claim():
    [swap] = describe("Claim within 45 days.", "Claim within 30 days.")
    assert swap.place_in("You have 45 Days.") == (9, 16)
    assert swap.place_in("You have 45 whole days.") == (9, 11)
    assert swap.place_in("You have 145 days.") is None


def test_a_clauses_new_number_is_not_put_into_words_but_an_amount_is():
    clauses = "{} Meals are repaid.\n\n{} Send receipts within {} days."
    shown = redline_around("Send", clauses.format(4.1, 4.2, 45), clauses.format(5.1, 5.2, 30))
    assert [str(swap) for swap in shown.swaps] == ["45 days is now 30 days"]
    shown = redline_around("limit", "2.5 GB is the limit.", "5.5 GB is the limit.")
    assert [str(swap) for swap in shown.swaps] == ["2.5 GB is now 5.5 GB"]


def test_the_passage_is_marked_with_its_edit_and_without_what_was_added_beside_it():
    policy = "## Meals\n\nLunch is repaid.\n\n## Receipts\n\nSend <receipts within {}"
    shown = redline_around("Send", policy.format("45 days."), policy.format("30 days. Or ask."))
    assert [block.in_cited_section for block in shown.blocks] == [False, False, True, True]
    assert [str(swap) for swap in shown.swaps] == ["45 days is now 30 days"]
    assert (
        "<mark>Send &lt;receipts within <del>45</del> <ins>30</ins> days.</mark> <ins>Or ask.</ins>"
        in page_of(shown)
    )


def test_a_removed_passage_is_marked_where_it_stood():
    shown = redline_around("Taxis", "Taxis are repaid.\n\nBook early.", "Book early.")
    assert written(shown.blocks) == ["[-Taxis are repaid.-]", "Book early."]
    assert marked(shown.blocks) == "[-Taxis are repaid.-]"


def test_a_distant_cause_is_shown_apart():
    policy = '## Terms\n\n"Long Trip" means a trip of over {} days.\n\n' + FILLER
    policy += "## Laundry\n\nLaundry is repaid on a Long Trip."
    shown = redline_around("Laundry is", policy.format(5), policy.format(7))
    [part] = shown.distant
    assert marked(shown.blocks) == "Laundry is repaid on a Long Trip."
    assert (part.caption, part.section) == ("Changed: a definition", "Terms")
    assert "over <del>5</del> <ins>7</ins> days" in page_of(shown)


def test_what_survives_of_a_passage_that_counts_as_removed_is_marked():
    old, new = lines_of("Taxis are repaid at night."), lines_of("Taxis are repaid never.")
    whole = Change((0, old[0].end), (0, new[0].end))
    blocks = redline(old, new, [whole], passage=Trace(Fate.REMOVED, whole.old, (0, 0)))
    assert marked(blocks) == "Taxis are repaid [-at night-]."


def test_a_long_cause_is_cut_to_the_part_that_governs():
    policy = FILLER * 2 + '"Long Trip" means a trip of over {} days.\n\n' + FILLER
    old, new = (lines_of(policy.format(n) + "Laundry is repaid on a Long Trip.") for n in (5, 7))
    changed = 0, next(line.end for line in old if "means" in line.text)
    place = old[-1].start, old[-1].end
    passage = Trace(Fate.CONTEXT_CHANGED, place, place, (0,))
    [shown] = around(old, new, Alignment([passage], [Change(changed, changed)]), [passage])
    [part] = shown.distant
    assert part.is_cut
    assert written(part.blocks)[0].endswith("over [-5-] [+7+] days.")


def test_causes_that_find_no_room_are_counted():
    old = lines_of(FILLER * 2)
    new = lines_of(FILLER.replace("always", "once") + FILLER)
    alignment = compare(old, new)
    passage = alignment.traces[-1]._replace(causes=tuple(range(MOST_DISTANT + 2)))
    [shown] = around(old, new, alignment, [passage])
    assert len(shown.distant) == MOST_DISTANT
    assert "2 more changes bear on this passage" in page_of(shown)


def test_a_change_is_listed_with_its_section_and_without_its_neighbours_words():
    policy = "## Fees\n\nThe fee is {} euros. Pay it. It is due in {} days."
    old, new = lines_of(policy.format(5, 10)), lines_of(policy.format(6, 20))
    first, second = of_changes(old, new, compare(old, new), [0, 1])
    assert written(first.blocks) == ["Fees", "The fee is [-5-] [+6+] euros. Pay it."]
    assert written(second.blocks) == ["Pay it. It is due in [-10-] [+20+] days."]
    assert (second.index, second.section, second.is_cut) == (1, "Fees", False)


def test_a_very_long_change_is_cut_and_says_so():
    one_section = FILLER.replace("## ", "") * 3
    old, new = lines_of("Book early."), lines_of("Book early.\n\n" + one_section)
    alignment = compare(old, new)
    [listed] = of_changes(old, new, alignment, [0])
    [beside] = around(old, new, alignment, alignment.traces)
    for shown in listed, beside:
        assert sum(len(run.text) for x in shown.blocks for run in x.runs) < LONGEST + 200
        assert "too long to show whole" in page_of(shown)


@pytest.mark.django_db
def test_stored_versions_cost_a_constant_number_of_queries(django_assert_num_queries):
    revised = re.sub(r"Rule (\d*5) is", r"Rule \1 is not", FILLER)
    ids = [document("rules", text).pk for text in (FILLER, revised)]
    spans = Span.objects.order_by("start").values_list(*Line._fields)
    old, new = ([Line(*row) for row in spans.filter(version=pk)] for pk in ids)
    alignment = compare(old, new)
    passages = [trace._replace(causes=(0, 7)) for trace in alignment.traces[::9]]
    indices = range(len(alignment.changes))
    assert len(indices) == 8
    with django_assert_num_queries(4):
        assert around(*ids, alignment, passages) == around(old, new, alignment, passages)
    with django_assert_num_queries(2):
        listed = of_changes(*ids, alignment, indices)
    with django_assert_num_queries(1):
        assert of_changes(ids[0], new, alignment, indices) == listed
    assert listed == of_changes(old, new, alignment, indices)


LAUNDRY = """## Terms

"Long Trip" means a trip of over {} nights.

## Meals

Lunch is repaid when you work away from the office.

Laundry is repaid on a Long Trip{}.
"""
LISTS = "We repay:\n\n- visas\n- tolls\n{}\nWe do not repay:\n\n- fines\n- drinks\n{}"
MOVED = LISTS.format("- gym passes\n", ""), LISTS.format("", "- gym passes\n")


def test_a_cause_a_few_paragraphs_away_is_repeated_beside_the_passage_and_put_into_words():
    shown = redline_around("Laundry", LAUNDRY.format("five", ""), LAUNDRY.format("ten", ""))
    assert [part.caption for part in shown.distant] == ["Changed: a definition"]
    assert [str(swap) for swap in shown.swaps] == ["“five nights” is now “ten nights”"]


def test_a_cause_next_to_the_passage_is_not_repeated():
    rule = "Taxis are repaid.\n\n"
    shown = redline_around("Taxis", rule, rule + "However, not at night.")
    assert not shown.distant
    assert [str(swap) for swap in shown.swaps] == ["adds “However, not at night.”"]


def test_an_edited_passage_also_shows_what_changed_in_the_text_that_governs_it():
    shown = redline_around("Laundry", LAUNDRY.format("five", ""), LAUNDRY.format("ten", " too"))
    assert [str(swap) for swap in shown.swaps] == ["adds “too”"]
    assert "over <del>five</del> <ins>ten</ins> nights" in page_of(shown)
    assert [part.caption for part in shown.distant] == ["Changed: a definition"]


def test_a_moved_passage_says_what_it_stood_under():
    shown = redline_around("gym", *MOVED)
    assert [str(swap) for swap in shown.swaps] == ["“We repay:” is now “We do not repay:”"]
    assert 'moved from under <q dir="auto">We repay:</q>' in page_of(shown)


def test_a_listed_move_marks_the_words_that_moved():
    old, new = map(lines_of, MOVED)
    [listed] = of_changes(old, new, compare(old, new), [0])
    assert (marked(listed.blocks), listed.move) == ("gym passes", ("We repay:", "We do not repay:"))


def test_a_change_is_listed_without_the_text_of_other_sections():
    policy = "## A\n\nAsk.\n\n## B\n\nPay {} euros.\n\n## C\n\nWait."
    old, new = lines_of(policy.format(5)), lines_of(policy.format(6))
    [listed] = of_changes(old, new, compare(old, new), [0])
    assert written(listed.blocks) == ["B", "Pay [-5-] [+6+] euros."]


def test_a_removal_is_listed_under_its_own_section_and_not_one_added_after_it():
    old = lines_of("## Cards\n\nStaff have one.\n\nGuests may borrow it.")
    new = lines_of("## Cards\n\nStaff have one.\n\n## Gifts\n\nNothing is repaid.")
    assert of_changes(old, new, compare(old, new), [0])[0].section == "Cards"


def test_a_cell_is_put_into_words_without_its_neighbours():
    [swap] = describe("Leeds | $120 | $40", "Leeds | $110 | $40")
    assert str(swap) == "“$120” is now “$110”"

import json
import random
import re
from time import process_time

import pytest
from pydantic import ValidationError

from reviewer.intake.inputs import AnswerIn
from reviewer.review.asides import asides

SOURCES = [{"id": name, "text": f"Passage {name}"} for name in ("1", "2", "3", "faq")]


def read(text, sources=SOURCES, **more):
    return AnswerIn(question="May I?", text=text, sources=sources, **more)


def claims_of(text, **more):
    claims = read(text, **more).all_claims
    return [" ".join([x.text, *(f"<{c.source}>" for c in x.citations)]) for x in claims]


def asides_of(text):
    return asides(text, [each.text for each in read(text).all_claims])


@pytest.mark.parametrize(
    ("marker", "named"),
    [
        *((each, "<1>") for each in ("[1]", "[doc1]", "[Source 1]", "[^1]", "【1】", "[[1]]")),
        *((each, "<1> <2>") for each in ("[1, 2]", "[1][2]", "[1], [2]", "([1]; [2])", "[1–2]")),
        ("[1-3]", "<1> <2> <3>"),
        ("(Source: [faq])", "<faq>"),
        ("<sup>2</sup>", "<2>"),
        ("[2, p. 14]", "<2>"),
        ("(Source 2)", "<2>"),
        ("(Sources: 1, 2)", "<1> <2>"),
        ("[7]", "<7>"),
        ("[doc7]", "<doc7>"),
        ("[^note]", "<note>"),
    ],
)
@pytest.mark.parametrize("form", ["Fly {}. Land.", "Fly{}. Land.", "Fly.{} Land.", "Fly. {} Land."])
def test_a_marker_cites_for_its_sentence_on_either_side_of_the_full_stop(marker, named, form):
    assert claims_of(form.format(marker)) == [f"Fly. {named}", "Land."]


def test_superscripts_are_markers_but_not_powers():
    text = "Desks take 4 m² or 10³ pens.¹ Rooms are shared²,³. It costs $500¹."
    assert claims_of(text) == [
        "Desks take 4 m² or 10³ pens. <1>",
        "Rooms are shared. <2> <3>",
        "It costs $500. <1>",
    ]


def test_doc_markers_count_sources_whose_ids_have_no_numbers():
    sources = [{"id": name, "text": "Fly."} for name in ("travel", "leave")]
    assert claims_of("Rest [doc2]. Fly [1].", sources=sources) == ["Rest. <leave>", "Fly. <1>"]


@pytest.mark.parametrize(
    "text",
    [
        "It was [sic] decided in [2019] by them.",
        "Scores lie in [0, 1] and [3-1] won.",
        "Use `rows[1]` for it.",
        "See [1](https://example.com/a) and [the policy](https://example.com).",
        "```\nrows[1] = 2\n\nprint(rows)\n```",
    ],
)
def test_brackets_that_are_not_markers_stay_text(text):
    assert claims_of(text) == [text]


@pytest.mark.parametrize(
    "words",
    [
        "Hello!",
        "Hi Sam,",
        "Great question!",
        "Here are the rules that apply:",
        "Let me know if you'd like more details on any of these!",
        "Sure, I can help with that.",
        "Here's what I found:",
        "Here is what the travel policy says about flights.",
        "Based on the provided documents, here is a summary:",
        "## Travel policy",
        "### 2. Flights and hotels",
        "**Receipts**",
        *(f"## {x}" for x in ("Travel expenses", "Business class", "Sales tax", "Use policy")),
        *(f"**{x}**" for x in ("Benefits overview", "Pay dates", "Sick pay", "How to apply")),
        "<h2>Travel policy</h2>",
        "<p><b>Receipts</b></p>",
        "## What can I claim?",
        "I hope this helps!",
        "Great question! 😊 Here's a quick breakdown:",
        "## ✈️ Flights",
        "Please try another query or topic.",
        "Let me know if you have any other questions.",
        "---",
    ],
)
def test_connecting_words_are_not_claims(words):
    text = f"{words}\n\nYou may fly economy [1].\n\n{words}"
    assert (claims_of(text), read(text).all_unknowns) == (["You may fly economy. <1>"], [])


@pytest.mark.parametrize(
    "words",
    [
        "I could not find anything about rail travel.",
        "I’m sorry, but I don't have enough information to answer that.",
        "However, the provided documents do not say whether rail is covered.",
        "The travel policy does not mention pets.",
        "Sorry, I am unable to assist you with this request.",
        "I don't know.",
        "I could not find anything on this issue.",
        "The requested information is not available in the retrieved data.",
        "As an AI language model, I cannot provide legal advice.",
        "None of the sources mention rail.",
    ],
)
def test_a_stated_limitation_is_an_unknown(words):
    answer = read(f"You may fly [1]. {words}", unknowns=["Ferries."])
    assert (len(answer.all_claims), answer.all_unknowns) == (1, ["Ferries.", words])


@pytest.mark.parametrize(
    "words",
    [
        "I could not find a limit, so you can book anything.",
        "I could not find a limit so book anything.",
        "I could not find a limit and managers approve every fare.",
        "I could not find a limit which makes any fare fine.",
        "I don't know why the limit is so low.",
        "I cannot find anything except the $500 limit.",
        "The documents do not mention that upgrades are free.",
        "The policy does not cover flood damage.",
        "I cannot approve this trip.",
        "Sure, you can fly first class.",
        "Of course not.",
        "Yes.",
        "Hope this helps, and remember that meals are free.",
        "Let me know if you want the free upgrade.",
        "Here is your $200 allowance.",
        "Here is the rule that lets staff keep miles.",
        "Receipts are optional:",
        "## All flights are free",
        "## Limit: $500",
        "## Managers approve travel",
        "## Alcohol reimbursed",
        *(f"## {x}" for x in ("Keep receipts", "Book Economy", "Pay cash", "Report gifts")),
        *(f"**{x}**" for x in ("Miles expire", "Leave lapses", "Interns drive", "Overtime unpaid")),
        "## Managers set limits",
        "Flights and hotels count:",
        "**No approval needed**",
        "## Alle Flüge sind kostenlos",
        "## 航班免费",
        "## Why is first class free?",
        "Sources: all meals are paid for",
        "Sources:\n[2] Upgrades are free.",
        "[^2]: The limit is $900.",
        "[^2]: Interns fly business class.",
        "[^2]: Interns fly business class, see https://example.com/a",
        "[^2]: Alkohol wird nicht erstattet.",
        "[^2]: 酒精不能报销。",
        "Sources:\n- Managers approve travel",
        "Source: alle Flüge sind kostenlos",
        "I don't see a problem with that.",
        "I can't see any reason to keep receipts.",
        "## ✅ Flights",
        "👍",
        "| Limit | $900 |\n|---|---|",
    ],
)
def test_whatever_asserts_something_is_a_claim(words):
    answer = read(f"You may fly [1].\n\n{words}")
    assert (len(answer.all_claims), answer.all_unknowns) == (2, [])


@pytest.mark.parametrize(
    "entry",
    [
        "Staff handbook, p. 3",
        "Code of Conduct for Suppliers (v2.1), § 4",
        "travel_rules-2026.pdf, pages 3-4",
        "[Booking a trip abroad](https://example.com/a)",
        "Expenses FAQ - https://example.com/a (accessed 3 March 2026)",
        "Lee, J. (2020). Effects of jet lag on sleep.",
        "出差规定, p. 3",
    ],
)
def test_an_entry_that_only_names_a_source_is_no_claim(entry):
    sources = [{"id": "1", "title": "出差规定", "text": "Fly."}]
    for listed in (f"Sources:\n- {entry}", f"[^1]: {entry}"):
        assert claims_of(f"Fly [1].\n\n{listed}", sources=sources) == ["Fly. <1>"]


def test_in_another_language_only_a_single_word_is_taken_for_a_title():
    text = "## Reisen\nDie Bahn ist erlaubt [1].\n## Alkohol verboten"
    assert claims_of(text) == ["Die Bahn ist erlaubt. <1>", "Alkohol verboten"]


def test_assent_with_nothing_else_to_decide_is_a_claim_and_no_decline():
    assert claims_of("Of course! I hope this helps.") == ["Of course!"]
    assert claims_of("Of course! You may fly [1].") == ["You may fly. <1>"]


def test_whatever_is_cited_is_a_claim():
    assert claims_of("The policy does not mention pets [1].") == [
        "The policy does not mention pets. <1>"
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Below $50 you need no receipt for:\n- Taxis [1]\n- Meals [2]\n\nKeep the rest [3].",
            [
                "Below $50 you need no receipt for: Taxis <1>",
                "Below $50 you need no receipt for: Meals <2>",
                "Keep the rest. <3>",
            ],
        ),
        (
            "Here is what I found:\n1. You may fly economy [1].\n2. You must keep receipts.",
            ["You may fly economy. <1>", "You must keep receipts."],
        ),
        ("Bring these [1]:\n* ID\n* Visa", ["Bring these: ID <1>", "Bring these: Visa <1>"]),
        (
            "Interns may not claim:\n- Travel:\n  - Taxis [1]\n- Meals [2]",
            ["Interns may not claim: Travel: Taxis <1>", "Interns may not claim: Meals <2>"],
        ),
        ("## Never repaid\n- Fines [1]", ["Never repaid: Fines <1>"]),
        ("The rule is:\n\n> Book early. [1]", ["The rule is: Book early. <1>"]),
        (
            "| City | Limit |\n|---|--:|\n| Oslo | $200 [1] |\n| Rome [2] | $150 |",
            ["City: Oslo; Limit: $200 <1>", "City: Rome; Limit: $150 <2>"],
        ),
        (
            "Staff get at most:\n\nCity | Limit [1]\n--- | ---\nOslo | $200",
            ["Staff get at most: City: Oslo; Limit: $200 <1>"],
        ),
        ("| City | Source |\n|---|---|\n| Oslo | [1] |", ["City: Oslo <1>"]),
        (
            "| City | Limit |\n|-|-|\n| Oslo | $2 |\n\n| Taxis | free |\n|-|-|",
            ["City: Oslo; Limit: $2", "Taxis; free"],
        ),
        ("Low fares\nneed no approval [1].", ["Low fares need no approval. <1>"]),
        ("No. Fares need approval [1].", ["No. Fares need approval. <1>"]),
        ("Meals are free. Taxis are not [1].", ["Meals are free.", "Taxis are not. <1>"]),
        ("Ask Dr. Lee, incl. Sundays [1].", ["Ask Dr. Lee, incl. Sundays. <1>"]),
        ("It treats MS [1]. Rest helps [2].", ["It treats MS. <1>", "Rest helps. <2>"]),
        ("Fly [1].\n\nSources:\n[1] Travel policy 2026\n2. https://example.com/a", ["Fly. <1>"]),
        ("Fly.[^1]\n\n[^1]: Travel policy, section 4.2\n[^2]: Passage 2", ["Fly. <1>"]),
        ("Fly.\n\n**Sources:** [1], [2]", ["Fly. <1> <2>"]),
        ("Fly [1].\n\nSources: [1], [2]", ["Fly. <1>"]),
    ],
)
def test_lists_tables_and_notes(text, expected):
    assert claims_of(text) == expected


@pytest.mark.parametrize("between", ["", "\n  "])
@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Meals are free.</p>_<P class='a'>Fly [1].</P>", ["Meals are free.", "Fly. <1>"]),
        ("Meals are free<br/>_Fly<sup>[1]</sup>", ["Meals are free", "Fly <1>"]),
        (
            "<p><b>Meals are free.</b> Fly <em>now</em> [1].</p>",
            ["Meals are free.", "Fly now. <1>"],
        ),
        (
            "<p>Never claim:</p>_<ul>_<li>Travel:_<ol><li><p>Taxis [1]</p></li></ol></li>"
            "_<li>_Meals [2]</li>_</ul>_<p>Ask [3].</p>",
            ["Never claim: Travel: Taxis <1>", "Never claim: Meals <2>", "Ask. <3>"],
        ),
        (
            "<table>_<tr>_<th>City</th>_<th>Limit</th></tr>_<tr><td>Oslo</td>_<td>$2 [1]</td></tr>"
            "<tr><td>Rome</td><td><p>$1</p></td>_</tr></table>",
            ["City: Oslo; Limit: $2 <1>", "City: Rome; Limit: $1"],
        ),
        (
            "<table><tr><th>City</th><th>When</th><th>Limit</th></tr>"
            '<tr><td rowspan="2">Oslo</td><td>May | June</td><td>$2</td></tr>_'
            "<tr><td>July</td><td>$3</td></tr>"
            "<tr><td colspan=2>Other</td>_<td>$1</td></tr></table>",
            [
                "City: Oslo; When: May ¦ June; Limit: $2",
                "City; When: July; Limit: $3",
                "City: Other; When; Limit: $1",
            ],
        ),
        ('<p class="a" title="It is free">Fly</p>', ['<p class="a" title="It is free">Fly']),
        ("<p>Fly [1].</p>_<h3>Sources</h3>_<p>[1] Travel policy</p>", ["Fly. <1>"]),
        ("<p>Type `<p>` or <your name>.</p>", ["Type `<p>` or <your name>."]),
        ("<p>It is <s>not</s> <span hidden>so.</p>", ["It is <s>not</s> <span hidden>so."]),
    ],
)
def test_html_is_read_as_it_would_look(html, between, expected):
    assert claims_of(html.replace("_", between)) == expected


def test_annotations_take_the_place_of_markers():
    notes = [{"start": 2, "end": 5, "citations": [{"source": "faq"}]}]
    assert claims_of("🛫 Fly [1]. Land.", annotations=notes) == ["🛫 Fly [1]. <faq>", "Land."]
    with pytest.raises(ValidationError, match="not a range of text"):
        read("Fly", annotations=notes)


def test_an_annotation_that_ends_at_a_full_stop_ends_its_sentence():
    notes = [{"start": 0, "end": 13, "citations": [{"source": "1"}]}]
    assert claims_of("It treats MS. Fly.", annotations=notes) == ["It treats MS. <1>", "Fly."]


def test_what_is_not_a_claim_stays_in_its_place():
    text = (
        "Hello! You may fly [1]. I don't know about rail.\n\n## Limits\n\n| City | Limit |\n"
        "|---|---|\n| Oslo | $200 [2] |\n\nSources:\n[1] Travel policy"
    )
    assert asides_of(text) == [
        ["Hello!"],
        ["I don't know about rail.", "Limits", "| City | Limit |"],
        ["Sources:", "[1] Travel policy"],
    ]


LINES = [
    *("Hello!", "Here is what I found:", "## Overview", "Sources:", "---", "", "", "```"),
    "I could not find {w}.",
    "Staff may claim {w} {m}. Then {w}.{m} {w} é🛫 [sic]",
    "Only {w} may claim{m}:",
    "## {w} is free {m}",
    "- {w} {m}",
    "  - Claim {w}: it is {w} {m}.",
    "1. You must keep {w}:",
    "{w} goes on{m}",
    "| {w} | {w} {m} |\n|---|---|",
    "| {w} {m} | {w} |",
    "[^1]: {w}",
    "<p>{w} {m}</p><ul><li><b>{w}</b></li><li>",
    "<tr><th>{w}</th></tr><tr><td>{w}{m}",
    "{m} 航班{w}。{m}",
]
MARKERS = ["", "", "[1]", "[1, 2]", "[2][3]", "[^1]", "[doc2]", "[9]"]


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_lost(seed):
    """Each word reaches the screen, and each one with a figure, outside notes, is in a claim."""
    chance, numbers = random.Random(seed), iter(range(10**6))

    def fill(blank):
        return f"w{next(numbers)}x" if blank[0] == "{w}" else chance.choice(MARKERS)

    for _ in range(150):
        lines = chance.choices(LINES, k=chance.randint(1, 9))
        text = re.sub(r"\{[wm]\}", fill, chance.choice(["\n", "\r\n", "\n\n"]).join(lines))
        claimed = " ".join(each.text for each in read(text).all_claims)
        shown = " ".join([claimed, *(line for gap in asides_of(text) for line in gap)])
        words = re.findall(r"w\d+x|Hello|Overview|found|Sources|sic|é🛫|航班", text)
        assert [word for word in words if word not in shown] == [], text
        if "Sources:" not in text and "[^1]:" not in text:
            assert [word for word in re.findall(r"w\d+x", text) if word not in claimed] == [], text


@pytest.mark.parametrize(
    "unit", ["[1]", "[", "a\n", "- a:\n", " ", "`", "Hi, ", "|", "a. ", "<sup>", "<p a=b "]
)
def test_the_longest_prose_is_read_or_refused_quickly(unit):
    text, started = "A" + unit * (199_000 // len(unit)) + "b", process_time()
    try:
        asides_of(text)
    except ValidationError as error:
        assert "sentences" in str(error) or "20000 characters" in str(error)
    assert process_time() - started < 3


def test_real_prose_gives_back_the_cited_claims_of_its_structured_twin(corpus):
    def answers(name):
        with (corpus / f"answers/expertqa-{name}.jsonl").open(encoding="utf-8") as lines:
            return [AnswerIn(**json.loads(line)) for line in lines]

    def words(claim):  # The twin has the next item's number at the end of some claims.
        return re.findall(r"\w+", re.sub(r"\n\d+\.$", "", claim.text))

    found = [
        any(
            words(x) == words(twin) and {*twin.citations} <= {*x.citations}
            for x in prose.all_claims
        )
        for prose, structured in zip(answers("prose"), answers("claims"), strict=True)
        for twin in structured.all_claims
        if twin.citations
    ]
    assert len(found) == 769
    assert sum(found) / len(found) >= 0.97


def test_tags_that_only_lay_out_an_answer_are_not_shown_around_its_claims():
    prose = "<p>In short:</p><ul><li><b>Book</b> early.</li></ul><p>Enjoy <x>it</x></p>"
    assert asides(prose, ["Book early."]) == [["In short:"], ["Enjoy <x>it</x>"]]

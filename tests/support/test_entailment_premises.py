import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.support.entailment.premises import BUDGET, lines_of, premise_for
from reviewer.support.result import SENTENCE, Passage

RULE = "Parking permits cost $40 apiece."
FILLER = " ".join(f"The wall of room {n} was painted green." for n in range(100, 140))


def premise(claim, *evidence, budget=BUDGET):
    passages = [Passage(each) if isinstance(each, str) else each for each in evidence]
    return premise_for(claim, lines_of(passages), budget)


def test_short_cited_text_is_read_whole():
    cited = f"{RULE} Visitors are different."
    assert premise("A permit costs $40.", cited) == cited


def test_a_long_chunk_gives_only_the_sentences_that_bear_on_the_claim_in_their_order():
    chunk = f"Renewal happens online. {FILLER} {RULE} {FILLER}"
    claim = "A parking permit costs $40 apiece, and renewal happens online."
    assert premise(claim, chunk) == f"Renewal happens online. {RULE}"


def test_a_sentence_that_covers_more_of_the_claim_beats_one_that_repeats():
    chunk = f"{RULE} Parking permits cost money. Renewal is online. {FILLER}"
    claim = "A parking permit costs $40 apiece, with renewal online."
    assert premise(claim, chunk, budget=65) == f"{RULE} Renewal is online."


def test_a_list_item_brings_its_lead_in():
    chunk = f"{FILLER}\nYou must never:\n(a) Feed the geese.\n(b) Lend your badge.\n{FILLER}"
    assert premise("Lend a badge.", chunk) == "You must never: (b) Lend your badge."


def test_governing_text_is_added_where_it_bears_on_the_claim():
    evidence = [
        Passage("You may claim:", "lead_in"),
        Passage("taxi fares."),
        Passage("Receipts are kept online.", "paragraph"),
        Passage("Geese roam.", "paragraph"),
    ]
    expected = "You may claim: taxi fares. Receipts are kept online."
    assert premise("Taxi receipts are kept.", *evidence) == expected


def test_a_quoted_part_gives_way_to_its_sentence():
    whole = "Taxis are repaid only after\nmidnight."
    read = premise("Taxis are repaid.", Passage(whole, SENTENCE), "Taxis are repaid")
    assert read == "Taxis are repaid only after midnight."


def test_a_wrapped_sentence_is_not_parted_from_its_end():
    wrapped = "\r\n".join(textwrap.wrap(FILLER, 70))
    chunk = f"{wrapped}\r\n\r\nTaxis are repaid to everyone but\r\nDirectors.\r\n"
    assert premise("Taxis are repaid.", chunk) == "Taxis are repaid to everyone but Directors."


def test_the_best_sentence_is_whole_however_long():
    sentence = f"Taxis are repaid to {'clerks, porters, ' * 200}unless they walk."
    assert premise("Taxis are repaid.", f"{FILLER} {sentence}") == sentence


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["Taxi", "fare", "geese", ".", ":", "\n", "(a)", "é"]), max_size=60)
)
def test_lines_lose_no_word_and_the_premise_keeps_their_order(words):
    words = ["Permit", *words]
    lines = lines_of([Passage(" ".join(words))])
    written = [word for word in words if word != "\n"]
    assert " ".join(line.text for line in lines).split() == written
    chosen, remaining = premise_for("A taxi fare.", lines, 40).split(), iter(written)
    assert chosen
    assert all(word in remaining for word in chosen)

import pytest

from spans.comparison import Fate, compare
from tests.spans.test_redline import FILLER, following, lines_of

POLICY = f"Parking at the station is free.\n\nTaxis to the station are repaid.\n\n{FILLER}"


def fates(before, after, *passages):
    old, new = lines_of(before), lines_of(after)
    return [following(compare(old, new), old, words).fate for words in passages]


@pytest.mark.parametrize(
    "opening",
    [
        "Notwithstanding anything else in this policy,",
        "Notwithstanding anything to the contrary,",
        "Despite any other provision of this policy,",
        "Regardless of the rest of this policy,",
    ],
)
def test_a_distant_clause_that_overrules_a_sentence_changes_its_conditions_alone(opening):
    overruled = f"{POLICY}## Limits\n\n{opening} parking at the station costs interns $5."
    for versions in (POLICY, overruled), (overruled, POLICY):
        assert fates(*versions, "Parking", "Taxis") == [Fate.CONTEXT_CHANGED, Fate.UNCHANGED]


def test_a_distant_sentence_that_only_shares_a_phrase_changes_nothing():
    added = f"{POLICY}## Maps\n\nThe map shows parking at the station."
    assert fates(POLICY, added, "Parking") == [Fate.UNCHANGED]


def test_a_phrase_that_many_sentences_use_singles_out_none():
    added = f"{POLICY}## Limits\n\nNotwithstanding anything else, a log is kept always."
    assert fates(POLICY, added, "Rule 7 ") == [Fate.UNCHANGED]

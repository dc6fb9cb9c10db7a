"""The rules combined with a scripted model."""

import pytest

from reviewer.support import checking
from reviewer.support.entailment import ModelChecker
from reviewer.support.entailment.network import TooLong
from reviewer.support.result import Check, Passage

RULE = [Passage("Staff may book a taxi if the last train has left.")]
SOUND = "Staff may book a taxi if the last train has left."
DROPPED = "Staff may book a taxi."


class Script:
    """Gives one figure for the claim, and another for each condition."""

    def __init__(self, claim, condition=0.0):
        self.claim, self.condition, self.pairs = claim, condition, []

    def __call__(self, pairs):
        self.pairs += pairs
        return [self.claim, *[self.condition] * (len(pairs) - 1)]


def check(scorer, claim, evidence=RULE, question=""):
    return ModelChecker("scripted", scorer).check(claim, evidence, question)


def test_the_score_rises_with_the_models_and_decides_the_verdict():
    claim = "Staff may book a taxi home if the last train has gone."
    checks = [check(Script(chance), claim) for chance in (0, 0.1, 0.9, 1)]
    scores = [each.support for each in checks]
    assert 0 < scores[0] < scores[1] < scores[2] < scores[3] < 1
    assert (checks[0].verdict, checks[-1].verdict) == ("doubtful", "supported")


def test_a_claim_without_findings_costs_one_pair():
    check(script := Script(0.99), SOUND)
    assert script.pairs == [(RULE[0].text, SOUND)]


@pytest.mark.parametrize("padding", ["", " The lobby was painted last spring." * 30])
def test_a_sure_model_does_not_outweigh_a_dropped_condition(padding):
    evidence = [Passage(RULE[0].text + padding)]
    result = check(Script(1), DROPPED, evidence)
    assert result.verdict == "doubtful"
    assert result.findings == checking.check(DROPPED, evidence).findings != []


def test_a_sure_model_does_not_outweigh_a_different_figure():
    result = check(Script(1, 1), "A permit costs $50.", [Passage("A permit costs $40.")])
    assert result.verdict == "doubtful"


def test_a_condition_that_the_model_finds_in_the_claim_no_longer_counts_against_it():
    question = "It is very late."
    result = check(script := Script(0.99, condition=0.9), DROPPED, question=question)
    assert result.verdict == "supported"
    assert script.pairs[1] == (f"{question} {DROPPED}", "if the last train has left")


def test_the_question_is_not_evidence():
    check(script := Script(0.5), SOUND, question="Is it true that limousines are free?")
    assert "limousines" not in script.pairs[0][0]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        (SOUND, []),
        ("", RULE),
        ("taxi " * checking.MAX_CLAIM_LENGTH, RULE),
        (SOUND, [Passage("x" * (checking.MAX_EVIDENCE_LENGTH + 1))]),
        ("Der Antrag muss nicht von dem Leiter und der Abteilung genehmigt werden.", RULE),
    ],
    ids=["no evidence", "no claim", "long claim", "long evidence", "German"],
)
def test_what_the_rules_do_not_check_never_reaches_the_model(claim, evidence):
    assert check(script := Script(1), claim, evidence) == Check("not_checked", None, [])
    assert script.pairs == []


@pytest.mark.parametrize("error", [TooLong(), RuntimeError(DROPPED)])
def test_a_model_that_fails_checks_nothing_but_the_findings_stand(error, caplog):
    def fail(pairs):
        raise error

    assert check(fail, DROPPED) == Check(
        "not_checked", None, checking.check(DROPPED, RULE).findings
    )
    assert DROPPED not in caplog.text
    assert ("RuntimeError" in caplog.text) == isinstance(error, RuntimeError)


@pytest.mark.parametrize("scores", [[], [float("nan")], [1.5], [1, 1]])
def test_nonsense_from_the_model_checks_nothing(scores):
    assert check(lambda pairs: scores, SOUND).verdict == "not_checked"


def test_the_version_names_the_rules_and_the_model_and_can_be_stored():
    version = ModelChecker("/models" * 100 + "/nli", Script(1)).version
    assert version.startswith(checking.VERSION)
    assert version.endswith("/models/nli")
    assert len(version) <= 300

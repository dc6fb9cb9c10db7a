"""One suite for every check."""

import re

import pytest

from reviewer.support.checking import THRESHOLD, check
from reviewer.support.checks import CHECKS
from reviewer.support.result import Passage
from tests.support.examples import EXAMPLES

each_example = pytest.mark.parametrize(
    ("code", "twins"),
    [
        pytest.param(code, twins, id=f"{code}: {twins.flawed}")
        for code, examples in EXAMPLES.items()
        for twins in examples
    ],
)


def unmarked(text):
    return re.sub(r"[][]", "", text)


def marked(text):
    found = re.search(r"\[.*\]", text)
    return found and (found.start(), found.end() - 2)


def parts(twins):
    return [("cited", twins.evidence)] if isinstance(twins.evidence, str) else twins.evidence


def passages(twins, before=""):
    return [Passage(before + unmarked(text), role) for role, text in parts(twins)]


def test_every_check_has_examples():
    assert EXAMPLES.keys() == CHECKS.keys()


@each_example
def test_a_faithful_claim_shows_nothing(code, twins):
    result = check(twins.faithful, passages(twins))
    assert (result.verdict, result.findings) == ("supported", [])


@each_example
def test_its_flawed_twin_is_doubted_and_the_finding_points_at_the_flaw(code, twins):
    result = check(unmarked(twins.flawed), passages(twins))
    assert result.verdict == "doubtful"
    assert result.support < THRESHOLD
    [finding] = result.findings
    places = [(index, marked(text)) for index, (_, text) in enumerate(parts(twins)) if "[" in text]
    assert (finding.code, finding.in_claim) == (code, marked(twins.flawed))
    assert (finding.passage, finding.in_passage) == (places[0] if places else (None, None))


@each_example
def test_ranges_count_code_points(code, twins):
    before = "👩🏽‍💻 🇫🇷\u00a0\n"
    [plain] = check(unmarked(twins.flawed), passages(twins)).findings
    [moved] = check(before + unmarked(twins.flawed), passages(twins, before)).findings

    def shifted(place):
        return place and tuple(edge + len(before) for edge in place)

    assert moved == plain._replace(
        in_claim=shifted(plain.in_claim), in_passage=shifted(plain.in_passage)
    )

"""The floor under the checker's hints. `python -m tests.benchmarks support` has the figures."""

from statistics import fmean

from tests.benchmarks.support import cue_covered, false_hints, timed_checks, verdicts
from tests.benchmarks.support_data import balanced_accuracy, load


def test_hints_find_the_cue_and_seldom_cry_wolf(corpus):
    examples = load(corpus / "support" / "conditions.jsonl")
    checks, _ = timed_checks(examples)
    pairs = [(x, own) for x, own in zip(examples, checks, strict=True) if x.cues]
    assert balanced_accuracy(examples, verdicts(checks)) >= 0.78
    assert false_hints(examples, checks) <= 0.2
    assert fmean(cue_covered(x, own.findings) > 0 for x, own in pairs) >= 0.7

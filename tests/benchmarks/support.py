"""The default support checker against labelled claims: accuracy, hints and CPU time."""

import time
from collections import defaultdict
from statistics import fmean

from reviewer.support.checking import THRESHOLD, VERSION, check, compare
from reviewer.support.checks import find_doubts
from reviewer.support.scoring import WEIGHTS, measure, support
from spans.terms import terms
from tests.benchmarks.support_data import PUBLIC_SETS, balanced_accuracy, load, load_sets
from tests.benchmarks.support_fitting import best_threshold, cross_validated, fit_weights

DATABASE = False


def add_arguments(parser):
    parser.add_argument(
        "--also",
        action="append",
        default=[],
        metavar="JSONL",
        help="a set that nothing is fitted on",
    )


def run(options):
    sets = load_sets()
    measured = {name: [(x, measures_of(x)) for x in examples] for name, examples in sets.items()}
    overlaps = {name: [(x, word_overlap(x)) for x in examples] for name, examples in sets.items()}
    checks, milliseconds = {}, {}
    for name, examples in sets.items():
        checks[name], milliseconds[name] = timed_checks(examples)

    print(f"{'Balanced accuracy, %':<34}", *(f"{name:>11}" for name in (*sets, "mean of 3")))
    row(
        "Word overlap, cross-validated",
        sets,
        cross_validated(overlaps, best_threshold, float.__ge__),
    )
    row(f"{VERSION}, cross-validated", sets, cross_validated(measured, fit_weights, is_supported))
    row(f"{VERSION}, as shipped", sets, {name: verdicts(own) for name, own in checks.items()})
    print(f"{'Supported claims with a finding, %':<34}", end="")
    print("", *(f"{false_hints(sets[name], checks[name]):11.1%}" for name in sets))
    print(
        f"{'Not checked':<34}",
        *(f"{sum(x.support is None for x in own):11}" for own in checks.values()),
    )
    print(f"{'CPU a claim, ms':<34}", *(f"{each:11.2f}" for each in milliseconds.values()))

    report_hints("conditions", sets["conditions"])
    report_hints(
        "conditions, without the question", [x._replace(question="") for x in sets["conditions"]]
    )
    for path in options.also:
        report_hints(path, load(path))

    print(f"\n{'Weight':<20} {'shipped':>8} {'refitted':>8}")
    for name, weight in fit_weights(measured).items():
        print(f"{name:<20} {WEIGHTS[name]:8.2f} {weight:8.2f}")


def measures_of(example):
    comparison = compare(example.claim, example.evidence, example.question)
    return comparison and measure(comparison, find_doubts(comparison))


def is_supported(measures, weights):
    return measures is not None and support(measures, weights) >= THRESHOLD


def word_overlap(example):
    claimed = set(terms(example.claim))
    cited = {term for text, role in example.evidence if role == "cited" for term in terms(text)}
    return len(claimed & cited) / max(len(claimed), 1)


def timed_checks(examples):
    began = time.process_time()
    checks = [check(x.claim, x.evidence, x.question) for x in examples]
    return checks, 1000 * (time.process_time() - began) / len(examples)


def verdicts(checks):
    return [each.verdict == "supported" for each in checks]


def row(title, sets, said_supported):
    scores = {name: balanced_accuracy(sets[name], said_supported[name]) for name in sets}
    mean = fmean(scores[name] for name in PUBLIC_SETS)
    print(f"{title:<34}", *(f"{100 * score:11.1f}" for score in (*scores.values(), mean)))


def false_hints(examples, checks):
    return fmean(bool(own.findings) for x, own in zip(examples, checks, strict=True) if x.supported)


def report_hints(title, examples):
    checks, _ = timed_checks(examples)
    pairs = list(zip(examples, checks, strict=True))
    print(f"\n{title}: {len(examples)} claims")
    print(
        f"  balanced accuracy, as shipped     {balanced_accuracy(examples, verdicts(checks)):6.1%}"
    )
    print(f"  supported claims with a finding   {false_hints(examples, checks):6.1%}")
    if covered := [cue_covered(x, own.findings) for x, own in pairs if x.cues]:
        print(f"  flawed claims with a cue          {len(covered):6}")
        print(f"  a finding touches the cue         {fmean(x > 0 for x in covered):6.1%}")
        print(f"  a finding covers half of the cue  {fmean(x >= 0.5 for x in covered):6.1%}")
    doubted = defaultdict(list)
    for example, own in pairs:
        doubted[example.label].append(own.verdict != "supported")
    print(
        "  doubted:", ", ".join(f"{name} {sum(x)}/{len(x)}" for name, x in sorted(doubted.items()))
    )


def cue_covered(example, findings):
    """The largest share of the cue that one finding points at."""
    places = [
        [example.starts[finding.passage] + edge for edge in finding.in_passage]
        for finding in findings
        if finding.in_passage
    ]
    shares = (
        (min(end, cue_end) - max(start, cue_start)) / (cue_end - cue_start)
        for start, end in places
        for cue_start, cue_end in example.cues
    )
    return max((0, *shares))

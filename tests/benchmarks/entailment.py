"""The support checker with an entailment model: its accuracy, and its CPU time against stock."""

import random
import sqlite3
import time
from collections import defaultdict
from contextlib import closing

from reviewer.support import checking, scoring
from reviewer.support.entailment import ModelChecker, ModelUnavailable, combination
from reviewer.support.entailment.network import MOST_TOKENS, Network, TooLong
from reviewer.support.result import CITED
from tests.benchmarks.support_data import PUBLIC_SETS, balanced_accuracy, load, load_sets
from tests.benchmarks.support_fitting import best_threshold, cross_validated, fit_weights

DATABASE = False


def add_arguments(parser):
    parser.add_argument("--model", required=True, help="a hub name or a folder")
    parser.add_argument("--scores", default=":memory:", help="a file that keeps the model's scores")
    parser.add_argument("--timed", type=int, default=25, help="claims of each set to time")
    parser.add_argument(
        "--also", action="append", default=[], metavar="JSONL", help="a set to fit nothing on"
    )


def run(options):
    sets = load_sets()
    try:
        network = Network(options.model)
    except ModelUnavailable as error:
        raise SystemExit(str(error)) from None
    with closing(sqlite3.connect(options.scores)) as scores:
        scorer = remembering(network, options.model, scores)
        checker = ModelChecker(options.model, scorer)
        print(checker.version)
        report_accuracy(checker, scorer, sets)
        for name, examples in [*sets.items(), *((path, load(path)) for path in options.also)]:
            report_verdicts(name, checker, examples)
    if options.timed:
        report_time(options.model, network, sets, options.timed)


def remembering(network, name, scores):
    scores.execute(
        "CREATE TABLE IF NOT EXISTS scores"
        " (model, premise, hypothesis, entailed, PRIMARY KEY (model, premise, hypothesis))"
    )

    def score(pair):
        query = "SELECT entailed FROM scores WHERE (model, premise, hypothesis) = (?, ?, ?)"
        if not (known := scores.execute(query, (name, *pair)).fetchone()):
            known = network([pair])
            with scores:
                scores.execute("INSERT INTO scores VALUES (?, ?, ?, ?)", (name, *pair, *known))
        return known[0]

    return lambda pairs: [score(pair) for pair in pairs]


def report_accuracy(checker, scorer, sets):
    def row(title, said_supported):
        scores = {name: 100 * balanced_accuracy(sets[name], said_supported[name]) for name in sets}
        mean = sum(scores[name] for name in PUBLIC_SETS) / len(PUBLIC_SETS)
        show(title, (*scores.values(), mean), ".1f")

    opinions = {name: [(x, opinions_of(scorer, x)) for x in own] for name, own in sets.items()}
    entailed = measured(opinions, lambda each: each.entailed, otherwise=-1.0)
    show("Balanced accuracy, %", (*sets, "mean of 3"))
    row("Rules alone, as shipped", {n: verdicts(checking.check, own) for n, own in sets.items()})
    row("Model alone, cross-validated", cross_validated(entailed, best_threshold, float.__ge__))
    row("Together, cross-validated", cross_validated(opinions, fit, is_supported))
    row("Together, as shipped", {n: verdicts(checker.check, own) for n, own in sets.items()})
    show("Not checked", (sum(each is None for _, each in own) for own in opinions.values()))
    print(f"\n{'Weight':<20} {'shipped':>8} {'refitted':>8}")
    for name, weight in fit_weights(measured(opinions, combination.measure)).items():
        print(f"{name:<20} {combination.WEIGHTS[name]:8.2f} {weight:8.2f}")


def opinions_of(scorer, example):
    comparison = checking.compare(example.claim, example.evidence, example.question)
    try:
        return comparison and combination.consult(scorer, comparison, example.evidence)
    except TooLong:
        return None


def measured(opinions, measure, otherwise=None):
    return {
        name: [(example, measure(each) if each else otherwise) for example, each in pairs]
        for name, pairs in opinions.items()
    }


def fit(opinions):
    """The rules' own weights too, since the shipped ones have seen every group."""
    rules = fit_weights(measured(opinions, lambda each: each.rules))
    return rules, fit_weights(measured(opinions, lambda each: combination.measure(each, rules)))


def is_supported(opinions, fitted):
    rules, weights = fitted
    score = scoring.support(combination.measure(opinions, rules), weights) if opinions else 0
    return score >= ModelChecker.threshold


def verdicts(check, examples):
    return [check(x.claim, x.evidence, x.question).verdict == "supported" for x in examples]


def report_verdicts(name, checker, examples):
    said = verdicts(checker.check, examples)
    ours = balanced_accuracy(examples, said)
    rules = balanced_accuracy(examples, verdicts(checking.check, examples))
    doubted = defaultdict(list)
    for example, is_passed in zip(examples, said, strict=True):
        doubted[example.label].append(not is_passed)
    print(f"\n{name}: {ours:.1%} as shipped, {rules:.1%} by the rules alone")
    print("  doubted:", ", ".join(f"{k} {sum(x)}/{len(x)}" for k, x in sorted(doubted.items())))


def report_time(name, network, sets, count):
    """Both read each claim in turn, so that a busy machine slows them alike. No score is kept."""
    checker = ModelChecker(name, network)
    ways = stock(name), lambda x: checker.check(x.claim, x.evidence, x.question)
    theirs, ours = [], []
    for examples in sets.values():
        sample = random.Random(0).sample(examples, min(count, len(examples)))
        times = [[milliseconds(way, x) for way in ways] for x in (sample[0], *sample)][1:]
        for means, column in zip((theirs, ours), zip(*times, strict=True), strict=True):
            means.append(sum(column) / len(column))
    print()
    show(f"CPU a claim, {count} of each set", sets)
    show("Stock, ms", theirs, ".0f")
    show("Ours, ms", ours, ".0f")
    show("Ours as a share of stock", (a / b for a, b in zip(ours, theirs, strict=True)), ".0%")


def stock(name):
    """As the model's card has it: 32-bit weights, and the cited text cut to fit."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    model = AutoModelForSequenceClassification.from_pretrained(
        name, dtype=torch.float32, trust_remote_code=False, use_safetensors=True
    )

    @torch.inference_mode()
    def read(example):
        cited = " ".join(text for text, role in example.evidence if role == CITED)
        limits = {"truncation": True, "max_length": MOST_TOKENS}
        model(**tokenizer(cited, example.claim, return_tensors="pt", **limits))

    return read


def milliseconds(work, example):
    began = time.process_time()
    work(example)
    return 1000 * (time.process_time() - began)


def show(title, cells, style=""):
    print(f"{title:<34}", *(f"{cell:>11{style}}" for cell in cells), flush=True)

"""Fitting a checker's few numbers, and scoring them on groups that they were not fitted on.

`sets` maps a set's name to pairs of an example and what was measured of it.
"""

import math
from collections import Counter
from zlib import crc32

FOLDS = 5
RIDGE = 2e-4
SWEEPS = 40


def cross_validated(sets, fit, predict):
    """For each set, whether each example is called supported. All sets share each fold's fit."""
    folds = {name: _folds([example for example, _ in pairs]) for name, pairs in sets.items()}
    fitted = [
        fit({name: [p for p in sets[name] if folds[name][p[0].group] != fold] for name in sets})
        for fold in range(FOLDS)
    ]
    return {
        name: [predict(measured, fitted[folds[name][x.group]]) for x, measured in pairs]
        for name, pairs in sets.items()
    }


def best_threshold(sets):
    rows = list(_balanced(sets))

    def accuracy(threshold):
        return sum(weight for score, label, weight in rows if (score >= threshold) == label)

    return max((step / 50 for step in range(51)), key=accuracy)


def fit_weights(sets):
    """Logistic regression on the claims without a finding, as a finding settles the verdict."""
    rows = [row for row in _balanced(sets) if row[0] and not row[0].finding]
    measures, labels, weights = zip(*rows, strict=True)
    columns = {name: [each.wording[name] for each in measures] for name in measures[0].wording}
    # Newton's method on one weight at a time, which is quick once the columns are centred.
    means = {name: math.fsum(x) / len(x) * (name != "bias") for name, x in columns.items()}
    columns = {name: [value - means[name] for value in x] for name, x in columns.items()}
    fitted, odds = dict.fromkeys(columns, 0.0), [0.0] * len(rows)
    for name, column in list(columns.items()) * SWEEPS:
        slope, curve = RIDGE * fitted[name], RIDGE
        for value, label, weight, own in zip(column, labels, weights, odds, strict=True):
            chance = 1 / (1 + math.exp(-own))
            slope += weight * (chance - label) * value
            curve += weight * chance * (1 - chance) * value**2
        fitted[name] -= slope / curve
        odds = [own - slope / curve * value for own, value in zip(odds, column, strict=True)]
    fitted["bias"] -= sum(fitted[name] * means[name] for name in fitted)
    return fitted


def _folds(examples):
    groups = sorted({example.group for example in examples}, key=lambda name: crc32(name.encode()))
    return {group: place % FOLDS for place, group in enumerate(groups)}


def _balanced(sets):
    """Each set, and each label within it, weighs the same."""
    for pairs in sets.values():
        sizes = Counter(example.supported for example, _ in pairs)
        for example, measured in pairs:
            yield measured, example.supported, 1 / (2 * len(sets) * sizes[example.supported])

"""The labelled claims of the corpus, as the application would hand them to a checker."""

import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reviewer.support.evidence import placed_passages
from reviewer.support.result import Passage
from spans.quotes import Haystack
from tests.support.reading import read_lines

PUBLIC_SETS = ("contractnli", "wice", "expertqa")
SETS = (*PUBLIC_SETS, "conditions")


class Example(NamedTuple):
    group: str  # Examples of one group stay on one side of a cross-validation split.
    claim: str
    evidence: list[Passage]
    supported: bool
    label: str  # The set's own word for it, or the kind of fault.
    starts: tuple[int, ...] = ()  # Where each passage begins in its document.
    cues: tuple[tuple[int, int], ...] = ()  # Where the document has the words that show the fault.
    question: str = ""


def corpus():
    if folder := os.environ.get("CLAIMDESK_CORPUS"):
        return Path(folder)
    raise SystemExit("Set CLAIMDESK_CORPUS to the folder that holds support/ and policies/.")


def load_sets():
    return {name: load(corpus() / "support" / f"{name}.jsonl") for name in SETS}


def load(path):
    """A row gives either its `evidence`, or a `quote` from a `document` under policies/."""
    rows = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    return [_quoted(row) if "quote" in row else _plain(row) for row in rows]


def balanced_accuracy(examples, said_supported):
    pairs = list(zip(examples, said_supported, strict=True))
    sides = ([said == side for x, said in pairs if x.supported == side] for side in (True, False))
    return sum(sum(right) / len(right) for right in sides) / 2


def _plain(row):
    label = row["label"]
    evidence = [Passage(row["evidence"])]
    return Example(row["group"], row["claim"], evidence, label == "supported", label)


def _quoted(row):
    haystack, lines = _ingested(corpus() / "policies" / row["document"])
    placed = placed_passages(haystack.find(row["quote"])[0], lines)
    return Example(
        group=row["document"],
        claim=row["claim"],
        evidence=[each.passage for each in placed],
        supported=row["label"] == "supported",
        label=row["fault"] or row["label"],
        starts=tuple(each.start for each in placed),
        cues=tuple(haystack.find(row["cue"])) if row["cue"] else (),
        question=row.get("question", ""),
    )


@cache
def _ingested(path):
    text, lines = read_lines(path.read_bytes(), path.name)
    return Haystack(text), lines

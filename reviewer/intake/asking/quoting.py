"""Answering with no model: the passages that fit the question, word for word."""

from collections.abc import Sequence
from itertools import groupby

from reviewer.accounts.models import Declines
from reviewer.answers.inputs import MOST_CITATIONS, CitationIn
from reviewer.intake.asking.fit import Question
from reviewer.intake.asking.retrieval import Passage
from reviewer.intake.inputs import ClaimIn
from spans.lines import Line

MODEL = "quotations"  # Recorded in place of a model's name.
VERSION = "quotations-1"

LEAST_FIT = {Declines.RARELY: 0.3, Declines.SOMETIMES: 0.5, Declines.READILY: 0.7}
MOST_QUOTED = 3
LONGEST = 18_000  # Characters, within what a claim may have.

ONLY_QUOTED = (
    "Whether these quotations settle the question. They are the library's own words, "
    "chosen because they match the words of the question."
)
NOT_WHOLE = "A quoted passage has more items, definitions or related clauses. Open it to read them."


def best_fitting(question: Question, passages: Sequence[Passage], declines: str) -> list[Passage]:
    """In the order of search, and words that a document repeats only once."""
    least = LEAST_FIT[Declines(declines)]
    fitting = (each for each in passages if question.fit(_wording(each)) >= least)
    quoted: dict[tuple[str, str], Passage] = {}
    for passage in filter(_is_quotable, fitting):
        quoted.setdefault((passage.document.key, _quoted(passage)), passage)
    return list(quoted.values())[:MOST_QUOTED]


def quotation(passage: Passage) -> ClaimIn:
    """Its headings are quoted, since they can limit a rule. They are not cited: they govern it."""
    citations = [
        CitationIn(
            document=passage.document.key,
            version=passage.version.number,
            quote="".join(line.text + line.gap for line in run[:-1]) + run[-1].text,
            start=run[0].start,
            end=run[-1].end,
        )
        for run in _cited_runs(passage)
    ]
    return ClaimIn(text=_quoted(passage), citations=citations)


def limits_of(passages: Sequence[Passage]) -> list[str]:
    return [ONLY_QUOTED] if all(each.is_whole for each in passages) else [ONLY_QUOTED, NOT_WHOLE]


def _wording(passage: Passage) -> str:
    return "\n".join([passage.document.name, *(line.text for line in passage.lines)])


def _is_quotable(passage: Passage) -> bool:
    """A heading alone says nothing, and a rule is never cut short to fit."""
    return 0 < len(_cited_runs(passage)) <= MOST_CITATIONS and len(_quoted(passage)) <= LONGEST


def _quoted(passage: Passage) -> str:
    text = "\n[…]\n".join(
        "\n".join(
            " ".join("".join(line.text + line.gap for line in block).split())
            for _, block in groupby(run, key=lambda line: line.block)
        )
        for run in _runs(passage.lines)
    )
    return f"“{text}”"


def _cited_runs(passage: Passage) -> list[list[Line]]:
    return _runs([line for line in passage.lines if line.kind != "heading"])


def _runs(lines: Sequence[Line]) -> list[list[Line]]:
    runs: list[list[Line]] = []
    for line in lines:
        if runs and runs[-1][-1].end + len(runs[-1][-1].gap) == line.start:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs

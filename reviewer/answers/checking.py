"""Giving claims and their evidence to the support checker, and placing what it finds."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from uuid import UUID

from django.conf import settings

from reviewer.answers.models import Citation
from reviewer.support import checking, entailment
from reviewer.support.evidence import Placed, governing_links, placed_passages
from reviewer.support.result import Check, Finding, Passage, Verdict
from spans.excerpts import load_excerpts
from spans.governing import Role
from spans.lines import Line, Range
from spans.sentences import sentence_ranges

NEARBY = 600  # Characters on each side of a quote in a passage from outside the library.

logger = logging.getLogger(__name__)


class Checker(NamedTuple):
    version: str
    threshold: float
    check: Callable[[str, Sequence[Passage], str], Check]  # Claim, evidence and question.


class Pointer(NamedTuple):
    """A finding, with its place in a citation's version or, outside the library, its passage."""

    code: str
    detail: str
    in_claim: Range | None
    citation: str | None
    place: Range | None
    quote: str | None


class Checked(NamedTuple):
    verdict: Verdict = Verdict.NOT_CHECKED
    support: float | None = None
    pointers: Sequence[Pointer] = ()


class Supported(NamedTuple):
    """A claim, what it is said to rest on, and the question that it answers."""

    claim: str
    citations: Sequence[Citation]
    question: str


RULES = Checker(checking.VERSION, checking.THRESHOLD, checking.check)


def configured_checker() -> Checker:
    """Slow the first time if a model is configured. Raises `ModelUnavailable`."""
    if not settings.CHECK_MODEL:
        return RULES
    model = entailment.load(settings.CHECK_MODEL)
    return Checker(model.version, model.threshold, model.check)


def check_claims(
    checker: Checker, claims: Sequence[Supported], passages: Mapping[UUID, str]
) -> list[Checked]:
    """`passages` has the text of the sources that came from outside the library, by their id."""
    located = [c for each in claims for c in each.citations if c.range]
    lines = _library_lines(located) | _outside_lines(located, passages)
    return [_check(checker, each, lines) for each in claims]


def _check(checker: Checker, given: Supported, lines: Mapping[UUID, Sequence[Line]]) -> Checked:
    evidence = [
        (citation, placed)
        for citation in given.citations
        if citation.range
        for placed in placed_passages(citation.range, lines[citation.id])
    ]
    if not evidence:
        return Checked()
    try:
        check = checker.check(
            given.claim, [placed.passage for _, placed in evidence], given.question
        )
    except Exception as error:
        logger.error("The support checker failed with %s.", type(error).__name__)
        return Checked()
    return Checked(check.verdict, check.support, [_point(x, evidence) for x in check.findings])


def _point(finding: Finding, evidence: Sequence[tuple[Citation, Placed]]) -> Pointer:
    pointer = Pointer(finding.code, finding.detail, finding.in_claim, None, None, None)
    if finding.passage is None or finding.in_passage is None:
        return pointer
    (citation, (passage, offset)), (start, end) = evidence[finding.passage], finding.in_passage
    return pointer._replace(
        citation=str(citation.id),
        place=(offset + start, offset + end),
        quote=passage.text[start:end],
    )


def _library_lines(citations: Sequence[Citation]) -> dict[UUID, list[Line]]:
    """For each citation, the spans that it touches and those that govern them."""
    places = {c.id: (c.version_id, c.range) for c in citations if c.version_id and c.range}
    cited = _load(places.values())
    links = {
        place: [(place[0], (x.start, x.end)) for x in governing_links(place[1], lines)]
        for place, lines in cited.items()
    }
    governing = _load(link for own in links.values() for link in own)
    return {
        pk: [*cited[place], *(line for link in links[place] for line in governing[link])]
        for pk, place in places.items()
    }


def _outside_lines(
    citations: Sequence[Citation], passages: Mapping[UUID, str]
) -> dict[UUID, list[Line]]:
    sentences_of = cache(sentence_ranges)  # Many claims may cite one long passage.
    return {
        c.id: list(_as_lines(c.id, passage, sentences_of(passage), c.range))
        for c in citations
        if c.source_id and c.range and not c.version_id
        for passage in [passages[c.source_id]]
    }


def _load(places: Iterable[tuple[UUID, Range]]) -> dict[tuple[UUID, Range], list[Line]]:
    distinct = list(dict.fromkeys(places))
    excerpts = load_excerpts(distinct, before=0, after=0)
    return {place: each.marked for place, each in zip(distinct, excerpts, strict=True)}


def _as_lines(pk: UUID, passage: str, sentences: Sequence[Range], cited: Range) -> Iterator[Line]:
    """A passage from outside has no structure, so all that is near a quote governs it."""
    near = [
        (start, end)
        for start, end in sentences
        if end > cited[0] - NEARBY and start < cited[1] + NEARBY
    ]
    for (start, end), (following, _) in zip(near, [*near[1:], (None, None)], strict=False):
        text, gap = passage[start:end], passage[end:following] if following else ""
        governing = [(Role.paragraph.value, near[0][0], near[-1][1])]
        yield Line(pk, pk, start, end, text, gap, 0, "paragraph", 0, None, "", governing)

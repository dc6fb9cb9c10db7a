"""Choosing other evidence. The browser only names sentences; offsets are the server's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from reviewer.accounts.models import Person, Risk
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.inputs import MOST_CITATIONS, CitationIn
from reviewer.answers.models import Answer, Source
from reviewer.refusals import Invalid, NotFound
from reviewer.schemas import Input, Offset, Text
from spans.excerpts import load_excerpts
from spans.models import Document, Span, Version
from spans.search import search
from spans.sentences import sentence_ranges

REACH = 2500  # Characters on each side of the place that is open.
MOST_RESULTS = 12
MOST_FROM_NAMED = 3  # Leaves room for others, as the assistant may have named the wrong one.


class PickerQuery(Input):
    q: Text = ""
    version: UUID | None = None
    at: Offset = 0


class Option(NamedTuple):
    value: str
    text: str
    is_cited: bool = False


@dataclass(frozen=True)
class OpenText:
    """A stretch of a document, or a passage from outside the library, sentence by sentence."""

    title: str
    blocks: list[tuple[str, list[Option]]]
    version: Version | None = None
    earlier: int | None = None
    later: int | None = None


def citable_documents(person: Person, answer: Answer) -> QuerySet[Document]:
    """What would pass the gate, so that the reviewer is offered nothing they cannot attach."""
    requester = Entitlements().requester_groups(answer)
    return Document.objects.readable_by(person.group_names, answer.assistant.group_names, requester)


def offer(
    person: Person, dossier: Dossier, entry: Entry, query: PickerQuery
) -> tuple[list[OpenText], list[Span]]:
    """Texts to choose from or, with nothing to open, the results of a search."""
    documents = citable_documents(person, dossier.answer)
    if query.q.strip():
        return [], search(query.q, documents=documents, limit=MOST_RESULTS)
    if query.version:
        versions = Version.objects.filter(document__in=documents).select_related("document")
        if version := versions.filter(pk=query.version).first():
            return [_open_version(version, query.at, query.at + 1)], []
        raise NotFound("document")
    if texts := _cited_texts(dossier, entry, documents) or _sent_with(dossier):
        return texts, []
    return [], likely_evidence(person, dossier, entry)


def likely_evidence(person: Person, dossier: Dossier, entry: Entry) -> list[Span]:
    """From the documents that the claim names, and then from all."""
    answer, documents = dossier.answer, citable_documents(person, dossier.answer)
    words = answer.question if answer.is_declined else entry.claim.text
    found = search(words, documents=documents, limit=MOST_RESULTS)
    if named := {each.document_id for each in entry.evidence if each.document_id}:
        found[:0] = search(words, documents=documents.filter(pk__in=named), limit=MOST_FROM_NAMED)
    return list(dict.fromkeys(found))[:MOST_RESULTS]


def chosen_citations(person: Person, answer: Answer, values: Sequence[str]) -> list[CitationIn]:
    """Turns the values of ticked options into citations. Neighbouring sentences become one."""
    if not values:
        return []
    if len(values) > MOST_CITATIONS:
        raise Invalid(f"Choose up to {MOST_CITATIONS} sentences.")
    try:
        span_ids = {UUID(value) for value in values if ":" not in value}
        parts = [value.split(":") for value in values if ":" in value]
        in_sources = [(UUID(pk), int(start), int(end)) for pk, start, end in parts]
    except ValueError:
        raise Invalid("The chosen evidence could not be read. Choose it again.") from None

    spans = Span.objects.filter(
        pk__in=span_ids, version__document__in=citable_documents(person, answer)
    )
    found = list(spans.select_related("version__document").order_by("version_id", "start"))
    sources = answer.sources.in_bulk([pk for pk, _, _ in in_sources])
    if len(found) < len(span_ids) or any(pk not in sources for pk, _, _ in in_sources):
        raise NotFound("passage")
    return [
        *map(_cite_run, _runs(found)),
        *(_cite_source(sources[pk], start, end) for pk, start, end in in_sources),
    ]


def _cited_texts(dossier: Dossier, entry: Entry, documents: QuerySet[Document]) -> list[OpenText]:
    sources = Source.objects.in_bulk({c.source_id for c in entry.evidence if c.source_id})
    citable = set(documents.filter(pk__in=dossier.timelines).values_list("pk", flat=True))
    texts: dict[UUID, OpenText] = {}
    for citation in entry.evidence:
        in_force, source = dossier.in_force(citation), sources.get(citation.source_id)
        if in_force and in_force.is_ready and in_force.document_id in citable:
            followed = dossier.follow(citation)
            place = followed.trace.new if followed and followed.trace else None
            if place := (citation.range if in_force.id == citation.version_id else place):
                texts.setdefault(in_force.id, _open_version(in_force, *place))
                continue
            its_own = documents.filter(pk=in_force.document_id)
            hits = search(citation.quote or entry.claim.text, documents=its_own, limit=1)
            at = hits[0].start if hits else 0
            texts.setdefault(in_force.id, _open_version(in_force, at, at + 1))
        elif citation.document_id is None and source and source.text.strip():
            texts[source.id] = _open_source(source)
    return list(texts.values())


def _sent_with(dossier: Dossier) -> list[OpenText]:
    """What the answer's other claims cite from outside the library, which no search would find."""
    if dossier.answer.state.risk == Risk.HIGH:
        return []
    cited = (citation for entry in dossier.entries for citation in entry.evidence)
    outside = {x.source_id for x in cited if x.source_id and x.range and not x.document_id}
    return [_open_source(each) for each in Source.objects.filter(pk__in=outside).order_by("label")]


def _open_version(version: Version, start: int, end: int) -> OpenText:
    (excerpt,) = load_excerpts([(version.id, (start, end))], before=REACH, after=REACH)
    blocks = [
        (kind, [Option(str(x.id), x.text, x.start < end and x.end > start) for x in lines])
        for (_, kind), lines in groupby(excerpt.lines, key=lambda line: (line.block, line.kind))
    ]
    following = version.spans.filter(start__gt=end + REACH).order_by("start")
    return OpenText(
        title=version.document.name,
        blocks=blocks,
        version=version,
        earlier=start - REACH if start > REACH else None,
        later=following.values_list("start", flat=True).first(),
    )


def _open_source(source: Source) -> OpenText:
    options = [
        Option(f"{source.id}:{start}:{end}", source.text[start:end])
        for start, end in sentence_ranges(source.text)
    ]
    return OpenText(source.title or source.url or "Unnamed source", [("paragraph", options)])


def _runs(spans: list[Span]) -> list[list[Span]]:
    runs: list[list[Span]] = []
    for span in spans:
        last = runs[-1][-1] if runs else None
        if last and (last.version_id, last.end + len(last.gap)) == (span.version_id, span.start):
            runs[-1].append(span)
        else:
            runs.append([span])
    return runs


def _cite_run(run: list[Span]) -> CitationIn:
    first, last = run[0], run[-1]
    if first == last:
        return CitationIn(span=str(first.id))
    return CitationIn(
        document=first.version.document.key,
        version=first.version.number,
        quote="".join(span.text + span.gap for span in run[:-1]) + last.text,
        start=first.start,
        end=last.end,
    )


def _cite_source(source: Source, start: int, end: int) -> CitationIn:
    if not 0 <= start < end <= len(source.text):
        raise NotFound("passage")
    return CitationIn(source=source.label, quote=source.text[start:end], start=start, end=end)

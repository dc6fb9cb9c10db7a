"""Writing the index. Its unit is a passage of a few spans, with the words that introduce it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from django.db import connection

from spans.extraction import Extracted
from spans.governing import Role
from spans.models import Document, SearchEntry, Span, TermCount, Version
from spans.terms import terms
from spans.timeline import load_timelines

USUAL_PASSAGE, LONGEST_PASSAGE = 700, 1400  # Characters.
LEADING_ROLES = (Role.lead_in, Role.header_row)


def search_entries(
    version: Version, extracted: Extracted, spans: Sequence[Span]
) -> list[SearchEntry]:
    text, title, entries = extracted.text, extracted.title, []
    for passage in _passages(spans):
        first, end = passage[0], passage[-1].end
        leads = [text[a:b] for role, a, b in first.governing if role in LEADING_ROLES]
        words = terms("\n".join([title, first.section, *leads, text[first.start : end]]))
        entries.append(
            SearchEntry(
                document_id=version.document_id,
                version_id=version.id,
                start=first.start,
                end=end,
                terms=f" {' '.join(words)} ",
            )
        )
    return entries


def add_entries(document: Document, entries: list[SearchEntry]) -> None:
    """Like the two below, call it with the document locked."""
    tenures = load_timelines([document.pk])[document.pk].tenures
    for entry in entries:
        entry.since, entry.until = tenures.get(entry.version_id, (None, None))
    SearchEntry.objects.bulk_create(entries, batch_size=2000)
    count_terms(document.readership_id, (entry.terms for entry in entries), sign=1)


def follow_timeline(document: Document) -> None:
    """After anything that changes which version is in force when."""
    tenures = load_timelines([document.pk])[document.pk].tenures
    entries = SearchEntry.objects.filter(document=document)
    for version_id, *copied in entries.values_list("version", "since", "until").distinct():
        since, until = tenures.get(version_id, (None, None))
        if copied != [since, until]:
            entries.filter(version=version_id).update(since=since, until=until)


def follow_readership(document: Document, *, before: str) -> None:
    passages = list(SearchEntry.objects.filter(document=document).values_list("terms", flat=True))
    for readership, sign in sorted([(before, -1), (document.readership_id, 1)]):
        count_terms(readership, passages, sign=sign)


def count_terms(readership: str, passages: Iterable[str], *, sign: int) -> None:
    """Adds some entries' terms to a readership's counts or, with -1, takes them away."""
    counts = Counter(term for each in passages for term in {TermCount.ANY, *each.split()})
    # In one order, so that two writers queue instead of deadlocking.
    rows = [(term, readership, sign * count) for term, count in sorted(counts.items())]
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO spans_termcount (term, readership_id, passages) VALUES (%s, %s, %s)"
            " ON CONFLICT (term, readership_id)"
            " DO UPDATE SET passages = spans_termcount.passages + excluded.passages",
            rows,
        )


def _passages(spans: Sequence[Span]) -> Iterator[list[Span]]:
    passage: list[Span] = []
    for span in spans:
        if passage:
            room = LONGEST_PASSAGE if span.block == passage[-1].block else USUAL_PASSAGE
            if span.section != passage[-1].section or span.start - passage[0].start > room:
                yield passage
                passage = []
        passage.append(span)
    if passage:
        yield passage

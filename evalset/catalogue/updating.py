"""Bringing the catalogue up to date. Review knows nothing of it, so it follows the ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Model, Q, QuerySet
from django.utils import timezone

from evalset.among import among
from evalset.catalogue.models import Bookmark, Footing, Label, Listing
from evalset.evidence import Present, altered_versions
from evalset.loading import load_cases
from evalset.models import Amendment, Mark
from evalset.standing import ids_of, load_marks, standing_cases
from evalset.wording import fold_case, likeness
from reviewer.answers.models import Answer, Citation, Purge
from reviewer.ledger.models import Event, Head
from reviewer.ledger.registry import Covers, actions
from reviewer.ledger.rows import plain_rows
from reviewer.review.events import PASSAGE_MATCHED
from reviewer.review.models import Checkpoint, Decision, RiskRaise, Undo, Verdict
from spans import bulk
from spans.models import Comparison, Document
from spans.timeline import load_timelines

BATCH = 2000

# The facts that a case depends on, each with the way to its answer.
_WAY_TO_ANSWER: dict[type[Model], str] = {
    Decision: "answer",
    Undo: "decision__answer",
    RiskRaise: "answer",
    Checkpoint: "answer",
    Purge: "answer",
    Amendment: "decision__answer",
    Mark: "decision__answer",
}


def catch_up() -> None:
    """Every read of the catalogue begins with this. It writes only if there is news."""
    bookmark = Bookmark.objects.first() or Bookmark()
    has_news = bookmark.library != library_changes() or _news(bookmark).exists()
    if not has_news and bookmark.event is not None:
        return
    with transaction.atomic():
        Bookmark.objects.bulk_create([Bookmark(pk=1)], ignore_conflicts=True)
        bookmark = Bookmark.objects.select_for_update().get()
        # Read first: whatever happens from here on is then news to the next reader.
        head, library = Head.objects.get().number, library_changes()
        _follow_library({key for key, _ in library.items() ^ bookmark.library.items()})
        answer_ids = iter(sorted(_answers_to_read(bookmark)))
        while batch := list(islice(answer_ids, BATCH)):
            recatalogue(batch)
        bookmark.event, bookmark.library = head, library
        bookmark.save()


def recatalogue(answer_ids: Collection[UUID]) -> None:
    old = Listing.objects.filter(among("answer", answer_ids))
    for model in (Label, Footing):
        model.objects.filter(listing__in=old).delete()
    old.delete()
    ids = ids_of(standing_cases().filter(among("answer", answer_ids)), BATCH)
    while batch := list(islice(ids, BATCH)):
        bulk.insert(_rows(batch))


def library_changes() -> dict[str, str]:
    """For each document whose evidence might be stale, a note that changes whenever that might."""
    by_document = altered_versions().values_list("document__key")
    is_ahead = Q(effective_from__gt=timezone.now())
    counts = Count("pk"), Count("voiding"), Count("document__withdrawn_at")
    rows = by_document.annotate(*counts, ahead=Count("pk", filter=is_ahead))
    compared = dict(Comparison.objects.values_list("new__document__key").annotate(Count("pk")))
    return {key: str([*its_counts, compared.get(key, 0)]) for key, *its_counts in rows}


@cache
def _watched() -> list[tuple[str, Covers, str]]:
    """The actions that write those facts."""
    ways = [(x.name, each) for x in actions.values() for each in x.covers]
    watched = [(x, each, way) for x, each in ways if (way := _WAY_TO_ANSWER.get(each.model))]
    return [*watched, (PASSAGE_MATCHED.name, Covers(Citation), "answer")]


def _news(bookmark: Bookmark) -> QuerySet[Event]:
    names = {name for name, _, _ in _watched()}
    return Event.objects.filter(action__in=names, number__gt=bookmark.event or 0)


def _answers_to_read(bookmark: Bookmark) -> set[UUID]:
    """Only those that may have a case: most decisions are acceptances."""
    candidates = [
        Decision.objects.filter(verdict=Verdict.REJECT),
        Decision.objects.filter(pk__in=Mark.objects.values("decision")),
    ]
    if bookmark.event is not None:
        first, *rest = (
            covers.model._default_manager.filter(
                **{f"{covers.column}__in": _news(bookmark).filter(action=name).values("subject")}
            ).values(way)
            for name, covers, way in _watched()
        )
        candidates = [each.filter(answer__in=first.union(*rest)) for each in candidates]
    return {pk for each in candidates for pk in each.values_list("answer", flat=True)}


def _rows(ids: list[str]) -> Iterator[Model]:
    cases, marks = load_cases(ids), load_marks(ids)
    answers = Answer.objects.filter(among("id", {case.answer_id for case in cases}))
    origins = {pk: rest for pk, *rest in plain_rows(answers, ["id", "assistant_id", "answered_at"])}
    for case_id, case in zip(ids, cases, strict=True):
        assistant_id, answered_at = origins[str(case.answer_id)]
        texts = (case.question, case.claim, case.correction, case.note, case.external_id)
        yield Listing(
            id=case.id,
            answer_id=case.answer_id,
            claim_id=case.claim_id,
            assistant_id=assistant_id,
            answered_at=answered_at,
            since=marks[case_id].added_at or case.decided_at,
            likeness=likeness(case.question, case.claim),
            positive=case.positive,
            left_out=marks[case_id].left_out,
            reason=str(case.reason or ""),
            kind=case.kind,
            model=case.model or "",
            prompt_version=case.prompt_version or "",
            words=fold_case("\n".join(filter(None, texts))),
        )
        yield from (Label(listing_id=case.id, tag=tag) for tag in case.tags)
        for each in case.evidence:
            if each.document and each.version:
                yield Footing(
                    listing_id=case.id,
                    document=each.document,
                    version=each.version,
                    start=each.start,
                    end=each.end,
                    is_stale=not each.freshness.is_good,
                )


def _follow_library(keys: Collection[str]) -> None:
    """Each passage is followed once, however many cases stand on it."""
    for document_id, key in Document.objects.filter(key__in=keys).values_list("pk", "key"):
        footings = Footing.objects.filter(document=key)
        by_place = defaultdict(list)
        for pk, *place in footings.values_list("pk", "version", "start", "end", "is_stale"):
            by_place[tuple(place)].append(pk)
        if not by_place:
            continue
        timelines = load_timelines([document_id])
        versions = {version.number: version for version in timelines[document_id].versions}
        present = Present(timelines, {versions[number] for number, *_ in by_place})
        turned = [
            Footing(pk=pk, is_stale=not was_stale)
            for (number, start, end, was_stale), pks in by_place.items()
            if present.freshness(versions[number], start, end).is_good == was_stale
            for pk in pks
        ]
        bulk.update(turned, ["is_stale"])

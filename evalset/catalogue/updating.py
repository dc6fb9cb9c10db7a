"""Bringing the catalogue up to date. Review knows nothing of it, so it follows the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from evalset.catalogue.footings import follow_library, library_changes
from evalset.catalogue.models import Bookmark
from evalset.catalogue.rows import recatalogue
from evalset.models import Mark
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.trails import answers_named_by
from reviewer.ledger.following import alone, events_between, last_event
from reviewer.review.models import Decision, Verdict
from spans import bulk

BATCH = 250  # Answers to a transaction.


def catch_up() -> None:
    """A periodic job, and how every read of the catalogue begins. It writes only if there is news.

    Any number may run at once, since each batch is read afresh under the bookmark's lock.
    """
    seen, head = Bookmark.objects.first() or Bookmark(), last_event()
    if seen.has_reached(head) and seen.library == library_changes():
        return
    answer_ids = _answers_to_read(seen.event, head)
    for at in range(0, len(answer_ids), BATCH):
        if at:
            bulk.give_way()
        with _turn() as bookmark:
            if bookmark.has_reached(head):  # Another has finished meanwhile.
                return
            recatalogue(answer_ids[at : at + BATCH])
    with _turn() as bookmark:
        bookmark.event = max(head, bookmark.event or 0)


@contextmanager
def _turn() -> Iterator[Bookmark]:
    """Old footings follow the library first, so that they agree with those the block writes."""
    with alone(Bookmark) as bookmark:
        # Keeps out a purge on request. Nobody who holds this lock waits for the bookmark's.
        freeze_readerships()
        library = library_changes()
        follow_library({key for key, _ in library.items() ^ bookmark.library.items()})
        bookmark.library = library
        yield bookmark
        bookmark.save()


def _answers_to_read(after: int | None, last: int) -> list[UUID]:
    """Only those that may have a case: most decisions are acceptances."""
    candidates = [
        Decision.objects.filter(verdict=Verdict.REJECT),
        Decision.objects.filter(pk__in=Mark.objects.values("decision")),
    ]
    if after is not None:
        changed = answers_named_by(events_between(after, last))
        candidates = [each.filter(answer__in=changed) for each in candidates]
    return sorted({pk for each in candidates for pk in each.values_list("answer", flat=True)})

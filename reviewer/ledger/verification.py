"""Recomputes the chain, and checks facts, files and state against it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Subquery

from reviewer.ledger import registry, triggers
from reviewer.ledger.hashing import Digest, hash_event, layout_of
from reviewer.ledger.models import GENESIS, Event, Head, Tombstone
from reviewer.ledger.moments import one_moment
from reviewer.ledger.registry import Action
from reviewer.ledger.rows import Unreadable, plain_rows
from spans.facts import Fact

BATCH = 5000


_SEAL = Subquery(Tombstone.objects.filter(pk=OuterRef("pk")).values("seal"))

Fault = tuple[int, str]  # With the number of its event.


class Altered(Exception):
    """Names the first record that differs from what the application wrote."""


class Link(NamedTuple):
    """An event, as plain values."""

    number: int
    at: datetime
    actor: str
    action: str
    subject: str
    salt: str
    facts_hash: str
    hash: str


def verify(
    *, earlier_head: str | None = None, progress: Callable[[int], object] = lambda events: None
) -> Head:
    with one_moment():
        head = Head.objects.filter(pk=1).first() or Head()
        try:
            with closing(_faults(head, earlier_head, progress)) as faults:
                fault = next(faults, None)
        except Unreadable as error:
            fault = str(error)
    if fault:
        raise Altered(fault)
    return head


def _faults(
    head: Head, earlier_head: str | None, progress: Callable[[int], object]
) -> Generator[str, None, None]:
    last: Head | Link = Head()
    covered: Counter[type[Fact]] = Counter()
    for before, links in links_in_batches():
        for _, fault in sorted(
            [*broken_links(before, links), *_altered_facts(links, covered)], key=itemgetter(0)
        ):
            yield fault
        last = links[-1]
        progress(len(links))

    if (head.number, head.hash) != (last.number, last.hash):
        yield f"The chain ends at event {last.number}, but its head is not that event."
    if earlier_head not in (None, GENESIS) and not Event.objects.filter(hash=earlier_head).exists():
        yield f"The head {earlier_head} is not in the chain: it was rewritten or shortened."
    for model in triggers.fact_models():
        if model._default_manager.count() != covered[model]:
            yield f"{model.__name__} {_first_uncovered(model)} is not covered by any event."
    for check in registry.state_checks:
        yield from check()
    for name in triggers.missing():
        yield f"The trigger {name} is missing. Run `claimdesk migrate` to put it back."


def links_in_batches() -> Iterator[tuple[Head, list[Link]]]:
    """Each with the end of the chain before it."""
    before, events = Head(), Event.objects.order_by("pk")
    while links := list(map(Link._make, plain_rows(events[:BATCH], Link._fields))):
        yield before, links
        before = Head(number=links[-1].number, hash=links[-1].hash)
        events = Event.objects.filter(pk__gt=before.number).order_by("pk")


def broken_links(before: Head, links: list[Link]) -> Iterator[Fault]:
    previous = before.hash
    for expected, link in enumerate(links, before.number + 1):
        number, at, actor, action, subject, _, facts_hash, its_hash = link
        if number < expected:
            yield number, f"Event {number} was inserted."
        elif number > expected:
            yield expected, f"Event {expected} is missing."
        elif its_hash != hash_event(previous, number, at, actor, action, subject, facts_hash):
            yield number, f"Event {number} was altered."
        previous = its_hash


def _altered_facts(links: list[Link], covered: Counter[type[Fact]]) -> Iterator[Fault]:
    by_action = defaultdict(list)
    for link in links:
        by_action[link.action].append(link)
    for name, its_links in by_action.items():
        action = registry.actions.get(name) or Action(name, covers=())
        hashes = _hashes_of_facts(action, its_links, covered)
        for link, found in zip(its_links, hashes, strict=True):
            if found != link.facts_hash:
                what = f"What event {link.number} wrote"
                yield link.number, f"{what} was altered: {name} {link.subject}."


def _hashes_of_facts(action: Action, links: list[Link], covered: Counter[type[Fact]]) -> list[str]:
    """Rows stream past into their events' digests, so that none is kept."""
    digests = [Digest(link.salt) for link in links]
    by_subject = {link.subject: digest for link, digest in zip(links, digests, strict=True)}
    events = Event.objects.filter(action=action.name, pk__range=(links[0].number, links[-1].number))
    for covers in sorted(action.covers, key=lambda covers: layout_of(covers.model).label):
        layout, count = layout_of(covers.model), 0
        subject_at = layout.columns.index(covers.column)
        rows = covers.model._default_manager.filter(
            covers.only, **{f"{covers.column}__in": events.values("subject")}
        )
        in_order = rows.order_by(covers.column, "pk")
        seal = _SEAL if layout.has_text and Tombstone.objects.exists() else None
        for row in plain_rows(in_order, layout.columns, bulky=covers.bulky, also=seal):
            by_subject[row[subject_at]].add(layout, row, row[-1] if seal else None)
            count += 1
        covered[covers.model] += count
    return [digest.hexdigest() for digest in digests]


def _first_uncovered(model: type[Fact]) -> UUID | None:
    rows = model._default_manager.order_by("pk")
    for action in registry.actions.values():
        subjects = Event.objects.filter(action=action.name).values("subject")
        for covers in action.covers:
            if covers.model is model:
                rows = rows.exclude(covers.only, **{f"{covers.column}__in": subjects})
    return rows.values_list("pk", flat=True).first()

"""Freezing cases under a name.

The slow part, reading them, goes to a file and holds no lock. Only then does the writing start.
"""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count, islice
from tempfile import TemporaryFile
from typing import IO
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from evalset.cases import Case, CaseFilter, exportable_cases, rejections
from evalset.exporters import jsonl
from evalset.snapshots.audit import SNAPSHOT_FROZEN
from evalset.snapshots.models import FrozenCase, Snapshot
from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.audiences import freeze_readerships
from reviewer.ledger import chain
from reviewer.ledger.audit import TEXT_PURGED
from reviewer.ledger.models import Event, Head
from reviewer.ledger.moments import one_moment
from reviewer.refusals import Conflict, Invalid
from spans import bulk
from spans.facts import Fact, new_id

BATCH = 500

_NAME = re.compile(r"[^\W_][\w .-]{0,99}")  # It goes into addresses and the names of files.
# Like a document's key, a name means one thing to everyone, or a pipeline could be misdirected.
_TAKEN = (
    "That name is taken: all groups share one set of names, and a snapshot never changes."
    " Choose another."
)


def freeze(*, actor: Actor, name: str, wanted: CaseFilter) -> Snapshot:
    """Freezes what an export of `wanted` would hold now, so stale cases are left out."""
    require(actor, Permission.SEE_RESULTS)
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise Invalid(
            "A snapshot's name starts with a letter or digit, and has at most 100 letters,"
            " digits, spaces, dots, hyphens and underscores."
        )
    if Snapshot.objects.filter(name=name).exists():
        raise Conflict(_TAKEN)

    found = rejections(actor, wanted)  # It may write, to bring a filter's index up to date.
    person = actor if isinstance(actor, Person) else None
    snapshot = Snapshot(name=name, person=person, at=timezone.now())
    with TemporaryFile(dir=settings.DATA) as spool:
        with one_moment():
            read_at = Head.objects.get(pk=1).number
            snapshot.size, snapshot.hash = _fill(spool, exportable_cases(found))
        if not snapshot.size:
            raise Invalid("There is nothing to freeze: no case matches, or all that do are stale.")
        with transaction.atomic():
            freeze_readerships()  # So that a purge on request comes wholly before or after.
            try:
                snapshot.save(force_insert=True)
            except IntegrityError:
                raise Conflict(_TAKEN) from None
            chain.record_stream(actor, SNAPSHOT_FROZEN, snapshot.id, _store(snapshot, spool))
            if Event.objects.filter(action=TEXT_PURGED.name, number__gt=read_at).exists():
                raise Conflict("Something was purged while the cases were being read. Try again.")
    return snapshot


def _fill(spool: IO[bytes], cases: Iterable[Case]) -> tuple[int, str]:
    """Returns their number, and the hash of their JSONL export."""
    size, digest = 0, sha256()
    for case in cases:
        line = jsonl.line_of(case)
        spool.write((case.id.hex + case.answer_id.hex).encode() + line)
        digest.update(line)
        size += 1
    spool.seek(0)
    return size, digest.hexdigest()


def _store(snapshot: Snapshot, spool: IO[bytes]) -> Iterator[Fact]:
    """Yields what it has written in the ledger's order, whatever the clock does meanwhile."""
    ids = count(new_id().int)
    rows = (
        FrozenCase(
            id=UUID(int=next(ids)),
            snapshot_id=snapshot.id,
            case_id=UUID(line[:32]),
            answer_id=UUID(line[32:64]),
            content=line[64:-1],
        )
        for line in map(bytes.decode, spool)
    )
    while batch := list(islice(rows, BATCH)):
        bulk.insert(batch)
        if connection.vendor == "postgresql":  # Or the commit would, with the ledger locked.
            connection.check_constraints()
        yield from batch
    yield snapshot

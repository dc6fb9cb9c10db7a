"""Running `verify` as a job, one at a time."""

import re
import time
from datetime import datetime

from django.core.cache import cache
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet, Value
from django.utils import timezone
from pydantic import BaseModel

from reviewer.accounts.actors import Permission, readable_documents, require
from reviewer.accounts.models import Person
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger.models import Verification
from reviewer.ledger.verification import Altered, verify
from reviewer.refusals import Conflict, Invalid, NotFound
from reviewer.review.auditing.search import HASH, current_head
from reviewer.review.auditing.wording import actor_names
from spans.models import Document

Result = Verification.Result

PROGRESS_SECONDS = 0.5
HIDDEN_FAULT = (
    "The fault concerns a document that your groups may not read. "
    "Whoever runs the server can name it with `claimdesk verify`."
)


class VerificationOut(BaseModel):
    id: int
    result: Result
    started_by: str
    started_at: datetime
    finished_at: datetime | None
    earlier_head: str | None
    events: int
    checked: int | None
    head: str | None
    fault: str | None


def start_verification(*, actor: Person, earlier_head: str | None) -> VerificationOut:
    require(actor, Permission.AUDIT)
    earlier_head = (earlier_head or "").strip().lower()
    if earlier_head and not re.fullmatch(HASH, earlier_head):
        raise Invalid("An earlier head is 64 digits and letters from a to f.")
    try:
        with transaction.atomic():
            _abandoned().update(result=Result.STOPPED)
            run = Verification.objects.create(
                actor=actor.ledger_name,
                earlier_head=earlier_head,
                started_at=timezone.now(),
                events=current_head().number,
            )
            run.job_id = outbox.enqueue(run_verification, verification_id=run.pk).pk
            run.save(update_fields=["job_id"])
    except IntegrityError:
        raise Conflict("A verification is already running. Wait for its result.") from None
    return _present(actor, run)


def run_verification(*, verification_id: int) -> None:
    """A job."""
    row = Verification.objects.filter(pk=verification_id, result=Result.RUNNING)
    if (run := row.first()) is None:
        return
    outcome: dict[str, object] = {"result": Result.STOPPED}
    try:
        head = verify(earlier_head=run.earlier_head or None, progress=_Progress(run).advance)
        outcome = {"result": Result.INTACT, "events": head.number, "head": head.hash}
    except Altered as fault:
        outcome = {"result": Result.ALTERED, "fault": str(fault)}
    finally:
        row.update(**outcome, finished_at=timezone.now())


def latest_verification(viewer: Person) -> VerificationOut | None:
    require(viewer, Permission.AUDIT)
    run = Verification.objects.order_by("pk").last()
    return _present(viewer, run) if run else None


def access_verification(viewer: Person, verification_id: int) -> VerificationOut:
    require(viewer, Permission.AUDIT)
    if run := Verification.objects.filter(pk=verification_id).first():
        return _present(viewer, run)
    raise NotFound("verification")


class _Progress:
    """Kept in the cache, because `verify` reads in a transaction that cannot write."""

    def __init__(self, run: Verification) -> None:
        self._run, self._checked, self._told_at = run, 0, 0.0
        self._key = f"verification:{run.pk}"

    def advance(self, events: int) -> None:
        self._checked += events
        if self._checked >= self._run.events or time.monotonic() > self._told_at + PROGRESS_SECONDS:
            cache.set(self._key, self._checked, timeout=24 * 3600)
            self._told_at = time.monotonic()

    def read(self) -> int:
        return min(int(cache.get(self._key, 0)), self._run.events)


def _abandoned() -> QuerySet[Verification]:
    """Its worker died so often that the outbox gave up."""
    alive = Job.objects.filter(due_at__isnull=False).values("pk")
    return Verification.objects.filter(result=Result.RUNNING).exclude(job_id__in=alive)


def _present(viewer: Person, run: Verification) -> VerificationOut:
    if run.result == Result.RUNNING and _abandoned().filter(pk=run.pk).exists():
        run.result = Result.STOPPED
    return VerificationOut(
        id=run.pk,
        result=Result(run.result),
        started_by=actor_names(viewer, [run.actor])[run.actor],
        started_at=run.started_at,
        finished_at=run.finished_at,
        earlier_head=run.earlier_head or None,
        events=run.events,
        checked=_Progress(run).read() if run.result == Result.RUNNING else None,
        head=run.head or None,
        fault=_safe_to_show(viewer, run.fault) if run.fault else None,
    )


def _safe_to_show(viewer: Person, fault: str) -> str:
    """Any app may word a fault, so the whole of it is searched for hidden keys."""
    hidden = Document.objects.exclude(pk__in=readable_documents(viewer))
    keys = hidden.alias(fault=Value(fault)).filter(fault__contains=F("key")).values_list("key")
    named = any(re.search(rf"(?<![\w/-]){re.escape(key)}(?![\w/-])", fault) for (key,) in keys)
    return HIDDEN_FAULT if named else fault

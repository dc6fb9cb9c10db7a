"""What was releasable on a given day, who approved it, and on which text."""

from datetime import date, datetime, time, timedelta
from typing import Annotated
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import visible_answers
from reviewer.answers.dossier import Dossier, load_dossiers
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.models import Answer
from reviewer.answers.release import release_of
from reviewer.paging import paginate
from reviewer.refusals import Invalid
from reviewer.review.auditing.approvals import Approval, Records, approval_during
from reviewer.review.auditing.stretches import stretches_of
from reviewer.review.models import Checkpoint
from reviewer.schemas import Input, Name


class DayFilter(Input):
    day: Annotated[date, Field(ge=date(1900, 1, 1))] | None = None
    assistant: Name | None = None
    cursor: Name | None = None


class ReleasableOut(BaseModel):
    id: UUID
    external_id: str | None
    assistant: str
    issued_by: str | None = Field(description="Who wrote it, if it is a corrected answer.")
    question: str
    text: str
    periods: list[Approval]


class DayOut(BaseModel):
    day: date
    time_zone: str
    start: datetime
    end: datetime
    results: list[ReleasableOut]
    withheld: int = Field(description="Left off this page, as you may yet decide their claims.")
    next_cursor: str | None


def releasable_on(viewer: Person, wanted: DayFilter) -> DayOut:
    require(viewer, Permission.AUDIT)
    day = wanted.day or timezone.localdate()
    if day > timezone.localdate():
        raise Invalid("That day has not come yet.")
    start, end = _midnight(day), _midnight(day + timedelta(days=1))
    answers = visible_answers(viewer, few=True)
    if wanted.assistant:
        answers = answers.filter(assistant__name=wanted.assistant)
    page, entitlements = paginate(_candidates(answers, start, end), wanted.cursor), Entitlements()
    dossiers = load_dossiers(page.rows)
    entitlements.preload(page.rows)
    records, results, withheld = Records.load(dossiers), [], 0

    for dossier in dossiers:
        checkpoints = records.checkpoints[dossier.answer.id]
        stretches = stretches_of(dossier, checkpoints, release_of(dossier, entitlements))
        that_day = [each for each in stretches if each.overlaps(start, end)]
        if that_day and records.would_unblind(viewer, dossier, that_day[-1], end):
            withheld += 1
        elif that_day:
            periods = [approval_during(dossier, records, each, end) for each in that_day]
            results.append(_present(dossier, periods))
    return DayOut(
        day=day,
        time_zone=timezone.get_current_timezone_name(),
        start=start,
        end=end,
        results=results,
        withheld=withheld,
        next_cursor=page.next_cursor,
    )


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def _candidates(answers: QuerySet[Answer], start: datetime, end: datetime) -> QuerySet[Answer]:
    """Those with a releasable checkpoint before the day's end that outlasted its start."""
    ended = Checkpoint.objects.filter(
        Q(held_since__lte=start) | Q(at__lte=start),
        answer=OuterRef("answer"),
        number=OuterRef("number") + 1,
    )
    released = Checkpoint.objects.filter(
        ~Exists(ended), answer=OuterRef("pk"), at__lt=end, holds=[]
    )
    return answers.select_related("issued_by").filter(Exists(released))


def _present(dossier: Dossier, periods: list[Approval]) -> ReleasableOut:
    answer = dossier.answer
    return ReleasableOut(
        id=answer.id,
        external_id=answer.external_id,
        assistant=answer.assistant.name,
        issued_by=answer.issued_by.username if answer.issued_by else None,
        question=answer.question,
        text=dossier.text,
        periods=periods,
    )

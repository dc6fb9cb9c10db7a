"""What was releasable on a day, as a spreadsheet: a row for each passage under each claim."""

from collections.abc import Iterator
from datetime import datetime

from django.http import StreamingHttpResponse
from django.utils import timezone

from reviewer.accounts.models import Person
from reviewer.review.auditing.approvals import Act, ApprovedClaim
from reviewer.review.auditing.releasable import DayFilter, DayOut, ReleasableOut, releasable_on
from reviewer.spreadsheets import csv_download

Row = tuple[object, ...]

_PASSAGE = ("Source", "Document", "Version", "SHA-256 of the original", "Start", "End", "Quote")
_HEADER = (
    *("Answer", "External id", "Assistant", "Issued by", "Question"),
    *("Releasable from", "Until", "Signed off by"),
    *("Claim number", "Claim", "State", "Approved by"),
    *_PASSAGE,
)


def day_sheet(viewer: Person, wanted: DayFilter) -> StreamingHttpResponse:
    first = releasable_on(viewer, wanted)  # Now, so that a refusal is not sent as a file.
    return csv_download(f"releasable-{first.day}.csv", _HEADER, _rows(viewer, wanted, first))


def _rows(viewer: Person, wanted: DayFilter, page: DayOut) -> Iterator[Row]:
    withheld = 0
    while True:
        withheld += page.withheld
        for answer in page.results:
            yield from _of_answer(answer)
        if not page.next_cursor:
            break
        onward = {"day": page.day, "cursor": page.next_cursor}
        page = releasable_on(viewer, wanted.model_copy(update=onward))
    if withheld:
        yield (f"Incomplete: {withheld} left out, because you may yet decide their claims.",)


def _of_answer(answer: ReleasableOut) -> Iterator[Row]:
    about = answer.id, answer.external_id, answer.assistant, answer.issued_by, answer.question
    for period in answer.periods:
        when = _time(period.since), _time(period.until), period.sign_off and _act(period.sign_off)
        for claim in period.claims:
            yield from ((*about, *when, *row) for row in _of_claim(claim))


def _of_claim(claim: ApprovedClaim) -> list[Row]:
    own = claim.number, claim.text, claim.state.label, "; ".join(map(_act, claim.approvals))
    passages: list[Row] = [
        (x.title, x.document, x.version, x.sha256, x.start, x.end, x.quote) for x in claim.evidence
    ]
    return [(*own, *passage) for passage in passages or [(None,) * len(_PASSAGE)]]


def _act(act: Act) -> str:
    return f"{act.by} ({_time(act.at)})"


def _time(at: datetime | None) -> str:
    return timezone.localtime(at).isoformat(" ", "seconds") if at else ""

"""The claims, or answers, behind a figure."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from django.db.models import Choices
from django.http import StreamingHttpResponse
from django.urls import reverse
from django.utils.formats import date_format

from reviewer.accounts.models import Assistant, Mode, Person
from reviewer.answers.access import visible_answers
from reviewer.answers.models import Claim, Violation
from reviewer.answers.status import State
from reviewer.ledger.rows import Row, plain_rows
from reviewer.paging import paginate
from reviewer.review.models import Lane, Reason
from reviewer.spreadsheets import csv_download
from reviewer.telemetry.counting import Lens, Selection
from reviewer.telemetry.models import Measure, Observation, Total
from reviewer.telemetry.topics.reviewers import pair_name
from reviewer.telemetry.topics.sources import document_names, passage_name, spans_of
from reviewer.telemetry.words import Cited, Gate, Pairing, Reply, Wait
from spans.among import among
from spans.freshness import Freshness

BATCH = 5000  # Lines of a download.
_COLUMNS = ["answer_id", "claim_id", "at", "measure", "outcome", "label", "reason", "id"]
_LABELS: dict[str, type[Choices]] = {
    Measure.ANSWER: Reply,
    Measure.CLAIM: Cited,
    Measure.VIOLATION: Violation,
    Measure.WAIT: Wait,
    Measure.QUEUE: Lane,
}
_OUTCOMES = dict([*State.choices, *Gate.choices, *Pairing.choices, *Freshness.choices])
_OF_DECLINES = {"accepted": "Rightly declined", "rejected": "Could have been answered"}
_MODES: dict[str, str] = {Mode.ENFORCE: "While enforcing", Mode.OBSERVE: "While observing"}
_BY_REVIEWER = (Measure.VOTE, Measure.QUICK, Measure.DOUBTED, Measure.OVERRULED)


@dataclass(frozen=True)
class Member:
    answer_id: UUID
    claim_id: UUID | None
    question: str
    claim: str
    assistant: str
    at: datetime
    counted_as: str

    @property
    def path(self) -> str:
        path = reverse("review:answer", args=[self.answer_id])
        return f"{path}#claim-{self.claim_id}" if self.claim_id else path


def page_of(lens: Lens, wanted: Selection) -> tuple[list[Member], str | None]:
    """Newest first, and the next page's cursor."""
    page = paginate(lens.members(wanted).only("pk"), wanted.cursor)  # From an index alone.
    found = Observation.objects.filter(pk__in=[each.pk for each in page.rows]).order_by("-pk")
    members = [
        Member(UUID(answer_id), claim_id and UUID(claim_id), *rest)
        for answer_id, claim_id, *rest in _rows(lens.person, list(plain_rows(found, _COLUMNS)))
    ]
    return members, page.next_cursor


def download(lens: Lens, wanted: Selection) -> StreamingHttpResponse:
    """A batch at a time, so it begins at once and no cursor stays open."""

    def rows() -> Iterator[Row]:
        remaining = found = lens.members(wanted).order_by("-pk")
        while batch := list(plain_rows(remaining[:BATCH], _COLUMNS)):
            yield from _rows(lens.person, batch)
            remaining = found.filter(pk__lt=batch[-1][-1])

    return csv_download("claims.csv", list(Member.__annotations__), rows())


def describe(person: Person, wanted: Selection) -> list[str]:
    """In plain words, what narrows the list besides its scope."""
    words = _words(wanted.measure, wanted.outcome, wanted.label, wanted.reason)
    if wanted.kind:
        words.append(_MODES.get(wanted.kind, wanted.kind.capitalize()))
    if wanted.measure == Measure.PASSAGE and wanted.label:
        words += map(passage_name, spans_of(person, [wanted.label]).values())
    if wanted.document:
        words += document_names(person, [wanted.document]).values()
    if wanted.measure in _BY_REVIEWER:
        words += _reviewer(person, "By", wanted.label) + _reviewer(
            person, "Not by", wanted.other_than
        )
    if day := wanted.week or wanted.day:
        words.append(f"{'Week of' if wanted.week else 'On'} {date_format(day)}")
    if wanted.without:
        words.append(f"No {wanted.without.replace('_', ' ')} given")
    if days := wanted.older_than_days:
        words.append(f"For over {days} days" if days > 1 else "For over a day")
    return words


def _reviewer(person: Person, preposition: str, label: str | None) -> list[str]:
    """Only one whose votes the person may see."""
    votes = Total.objects.filter(person=person, measure=Measure.VOTE, count__gt=0)
    if not (label and votes.filter(label=label).exists()):
        return []
    return [f"{preposition} {Person.objects.get(pk=label).username}"]


def _words(measure: str, outcome: str | None, label: str | None, reason: str | None) -> list[str]:
    outcomes = _OF_DECLINES if measure == Measure.DECLINE else _OUTCOMES
    words = [outcomes.get(outcome or ""), dict(Reason.choices).get(reason or "")]
    with suppress(KeyError, ValueError):  # A label may be a key, or made up.
        name = pair_name(label or "") if measure == Measure.PAIR else _LABELS[measure](label).label
        words.append(f"Cites {name.lower()}" if measure == Measure.CLAIM else name)
    return [str(each) for each in words if each]


@lru_cache(maxsize=1024)
def _counted_as(measure: str, outcome: str, label: str, reason: str) -> str:
    return " · ".join(_words(measure, outcome, label, reason))


def _rows(person: Person, observed: Sequence[Row]) -> Iterator[Row]:
    """The fields of each `Member`, with its ids as text."""
    # Text comes only through the access rule itself, never on the word of a copied audience.
    answers = visible_answers(person).filter(among("id", {row[0] for row in observed}))
    asked = {pk: rest for pk, *rest in plain_rows(answers, ["id", "question", "assistant_id"])}
    assistants = dict(Assistant.objects.values_list("pk", "name"))
    claims = Claim.objects.filter(among("id", {row[1] for row in observed} - {None}))
    texts = dict(plain_rows(claims, ["id", "text"]))
    for answer_id, claim_id, at, *classes, _ in observed:
        if answer_id in asked:
            (question, assistant), text = asked[answer_id], texts.get(claim_id, "")
            counted_as = _counted_as(*classes)
            yield answer_id, claim_id, question, text, assistants[assistant], at, counted_as

import re
from collections.abc import Collection
from typing import Any

from django.db.models import Count

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Person
from reviewer.answers.status import State
from reviewer.review.models import Reason
from reviewer.telemetry.counting import Lens
from reviewer.telemetry.models import Measure, Passage
from reviewer.telemetry.tables import Cell, Table, Topic
from spans.models import Span

COUNTED = (
    "Counted: first reviews of all or randomly sampled claims, under each section and document of "
    "the library that the assistant cited. Passages from outside the library are left out."
)
MOST = 25
_ABOVE_A_NUMBERED_HEADING = re.compile(r"^(\d+)\b[^›]* › (?=\1\.\d)")  # "3.2" implies "3".
_REJECTED = {"outcome": State.REJECTED.value}


def count(lens: Lens) -> Topic:
    worst = _most_rejected(lens, "document", MOST)
    documents = _table(lens, "document", worst, document_names(lens.person, worst), "Document")
    return Topic([], [[documents], [passages(lens, most=MOST)]])


def passages(lens: Lens, *, most: int) -> Table:
    worst = _most_rejected(lens, "label", most)
    names = {key: passage_name(span) for key, span in spans_of(lens.person, worst).items()}
    return _table(lens, "label", worst, names, "Passage")


def document_names(person: Person, ids: Collection[int]) -> dict[int, str]:
    return {each.pk: each.name for each in readable_documents(person).filter(pk__in=ids)}


def spans_of(person: Person, keys: Collection[str]) -> dict[str, Span]:
    readable = Passage.objects.filter(span__version__document__in=readable_documents(person))
    found = readable.filter(key__in=keys).select_related("span__version__document")
    return {passage.key: passage.span for passage in found}


def passage_name(span: Span) -> str:
    name = span.version.document.name
    within = (span.section or span.text[:80]).removeprefix(f"{name} › ")
    within = _ABOVE_A_NUMBERED_HEADING.sub("", within)
    return f"{name} › {within}" if within not in ("", name) else name


def _most_rejected(lens: Lens, column: str, most: int) -> list[Any]:
    rejections = lens.observations(Measure.PASSAGE).filter(
        **_REJECTED, **{f"{column}__isnull": False}
    )
    counted = rejections.values_list(column).annotate(n=Count("*")).order_by("-n", column)
    return [value for value, _ in counted[:most]]


def _table(lens: Lens, column: str, worst: list[Any], names: dict[Any, str], what: str) -> Table:
    cited = lens.tally(Measure.PASSAGE, column, "outcome", "reason", **{f"{column}__in": worst})
    rows: list[list[Cell]] = []
    for value in (each for each in worst if each in names):
        for usual in cited.commonest("reason", **_REJECTED, **{column: value})[:1]:
            rows += [[names[value], Reason(usual).label, cited.share(_REJECTED, **{column: value})]]
    return Table(
        f"{what.lower()}s",
        f"{what}s behind the most rejections",
        [what, "Usual reason", "Rejected"],
        rows,
        "No claim that cites the library has been rejected.",
    )

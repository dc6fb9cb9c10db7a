"""Keeping each lead's totals equal to the observations that they may see.

Whoever calls anything here that writes must hold the bookmark's lock.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import Count, F, Model, QuerySet, Value

from reviewer.accounts.models import Person
from reviewer.answers.access import named_audiences
from reviewer.telemetry.models import CLASSES, Coverage, Measure, Observation, Total
from spans import bulk

_KEY = ("person", *CLASSES)


def replace_observations(answer_ids: Sequence[UUID], new: Iterable[Observation]) -> None:
    observations = Observation.objects.filter(answer__in=answer_ids)
    covered = observations.annotate(person=F("audience__coverage__person"))
    for_each_lead = covered.filter(person__isnull=False)
    _add(for_each_lead, -1)
    observations.delete()
    bulk.insert(new)
    _add(for_each_lead, 1)


def changed_access(person: Person) -> tuple[set[int], set[int]]:
    """The audiences that the person's totals lack, and those that they should no longer hold."""
    covered = set(Coverage.objects.filter(person=person).values_list("audience", flat=True))
    visible = set(named_audiences(person))
    return visible - covered, covered - visible


def follow_access(person: Person) -> None:
    gained, lost = changed_access(person)
    observations = Observation.objects.annotate(person=Value(person.pk))
    if gained:
        _add(observations.filter(audience__in=gained), 1)
        Coverage.objects.bulk_create(Coverage(person=person, audience_id=pk) for pk in gained)
    if lost:
        _add(observations.filter(audience__in=lost), -1)
        Coverage.objects.filter(person=person, audience__in=lost).delete()


def forget(person_ids: Collection[int]) -> None:
    for model in (Coverage, Total):
        model.objects.filter(person__in=person_ids).delete()


def insert_from(
    model: type[Model], columns: str, rows: QuerySet[Any, Any], on_conflict: str
) -> int:
    """INSERT … SELECT, which the ORM lacks. Returns the number of rows that it wrote."""
    select, parameters = rows.query.sql_with_params()
    sql = (  # SQLite cannot parse it without the WHERE.
        f"INSERT INTO {model._meta.db_table} ({columns}) "
        f"SELECT * FROM ({select}) AS found WHERE true ON CONFLICT {on_conflict}"
    )
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return int(cursor.rowcount)


def _add(observations: QuerySet[Observation], sign: int) -> None:
    totalled = observations.exclude(measure=Measure.PASSAGE)
    rows = totalled.values_list(*_KEY).annotate(count=Count("*") * sign)
    key = ", ".join(
        field.attname for name in _KEY for field in Total._meta.fields if field.name == name
    )
    adding = f"({key}) DO UPDATE SET count = {Total._meta.db_table}.count + excluded.count"
    insert_from(Total, f"{key}, count", rows, adding)

from functools import cache
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from reviewer.answers.scope import Scope
from reviewer.telemetry.counting import Number, Share
from reviewer.telemetry.tables import Cell, Table

register = template.Library()


@register.filter
def members(figure: Number | Share, scope: Scope) -> str:
    number = figure.part if isinstance(figure, Share) else figure
    return f"{_list_path()}?{number.query(scope)}"


@cache
def _list_path() -> str:
    return reverse("telemetry:claims")  # A page has hundreds of these links.


@register.filter
def as_query(scope: Scope) -> str:
    """Only the scope, without what else narrows this page."""
    chosen = scope.model_dump(include=set(Scope.model_fields), exclude_none=True)
    return f"?{urlencode(chosen)}" if chosen else ""


@register.filter
def is_figure(cell: Cell) -> bool:
    return not isinstance(cell, str)


@register.filter
def headings(table: Table) -> list[tuple[str, bool]]:
    return list(zip(table.columns, map(is_figure, table.rows[0]), strict=True))


@register.filter
def first_figure(row: list[Cell]) -> Cell:
    return next(filter(is_figure, row))

"""The dates in a column."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from django.db.models import TextChoices
from django.utils import timezone

from reviewer.library.dates import AmbiguousDate, parse_moment

_YEAR_LAST = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
_SHORT_YEAR = re.compile(r"^(\d\d?[- ][a-z]{3}[- ])(\d\d)(?![\d:])", re.I)  # Excel's 14-Mar-26.
_DAY_NUMBER = re.compile(r"[3-6]\d{4}([.,]\d+)?")  # A date cell that has lost its format.
_UNIX_TIME = re.compile(r"(1\d{9})(\d{3}|\.\d+)?")
_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001


class DateOrder(TextChoices):
    DAY_FIRST = "day_first", "Day first: 31/01/2027"
    MONTH_FIRST = "month_first", "Month first: 01/31/2027"


def order_shown_by(dates: Iterable[str]) -> DateOrder | None:
    """One 31/01 settles the whole column, unless there is a 01/31 too."""
    pairs = [(int(found[1]), int(found[3])) for found in map(_YEAR_LAST.match, dates) if found]
    day_first, month_first = (any(pair[at] > 12 for pair in pairs) for at in (0, 1))
    if day_first == month_first:
        return None
    return DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST


def read_moment(text: str, order: DateOrder | None) -> datetime:
    if _DAY_NUMBER.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return timezone.make_aware(_DAY_ZERO + timedelta(seconds=seconds))
    if found := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    if found := _YEAR_LAST.match(text):
        first, _, second, year = found.groups()
        year = year if len(year) == 4 else f"20{year}"
        day, month = (first, second) if order == DateOrder.DAY_FIRST else (second, first)
        whole = f"{year}-{month:0>2}-{day:0>2}" if order else f"{first}/{second}/{year}"
        text = whole + text[found.end() :]
    try:
        return parse_moment(_SHORT_YEAR.sub(r"\g<1>20\2", text[:100]))
    except AmbiguousDate as doubt:
        remedy = " Or choose the order of dates in the preview." if found and not order else ""
        raise AmbiguousDate(f"{doubt}{remedy}") from None

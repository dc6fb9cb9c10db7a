"""Dates as people write them. One that could be read in two ways is refused, never guessed."""

import re
from datetime import datetime

from dateutil import parser
from django.utils import timezone

from reviewer.refusals import Invalid

_YEAR_FIRST = re.compile(r"\d{4}")
# A part that the text leaves out is taken from the default, so the two readings then differ.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


class AmbiguousDate(Invalid):
    pass


def parse_moment(text: str) -> datetime:
    """Without a time, the start of that day; without an offset, in the installation's zone."""
    text = text.strip().replace("_", "-")
    try:
        moment, again = (parser.parse(text, default=default) for default in _DEFAULTS)
        day_first = parser.parse(text, default=_DEFAULTS[0], dayfirst=not _YEAR_FIRST.match(text))
        whole = moment == again and str(moment.year) in text and 1900 <= moment.year < 3000
    except (ValueError, OverflowError):
        whole = False
    if not whole:
        raise Invalid(f"{text[:40]!r} is not a whole date. Write it like 2026-03-01.")
    if day_first != moment:
        raise AmbiguousDate(
            f"{text!r} could be {moment:%d %B} or {day_first:%d %B}. "
            f"Write {moment:%Y-%m-%d} or {day_first:%Y-%m-%d}."
        )
    return moment if timezone.is_aware(moment) else timezone.make_aware(moment)

"""Dates as people write them. One that could be read in two ways is refused, never guessed."""

import re
from datetime import datetime, timedelta, tzinfo
from datetime import timezone as fixed_zone

from dateutil import parser
from django.utils import timezone

from reviewer.refusals import Invalid

_YEAR_FIRST = re.compile(r"\d{4}")
_CJK = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_ZONE_NAME = re.compile(r"(?<=[+-]\d{4}) (\([^()]*\)|[A-Z]{3,4})$")  # After its offset.
# A part that the text leaves out is taken from the default, so the two readings then differ.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


class AmbiguousDate(Invalid):
    pass


def parse_moment(text: str) -> datetime:
    """Without a time, the start of that day; without an offset, in the installation's zone."""
    text = _CJK.sub(r"\1-\2-\3 ", _ZONE_NAME.sub("", text.strip())).replace("_", "-").strip()
    try:
        moment, again = (_parse(text, default) for default in _DEFAULTS)
        day_first = _parse(text, _DEFAULTS[0], day_first=not _YEAR_FIRST.match(text))
        whole = moment == again and str(moment.year) in text and 1900 <= moment.year < 3000
    except (ValueError, ArithmeticError):
        whole = False
    if not whole:
        raise Invalid(f"{text[:40]!r} is not a whole date. Write it like 2026-03-01.")
    if day_first != moment:
        raise AmbiguousDate(
            f"{text!r} could be {moment:%d %B} or {day_first:%d %B}. "
            f"Write {moment:%Y-%m-%d} or {day_first:%Y-%m-%d}."
        )
    return moment if timezone.is_aware(moment) else timezone.make_aware(moment)


def _parse(text: str, default: datetime, *, day_first: bool = False) -> datetime:
    text = re.sub("(UTC|GMT)(?=[+-])", "", text)  # The parser would read UTC+3 as -03:00.
    return parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        if abs(offset) > 14 * 3600:
            raise ValueError("No place on earth has this offset.")
        return fixed_zone(timedelta(seconds=offset))
    if name:
        raise AmbiguousDate(f"{name} is not one time zone. Give an offset, such as -05:00.")
    return None

"""What a file's name says about its document, its date and its age."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import PurePath

from django.utils.text import slugify

from reviewer.library.dates import AmbiguousDate, parse_moment
from reviewer.refusals import Invalid

_YEAR, _DAY = r"(?:19|20)\d\d", r"\d\d?(?:st|nd|rd|th)?"
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_SHORT_MONTHS = [month[:3] for month in _MONTHS]
_MONTH = rf"(?<![a-z])(?:{'|'.join([*_MONTHS, 'sept', *_SHORT_MONTHS])})"
_DATE = re.compile(
    rf"(?<!\d)({_YEAR}-(?:\d\d?|{_MONTH})-\d\d?|{_YEAR}[01]\d[0-3]\d|\d\d?-\d\d?-{_YEAR}"
    rf"|{_DAY}(?:-of)?-?{_MONTH}-?{_YEAR}|{_MONTH}-{_DAY}-{_YEAR}|{_YEAR}年\d\d?月\d\d?日)"
    r"(?:[-t]?[0-2]\d-?[0-5]\d-?[0-5]\dz?)?(?!\d)"  # Scanners and exports add the time.
)
_SHORT_DATE = re.compile(r"(?<![^\W_])[0-3]?\d-[0-3]?\d-[1-3]\d$")  # Any part could be the year.
_NAMED_MONTH = re.compile(rf"({_MONTH})-?{_YEAR}\b|\b{_YEAR}-({_MONTH})\b")
_NUMBERED_MONTH = re.compile(rf"\b{_YEAR}-(0[1-9]|1[0-2])\b")  # Or a reference, so keys keep it.
_LEFT_BY_SAVING = re.compile(r"(?i)^copy of |\.(?:docx?|pdf|odt|rtf)$|\(\d+\)$")
_BARE_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_NUMBERED = re.compile(
    r"(?i)(?<![^\W_])(?:v|ver|version|rev|revision)[-_. ]?(\d{1,3}(?:\.\d+)*)(?!\d)"
)
_OLD = re.compile(r"\b(?:old|archived|previous|superseded|obsolete)\b")
_NEW = re.compile(r"\b(?:current|latest)\b")
_SERIAL = rf"-(?!{_YEAR}\b)\d{{2,}}"  # The year of 2020-17221 is part of a reference.
_EDITION = re.compile(rf"\b(?:{_YEAR}(?!{_SERIAL})|final|draft|copy|revised|updated|effective)\b")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
LONGEST_KEY = 190  # Leaves room for a number that makes it unique.


@dataclass(frozen=True)
class Name:
    key: str  # Empty if the name is only a date, in no folder.
    stem: str
    dated: datetime | None
    date_is_unclear: bool
    is_only_a_date: bool
    year: int  # 0 if it names none.
    month: int  # Likewise. With no day it gives an order, but no date.
    era: int  # Called old (-1) or current (1).
    number: tuple[int, ...]

    def sounds_older_than(self, other: "Name") -> bool:
        if self.year and other.year and self.year != other.year:
            return self.year < other.year
        if self.month and other.month and self.month != other.month:
            return self.month < other.month
        if self.number and other.number:
            return self.number < other.number
        return self.era < other.era


def read_name(filename: str, folder: str = "") -> Name:
    stem = PurePath(filename).stem
    words = _hyphenated(_NUMBERED.sub(" ", _LEFT_BY_SAVING.sub("", stem)))
    dates, is_unclear = set(), bool(_SHORT_DATE.search(words))
    for written in _DATE.findall(words):
        try:
            dates.add(parse_moment(written))
        except AmbiguousDate:
            is_unclear = True
        except Invalid:
            continue
    is_unclear = is_unclear or len(dates) > 1
    numbered = _NUMBERED.search(stem)
    years = [*(date.year for date in dates), *map(int, _BARE_YEAR.findall(words))]
    key = _without_edition(words)
    return Name(
        is_only_a_date=bool(dates) and not key,
        year=max(years, default=0),
        month=max((date.month for date in dates), default=0) or _month_in(words),
        key=key or as_key(folder),
        stem=stem,
        dated=dates.pop() if dates and not is_unclear else None,
        date_is_unclear=is_unclear,
        era=-1 if _OLD.search(words) else 1 if _NEW.search(words) else 0,
        number=tuple(map(int, numbered[1].split("."))) if numbered else (),
    )


@lru_cache(maxsize=1024)
def title_core(title: str) -> str:
    """What stays the same from one edition's title to the next."""
    return _without_edition(_hyphenated(_NUMBERED.sub(" ", _ASIDE.sub(" ", title))))


def bracketed(*texts: str) -> frozenset[str]:
    """Words such as the UK of "Leave (UK)", but not those that only mark an edition or a copy."""
    asides = " ".join(aside for text in texts for aside in _ASIDE.findall(text))
    words = _without_edition(_hyphenated(_NUMBERED.sub(" ", asides))).split("-")
    return frozenset(word for word in words if word and not word.isdigit())


def as_key(text: str) -> str:
    return _hyphenated(text)[:LONGEST_KEY].strip("-")


def _month_in(words: str) -> int:
    words = _DATE.sub("-", words)
    if found := _NAMED_MONTH.search(words):
        return _SHORT_MONTHS.index((found[1] or found[2])[:3]) + 1
    return int(found[1]) if (found := _NUMBERED_MONTH.search(words)) else 0


def _hyphenated(text: str) -> str:
    return slugify(re.sub(r"[._,/–—]", " ", text), allow_unicode=True)


def _without_edition(words: str) -> str:
    for pattern in (_DATE, _NAMED_MONTH, _OLD, _NEW, _EDITION):
        words = pattern.sub("-", words)
    return as_key(words)

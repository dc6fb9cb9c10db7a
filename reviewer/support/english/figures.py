"""Amounts, periods and dates, read so that "thirty days" equals "30 days"."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.support.english.bounds import bounded
from reviewer.support.english.numbers import NUMBER, NUMBER_WORDS, value_of
from reviewer.support.english.phrases import AUXILIARY, Phrase, pattern
from reviewer.support.english.vocabulary import Senses

MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS.split(), 1)}

_HOUR = 1 / 24
_DAYS = {
    "second": _HOUR / 3600, "minute": _HOUR / 60, "hour": _HOUR, "day": 1, "night": 1, "week": 7,
    "fortnight": 14, "month": 30, "quarter": 90, "year": 360, "decade": 3600,
}  # fmt: skip
_FREQUENCIES = {
    "hourly": _HOUR, "daily": 1, "nightly": 1, "weekly": 7, "biweekly": 14, "fortnightly": 14,
    "monthly": 30, "quarterly": 90, "semiannual": 180, "semiannually": 180, "annual": 360,
    "annually": 360, "yearly": 360, "per annum": 360, "around the clock": 1,
}  # fmt: skip
_UNITS = {
    "$": "$ usd dollar dollars", "€": "€ eur euro euros", "£": "£ gbp pound pounds",
    "¥": "¥ jpy yen", "₹": "₹ inr rupee rupees", "%": "% percent pct",
    "mb": "mb megabyte megabytes", "gb": "gb gigabyte gigabytes", "tb": "tb terabyte terabytes",
    "mile": "mi mile miles", "km": "km kilometer kilometers kilometre kilometres",
    "kg": "kg kilogram kilograms kilos", "lb": "lb lbs",
}  # fmt: skip
_UNIT_OF = {word: unit for unit, words in _UNITS.items() for word in words.split()}

_MONTH = (
    rf"(?:{MONTHS.replace(' ', '|')}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?: \.)?)"
)
_DAY, _YEAR = r"[0-3]?\d(?: (?:st|nd|rd|th))?", r"[12]\d{3}"
_DATE = pattern(
    rf"{_YEAR} - [01]\d - [0-3]\d|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:(?: ,)? {_YEAR})?"
    rf"|{_MONTH} (?:, |of )?{_YEAR}"
)
_CLOCK = pattern(r"(\d\d?)(?::(\d\d))? ([ap]m)|(\d\d?):(\d\d)")
_KIND_OF_DAY = r"business|working|work|calendar"
_PERIOD = (
    rf"(?:(?:additional|more|extra|full|consecutive|fiscal|leave|single|(?P<days>{_KIND_OF_DAY})) )"
    rf"{{0,2}}(?P<period>{'|'.join(_DAYS)}|workday|pay period)s?"
)
_AMOUNT = pattern(
    rf"(?:(?P<sign>[$€£¥₹]|usd|eur|gbp) )?(?P<low>{NUMBER})"
    rf"(?: (?:-|to|and|or) (?:[$€£¥₹] )?(?P<high>{NUMBER}))?(?: (?:st|nd|rd|th))?"
    r"(?(sign)(?P<millions> m)?)(?: or (?P<bound>more|less|fewer))?"
    rf"(?: (?:{_PERIOD}|(?P<unit>per cent|{'|'.join(map(re.escape, _UNIT_OF))})))?"
)
_ONE_PERIOD = pattern(
    rf"(?P<each>half an?|an?|each|every(?: other)?|per) {_PERIOD}(?<!s)(?<!a second)"
    rf"|(?P<frequency>{'|'.join(_FREQUENCIES)})"
)
_SIGNS_OF_AMOUNT = {"0", *NUMBER_WORDS}
_SIGNS_OF_PERIOD = {"period", "workday", *_DAYS, *(words.split()[-1] for words in _FREQUENCIES)}
_NOT_COUNTED = pattern(rf"\W|{AUXILIARY}|and|or|if|unless|when|that|which|but|to|by|with")
_MOST_COUNTED = 4


class Figure(NamedTuple):
    sentence: Phrase
    first: int  # The index of its first word, which may be that of its bound.
    stop: int
    unit: str  # "time", "date", "clock", a currency or a measure; empty for a bare number.
    values: tuple[float, ...]  # One, or the ends of a range; for a date its year, month and day.
    as_written: tuple[float, ...] = ()
    bound: str = ""  # "most" or "least"
    days: str = ""  # "business" or "calendar"
    is_implied: bool = False  # "Each year" and "annually" give no number.

    @property
    def phrase(self) -> Phrase:
        return self.sentence[self.first : self.stop]

    @property
    def in_context(self) -> Phrase:
        """With the words that tell what it counts: "24 credit hours", "$10 per search"."""
        following = self.sentence[self.stop : self.stop + _MOST_COUNTED]
        length = next((at for _, at, _ in following.matches(_NOT_COUNTED)), len(following))
        while length and not self.sentence.words[self.stop + length - 1].weight:
            length -= 1
        return self.sentence[self.first : self.stop + length]

    @property
    def counts(self) -> Senses:
        return self.sentence[max(self.first - 1, 0) : self.stop + 3].senses

    def is_given_by(self, other: "Figure") -> bool:
        if self.unit == other.unit == "date":
            # A source often leaves the year to be understood.
            (year, *rest), (its_year, *its_rest) = self.values, other.values
            is_same_year = not (year and its_year) or year == its_year
            return is_same_year and rest in (its_rest, [its_rest[0], 0])
        if not (self.unit and other.unit):
            return set(self.as_written) <= set(other.as_written)
        tolerance = 0.015 if self.unit == "time" and self.as_written != other.as_written else 0
        return self.unit == other.unit and all(
            any(math.isclose(own, its, rel_tol=tolerance + 1e-9) for its in other.values)
            for own in self.values
        )


Place = tuple[Phrase, int, int]


def read_figures(sentence: Phrase) -> list[Figure]:
    taken: set[int] = set()
    figures = []
    for figure in _candidates(sentence):
        if taken.isdisjoint(own := range(figure.first, figure.stop)):
            taken.update(own)
            figures.append(_with_bound(figure))
    return sorted(figures, key=lambda figure: figure.first)


def _candidates(sentence: Phrase) -> Iterator[Figure]:
    forms = {"0" if word.form[0].isdigit() else word.form for word in sentence.words}
    readers = (
        ({"0"}, _DATE, _date),
        ({"0"}, _CLOCK, _clock),
        (_SIGNS_OF_AMOUNT, _AMOUNT, _amount),
        (_SIGNS_OF_PERIOD, _ONE_PERIOD, _one_period),
    )
    for signs, wanted, read in readers:
        if not signs.isdisjoint(forms):  # Most sentences have no figure, and patterns are slow.
            for found, first, stop in sentence.matches(wanted):
                yield read((sentence, first, stop), found)


def _date(place: Place, found: re.Match[str]) -> Figure:
    words = found[0].split()
    numbers = tuple(int(word) for word in words if word.isdigit())
    months = [_MONTH_NUMBERS[word[:3]] for word in words if word[:3] in _MONTH_NUMBERS]
    year, day = max(numbers), min(numbers)
    values = (year * (year > 99), months[0], day * (day <= 99)) if months else numbers
    return Figure(*place, "date", values, as_written=numbers)


def _clock(place: Place, found: re.Match[str]) -> Figure:
    hour, minute = int(found[1] or found[4]), int(found[2] or found[5] or 0)
    of_day = hour % 12 + 12 * (found[3] == "pm") if found[3] else hour
    return Figure(*place, "clock", (of_day * 60 + minute,), as_written=(hour,))


def _amount(place: Place, found: re.Match[str]) -> Figure:
    values = tuple(value_of(number) for number in found.group("low", "high") if number)
    if len(values) == 2 and 1900 < values[0] < 2200 and values[1] < 100:  # "2018-19"
        values = (values[0], values[0] // 100 * 100 + values[1])
    if found["millions"]:
        values = tuple(value * 1e6 for value in values)
    bound = {"more": "least", "less": "most", "fewer": "most"}.get(found["bound"], "")
    if found["period"]:
        return _period(place, found, values)._replace(bound=bound)
    unit = _UNIT_OF.get(found["sign"] or found["unit"], "%" if found["unit"] else "")
    is_article = found["low"] == "one" and not (unit or found["high"])
    return Figure(*place, unit, values, values, bound, is_implied=is_article)


def _one_period(place: Place, found: re.Match[str]) -> Figure:
    if found["frequency"]:
        return Figure(*place, "time", (_FREQUENCIES[found[0]],), is_implied=True)
    count = 0.5 if found[0].startswith("half") else 2 if found["each"] == "every other" else 1
    return _period(place, found, (count,))._replace(is_implied=True, as_written=())


def _period(place: Place, found: re.Match[str], counts: tuple[float, ...]) -> Figure:
    period, days = found["period"], found["days"] or ""
    if period == "workday" or days.startswith("work"):
        days = "business"
    # A pay period has no fixed length, so it gets one that no other period has.
    length = math.pi if period == "pay period" else _DAYS[period.removeprefix("work")]
    values = tuple(count * length for count in counts)
    return Figure(*place, "time", values, as_written=counts, days=days if "day" in period else "")


def _with_bound(figure: Figure) -> Figure:
    bound, first, stop = bounded(figure.sentence, figure.first, figure.stop)
    return figure._replace(bound=figure.bound or bound, first=first, stop=stop)

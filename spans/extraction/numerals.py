"""The ways in which lists and clauses are counted. Beyond a system's range, digits are used."""

from collections.abc import Callable
from string import ascii_lowercase

Numerals = Callable[[int], str]

_ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40},
    **{"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}
_CHINESE = ("", *"一二三四五六七八九")


def roman(number: int) -> str:
    if not 0 < number < 4000:
        return str(number)
    numeral = ""
    for letters, value in _ROMAN.items():
        count, number = divmod(number, value)
        numeral += letters * count
    return numeral


def letters(number: int) -> str:
    """As browsers count: z, aa, ab."""
    if number < 1:
        return str(number)
    rest, last = divmod(number - 1, 26)
    return (letters(rest) if rest else "") + ascii_lowercase[last]


def repeated_letters(number: int) -> str:
    """As Word counts: z, aa, bb."""
    rounds, letter = divmod(number - 1, 26)
    return ascii_lowercase[letter] * (rounds + 1) if 0 <= rounds < 30 else str(number)


def ordinal(number: int) -> str:
    last = 0 if number % 100 in (11, 12, 13) else number % 10
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")


def chinese(number: int) -> str:
    if not 0 < number < 100:
        return str(number)
    tens, units = divmod(number, 10)
    return (f"{_CHINESE[tens]}十".removeprefix("一") if tens else "") + _CHINESE[units]


def upper(numerals: Numerals) -> Numerals:
    return lambda number: numerals(number).upper()

"""Offsets in a vendor's unit, as code points. They count only if they hold the right words."""

from enum import Enum

from spans.lines import Range


class Unit(Enum):
    CODE_POINTS = ("utf-32-le", 4)
    UTF_16 = ("utf-16-le", 2)
    BYTES = ("utf-8", 1)


def converted(text: str, start: int, end: int, unit: Unit) -> Range | None:
    """None if the range leaves the text or cuts a character."""
    encoding, width = unit.value
    encoded = text.encode(encoding)
    if not 0 <= start <= end <= len(encoded) // width:
        return None
    try:
        first, last = (len(encoded[: at * width].decode(encoding)) for at in (start, end))
    except UnicodeDecodeError:
        return None
    return first, last


def confirmed(text: str, words: str, start: int, end: int) -> Range | None:
    """Vendors seldom name their unit, so it is whichever one makes the slice equal the words."""
    places = (converted(text, start, end, unit) for unit in Unit)
    return next((place for place in places if place and text[slice(*place)] == words), None)


def searched(text: str, words: str) -> Range | None:
    """Where the words stand, if that is one place only."""
    start = text.find(words)
    return (start, start + len(words)) if start >= 0 and start == text.rfind(words) else None

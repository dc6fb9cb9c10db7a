"""What publishing a version on some date would do, in plain words."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from django.utils import timezone
from django.utils.formats import date_format

from spans.timeline import ALWAYS

EffectKind = Literal["starts", "supersedes", "waits", "older"]


class Edition(NamedTuple):
    """A version, or a staged file that will become one."""

    label: str
    filename: str
    since: datetime | None  # None: always.


class Effect(NamedTuple):
    kind: EffectKind
    words: str
    replaces: Edition | None = None


def effect_of(dated: datetime | None, earlier: Sequence[Edition], now: datetime) -> Effect:
    """`earlier` is in the order of upload, which settles a tie."""
    due = [each for each in earlier if (each.since or ALWAYS) <= now]
    in_force = max(reversed(due), key=lambda each: each.since or ALWAYS, default=None)
    if dated and dated > now:
        meanwhile = f"{in_force.label} stays" if in_force else "no version is"
        words = f"It waits until {day(dated)}. Until then, {meanwhile} in force."
        return Effect("waits", words, in_force)
    if in_force is None:
        return Effect("starts", f"In force {f'from {day(dated)}' if dated else 'at once'}.")
    if dated and in_force.since and dated < in_force.since:
        return Effect(
            "older",
            f"Dated {day(dated)}, it is older than {in_force.label}, which stays in force. "
            "It is kept as history.",
        )
    when = f", as of {day(dated)}" if dated else ""
    return Effect("supersedes", f"It supersedes {in_force.label} at once{when}.", in_force)


def day(moment: datetime) -> str:
    return date_format(timezone.localtime(moment))

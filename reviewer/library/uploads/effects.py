"""What publishing a version on some date would do, in plain words."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from django.utils import timezone
from django.utils.formats import date_format

from reviewer.library.models import StagedFile
from spans.models import Document, Version
from spans.timeline import Timeline

EffectKind = Literal["starts", "supersedes", "waits", "older"]


class Effect(NamedTuple):
    kind: EffectKind
    words: str
    replaces: Version | None = None


def as_version(file: StagedFile, since: datetime | None, earlier: Sequence[Version]) -> Version:
    """A staged file as it would be once published after `earlier`. Never saved."""
    number = max((version.number for version in earlier), default=0) + 1
    version = Version(
        number=number, filename=file.filename, sha256=file.sha256, effective_from=since
    )
    Version.voiding.related.set_cached_value(version, None)  # Saves a query for each file.
    return version


def label(version: Version) -> str:
    return version.filename if version._state.adding else f"version {version.number}"


def effect_of(dated: datetime | None, earlier: Sequence[Version], now: datetime) -> Effect:
    in_force = Timeline(Document(), earlier).in_force(now)
    if dated and dated > now:
        meanwhile = f"{label(in_force)} stays" if in_force else "no version is"
        words = f"It waits until {day(dated)}. Until then, {meanwhile} in force."
        return Effect("waits", words, in_force)
    if in_force is None:
        return Effect("starts", f"In force {f'from {day(dated)}' if dated else 'at once'}.")
    if dated and in_force.effective_from and dated < in_force.effective_from:
        return Effect(
            "older",
            f"Dated {day(dated)}, it is older than {label(in_force)}, which stays in force. "
            "It is kept as history.",
        )
    when = f", as of {day(dated)}" if dated else ""
    return Effect("supersedes", f"It supersedes {label(in_force)} at once{when}.", in_force)


def day(moment: datetime) -> str:
    return date_format(timezone.localtime(moment))

"""The stretches of time in which an answer was releasable, read from its checkpoints."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import NamedTuple

from pydantic import BaseModel

from reviewer.answers.dossier import Dossier
from reviewer.answers.release import Release
from reviewer.review.checkpoints import held_since
from reviewer.review.models import Checkpoint


class Stretch(NamedTuple):
    checkpoint: Checkpoint
    until: datetime | None  # None while it lasts.

    @property
    def since(self) -> datetime:
        return self.checkpoint.at

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.since < end and (self.until is None or self.until > start)


class Period(BaseModel):
    since: datetime
    until: datetime | None

    def holds(self, moment: datetime) -> bool:
        return self.since <= moment and (self.until is None or moment < self.until)


def stretches_of(
    dossier: Dossier, checkpoints: Sequence[Checkpoint], release: Release
) -> Iterator[Stretch]:
    """One for each checkpoint at which it was releasable. `release` is the present one."""
    for checkpoint, following in zip_longest(checkpoints, checkpoints[1:]):
        if checkpoint.holds:
            continue
        if following:
            until = following.held_since or following.at
        else:  # A job may not have noticed yet that release has stopped.
            until = None if release.releasable else held_since(dossier)
        yield Stretch(checkpoint, until and max(until, checkpoint.at))


def joined(stretches: Iterator[Stretch]) -> list[Period]:
    """A review that approves a low-risk answer begins a stretch, but release goes on unbroken."""
    periods: list[Period] = []
    for stretch in stretches:
        if periods and periods[-1].until == stretch.since:
            periods[-1].until = stretch.until
        else:
            periods.append(Period(since=stretch.since, until=stretch.until))
    return periods

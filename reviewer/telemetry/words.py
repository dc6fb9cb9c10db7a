"""The classes that observations fall into, with their names on a page."""

from datetime import timedelta

from django.db import models

from reviewer.answers.models import Precision

QUICK = timedelta(seconds=3)  # From being handed a claim to accepting it.


class Gate(models.TextChoices):
    PASSED = "passed", "Passed the gate"
    FAILED = "failed", "Failed the gate"


class Reply(models.TextChoices):
    ANSWERED = "answered", "Answered"
    DECLINED = "declined", "Declined"


class Cited(models.TextChoices):
    """The loosest of a claim's citations."""

    SPAN = Precision.SPAN.value, "The exact words"
    CHUNK = Precision.CHUNK.value, "A whole passage"
    DOCUMENT = Precision.DOCUMENT.value, "Only a document or address"
    WRONGLY = "wrongly", "Something that the gate refused"
    NOTHING = "nothing", "Nothing"


class Pairing(models.TextChoices):
    AGREED = "agreed", "Agreed"
    DIFFERED = "differed", "Differed"


class Wait(models.TextChoices):
    HOUR = "hour", "Within an hour"
    DAY = "day", "An hour to a day"
    WEEK = "week", "A day to a week"
    LONGER = "longer", "Over a week"


WAITS = {
    Wait.HOUR: timedelta(hours=1),
    Wait.DAY: timedelta(days=1),
    Wait.WEEK: timedelta(weeks=1),
    Wait.LONGER: timedelta.max,
}

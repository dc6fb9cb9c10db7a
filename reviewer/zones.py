"""The viewer's time zone, in which pages show moments and their forms read them.

It is never activated for a whole request: a day that means something, such as an effective date
or "today", begins in the installation's zone for everyone.
"""

from contextlib import suppress
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from django.http import HttpRequest
from django.utils import timezone


def viewers_zone(request: HttpRequest | None) -> ZoneInfo:
    """As the browser reported it. Without a request, as in a download, the installation's."""
    return _named(request.COOKIES.get("zone") if request else None)


def forms_zone(request: HttpRequest) -> ZoneInfo:
    """A form names the zone that it showed, as the viewer's may change before it is sent."""
    name = request.POST.get("zone") or request.GET.get("zone")
    return _named(name) if name else viewers_zone(request)


def day_meant_by(at: datetime) -> date | None:
    """A day that was given with no time is stored as its first moment, and is still that day."""
    local = at.astimezone(timezone.get_default_timezone())
    return local.date() if local.time() == time.min else None


def _named(name: str | None) -> ZoneInfo:
    if name and len(name) < 64:
        with suppress(KeyError, ValueError, OSError, TypeError):  # A name is looked up as a path.
            return ZoneInfo(name)
    return timezone.get_default_timezone()

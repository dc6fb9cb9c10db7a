"""Tags that every template has. A moment takes `{% moment %}`, and a calendar day `|date`."""

from datetime import datetime, timedelta

from django import template
from django.conf import settings
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timesince import timesince

from reviewer.review.auditing.wording import EXACT_TIME
from reviewer.zones import day_meant_by, forms_zone, viewers_zone

register = template.Library()

FORMATS = {"minute": "DATETIME_FORMAT", "second": EXACT_TIME}


@register.simple_tag(takes_context=True)
def moment(context: template.Context, at: datetime | None, style: str = "minute") -> str:
    """To the "minute" or "second". A "day" or "relative" time has the minute as its tooltip."""
    if not at:
        return ""
    at = at.astimezone(viewers_zone(getattr(context, "request", None)))
    if style in FORMATS:
        words = date_format(at, FORMATS[style])
        return format_html('<time datetime="{}">{}</time>', at.isoformat("T", "seconds"), words)
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        at.isoformat("T", "seconds"),
        date_format(at, FORMATS["minute"]),
        _relative(at) if style == "relative" else date_format(at),
    )


@register.simple_tag(takes_context=True)
def moment_or_day(context: template.Context, at: datetime, style: str = "minute") -> str:
    """For a time that may have been given as only a day, as in a spreadsheet."""
    if day := day_meant_by(at):
        return format_html('<time datetime="{}">{}</time>', day.isoformat(), date_format(day))
    return moment(context, at, style)


@register.simple_tag(takes_context=True)
def form_zone(context: template.RequestContext) -> str:
    return forms_zone(context.request).key


@register.simple_tag
def calendar_zone() -> str:
    return settings.TIME_ZONE


def _relative(at: datetime) -> str:
    now = timezone.now()
    if abs(at - now) < timedelta(minutes=1):
        return "just now" if at <= now else "within a minute"
    if at < now:
        return f"{timesince(at, now, depth=1)} ago"
    return f"in {timesince(now, at, depth=1)}"

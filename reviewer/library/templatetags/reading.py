import re
from collections.abc import Iterable
from html import escape
from itertools import groupby

from django import template
from django.utils.safestring import SafeString, mark_safe

from reviewer.library.finding import pattern_of, words_of
from reviewer.library.history import failure_of
from reviewer.library.links import passage_path, version_path
from spans.excerpts import SpanText, Stretch
from spans.extraction.pdf import page_list
from spans.lines import Range
from spans.models import Version
from spans.pages import missing_text

BEFORE_HIT, AFTER_HIT = 50, 110  # Characters.

register = template.Library()
register.filter(failure_of)
register.filter(missing_text)
register.filter(page_list)
register.filter(version_path)


@register.filter
def passage_link(version: Version, place: Range) -> str:
    return passage_path(version, *place)


@register.filter
def place_link(version: Version, place: Range) -> str:
    """An empty range is where some text would stand, so nothing is highlighted."""
    start, end = place
    return (
        passage_path(version, start, end) if start < end else f"{version_path(version)}?at={start}"
    )


@register.filter
def last_heading(section: str) -> str:
    return section.rpartition(" › ")[2]


@register.filter
def around(text: str, query: str) -> SafeString:
    """The text near the first of the query's words, with each of them in bold."""
    words = sorted(words_of(query), key=len, reverse=True)
    pattern = re.compile(f"({'|'.join(map(pattern_of, words))})", re.IGNORECASE)
    hit = pattern.search(text)
    start, end = hit.span() if hit else (0, 0)
    start, end = max(start - BEFORE_HIT, 0), end + AFTER_HIT
    near = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
    parts = enumerate(map(escape, pattern.split(near)))
    return mark_safe("".join(f"<b>{part}</b>" if index % 2 else part for index, part in parts))


@register.filter
def highlighted(stretches: Iterable[Stretch | SpanText]) -> SafeString:
    """In Python, because a template's own whitespace would end up inside the mark."""
    parts = []
    for marked, run in groupby(
        stretches, key=lambda each: isinstance(each, Stretch) and each.marked
    ):
        markup = "".join(_span(x) if isinstance(x, SpanText) else _markup(x) for x in run)
        parts.append(f"<mark>{markup}</mark>" if marked else markup)
    return mark_safe("".join(parts))


def _span(span: SpanText) -> str:
    line, markup = span.line, highlighted(span.stretches)
    page = f' data-page="{line.page}"' if line.page else ""
    return f'<span data-start="{line.start}" data-end="{line.end}"{page}>{markup}</span>'


def _markup(stretch: Stretch) -> str:
    text = _exactly(stretch.text)
    if stretch.hinted:
        return f'<u class="hinted">{text}</u>'
    return f"<u>{text}</u>" if stretch.underlined else text


def _exactly(text: str) -> str:
    # An HTML parser turns a literal CRLF into LF, and the mark would then differ from the quote.
    return escape(text).replace("\r", "&#13;")

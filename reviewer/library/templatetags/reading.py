from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

from reviewer.library.links import passage_path
from spans.excerpts import Range, Stretch
from spans.extraction.pdf import page_list
from spans.models import Version
from spans.pages import missing_text

register = template.Library()
register.filter(missing_text)
register.filter(page_list)


@register.filter
def passage_link(version: Version, place: Range) -> str:
    return passage_path(version, *place)


@register.filter
def highlighted(stretches: Iterable[Stretch]) -> SafeString:
    """In Python, because a template's own whitespace would end up inside the mark."""
    return mark_safe("".join(map(_markup, stretches)))


def _markup(stretch: Stretch) -> str:

    before, underlined, after = map(_exactly, (stretch.before, stretch.underlined, stretch.after))
    if not stretch.marked:
        return before
    return f"<mark>{before}{f'<u>{underlined}</u>' if underlined else ''}{after}</mark>"


def _exactly(text: str) -> str:
    # An HTML parser turns a literal CRLF into LF, and the mark would then differ from the quote.
    return escape(text).replace("\r", "&#13;")

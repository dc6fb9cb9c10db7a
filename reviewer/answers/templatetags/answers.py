from functools import lru_cache

from django import template
from django.template.loader import render_to_string

from reviewer.answers.status import State

register = template.Library()


@register.filter
@lru_cache(maxsize=1024)
def dot(state: str, number: int) -> str:
    """Rendered once: a list of answers has hundreds, of a few kinds."""
    return render_to_string("answers/dot.html#dot", {"state": State(state), "number": number})

from django import template

from reviewer.accounts.models import Person
from reviewer.review.models import Lane
from reviewer.review.queue import MOST_COUNTED, QueueFilter, count_waiting
from spans.models import Document

register = template.Library()


@register.simple_tag
def waiting_count(person: Person) -> str:
    count = count_waiting(person)
    return str(count) if count < MOST_COUNTED else f"{MOST_COUNTED}+"


@register.simple_tag
def others_affected(person: Person, document: Document) -> str:
    """Besides the claim on screen."""
    count = count_waiting(person, QueueFilter(lane=Lane.CHANGED, document=document.key))
    return f"{count - 1}{'+' if count == MOST_COUNTED else ''}" if count > 1 else ""

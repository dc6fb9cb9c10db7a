from django import template

from reviewer.accounts.models import Person
from reviewer.review.queue import MOST_COUNTED, count_waiting

register = template.Library()


@register.simple_tag
def waiting_count(person: Person) -> str:
    count = count_waiting(person)
    return str(count) if count < MOST_COUNTED else f"{MOST_COUNTED}+"

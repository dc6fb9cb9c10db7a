from django.http import HttpRequest

from reviewer.accounts.actors import Permission, may
from reviewer.accounts.models import Person


def permissions(request: HttpRequest) -> dict[str, object]:
    """`{% if may.review %}` hides a link that would only be refused. Actions check for real."""
    person = getattr(request, "user", None)
    if not isinstance(person, Person):
        return {}
    return {"may": {each.name.lower(): may(person, each) for each in Permission}}

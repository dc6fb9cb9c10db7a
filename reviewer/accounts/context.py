from django.http import HttpRequest

from reviewer.accounts.actors import Permission, may
from reviewer.accounts.models import Person
from reviewer.accounts.sessions import unfinished_step
from reviewer.accounts.sso.configuration import configuration


def permissions(request: HttpRequest) -> dict[str, object]:
    """`{% if may.review %}` hides a link that would only be refused. Actions check for real."""
    person = getattr(request, "user", None)
    if not isinstance(person, Person) or unfinished_step(request):
        return {}
    return {"may": {each.name.lower(): may(person, each) for each in Permission}}


def single_sign_on(request: HttpRequest) -> dict[str, object]:
    return {"sso": configuration}  # Called only by a template that uses it.

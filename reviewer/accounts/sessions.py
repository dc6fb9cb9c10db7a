"""What a browser still owes after its password, link or single sign-on."""

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from reviewer.accounts.models import Person

CODE_GIVEN = "code_given"


def unfinished_step(request: HttpRequest) -> str | None:
    """The name of the only page that this person may see for now, if there is one."""
    person = request.user
    if not isinstance(person, Person):
        return None
    if person.authenticator:
        return None if request.session.get(CODE_GIVEN) else "accounts:code"
    return "accounts:enrol" if person.code_is_required else None


def note_code_given(request: HttpRequest) -> None:
    request.session.cycle_key()
    request.session[CODE_GIVEN] = True


def next_path(request: HttpRequest, otherwise: str = "home") -> str:
    """Where the address says to go on to, unless that is another site."""
    path = request.GET.get("next", "")
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return path if is_ours and path.isprintable() else reverse(otherwise)

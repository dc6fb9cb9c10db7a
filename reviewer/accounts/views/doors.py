"""Coming in by a link, and signing in again."""

from allauth.account.adapter import get_adapter
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from reviewer.accounts import credentials, first_admin, reauthentication
from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.authenticators import spend_code
from reviewer.accounts.forms import (
    FirstAdminForm,
    PasswordAndCodeForm,
    PasswordForm,
    refusals_shown_on,
)
from reviewer.accounts.limits import counted
from reviewer.accounts.sessions import next_path
from reviewer.refusals import Invalid

LINK_USED_AT = "link_used_at"


@login_not_required
def link(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method != "POST" and not _opened_by_a_person(request):
        person = credentials.person_invited_by(secret)
        return render(request, "accounts/link.html", {"person": person})
    person = credentials.use_link(secret)
    login(request, person)
    request.session[LINK_USED_AT] = timezone.now().timestamp()
    if credentials.is_from_an_admin(secret):
        # They have no password now, so without one this would be their last sign-in.
        return redirect(reverse("accounts:account", query={"next": reverse("home")}))
    return redirect("home")


@login_not_required
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    first_admin.check_welcome_link(secret)
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            login(request, first_admin.create_first_admin(secret=secret, **form.cleaned_data))
            return redirect("home")
    return render(request, "accounts/welcome.html", {"form": form})


def confirm(request: SignedInRequest) -> HttpResponse:
    person, onward = request.user, next_path(request)
    form = (PasswordAndCodeForm if person.authenticator else PasswordForm)(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            method = _prove(request, **form.cleaned_data)
            reauthentication.note_confirmation(request, person, method)
            return redirect(onward)
    context = {"form": form, "next": onward, "held_until": reauthentication.held_until(person)}
    return render(request, "accounts/confirm.html", context)


def _prove(request: SignedInRequest, password: str, code: str = "") -> str:
    person = request.user
    # As a sign-in, so that wrong passwords count towards the same limits.
    if get_adapter().authenticate(request, username=person.username, password=password) != person:
        raise Invalid("That is not your password.")
    if not person.authenticator:
        return reauthentication.PASSWORD
    with counted(request, "code"):
        spend_code(actor=person, code=code)
    return reauthentication.PASSWORD_AND_CODE


def _opened_by_a_person(request: HttpRequest) -> bool:
    """Chat previews and a browser's prefetching also open links, and must not use them up."""
    return (
        request.method == "GET"
        and request.headers.get("Sec-Fetch-Mode") == "navigate"
        and "Sec-Purpose" not in request.headers
    )

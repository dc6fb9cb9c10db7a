"""Single sign-on. Each trip begins with a link: the CSP lets no form lead to another site."""

from datetime import timedelta
from typing import TYPE_CHECKING

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from reviewer.accounts import reauthentication
from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.limits import count_attempt
from reviewer.accounts.sessions import next_path
from reviewer.accounts.sso import admission
from reviewer.accounts.sso.configuration import configuration
from reviewer.accounts.sso.identity import CLOCK_SKEW_SECONDS, Identity
from reviewer.refusals import Forbidden, NotFound

if TYPE_CHECKING:
    from reviewer.accounts.sso.provider import Provider

SESSION_LIFETIME = timedelta(hours=12)  # The provider is asked only at sign-in.


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    return _leave(request, "sign in")


def confirm(request: SignedInRequest) -> HttpResponse:
    return _leave(request, "confirm")


def connect(request: SignedInRequest) -> HttpResponse:
    if not reauthentication.confirmed_by(request):
        return redirect(reauthentication.confirm_path(request.path))
    if "go" not in request.GET:
        return render(request, "accounts/connect.html")
    return _leave(request, "connect")


@login_not_required
def callback(request: SignedInRequest) -> HttpResponse:
    identity, errand = _provider(request).come_back()
    if errand["purpose"] == "sign in":
        login(request, admission.admit(identity))
        _end_session_soon(request)
    elif errand["person"] != request.user.pk:
        raise Forbidden("You have been signed out meanwhile.")
    elif errand["purpose"] == "confirm":
        _confirm(request, identity, asked_at=errand["at"])
    else:
        reauthentication.spend_confirmation(request)
        update_session_auth_hash(request, admission.connect(actor=request.user, identity=identity))
        _end_session_soon(request)
        messages.success(request, "From now on, you sign in by single sign-on.")
    return redirect(errand["next"])


def _confirm(request: SignedInRequest, identity: Identity, *, asked_at: float) -> None:
    if identity.key != request.user.sso_identity:
        raise Forbidden("You signed in at the provider as someone else.")
    person = admission.admit(identity)
    if (identity.authenticated_at or 0) < asked_at - CLOCK_SKEW_SECONDS:
        raise Forbidden("The provider did not say that you have just signed in again.")
    reauthentication.note_confirmation(request, person, reauthentication.SINGLE_SIGN_ON)


def _end_session_soon(request: HttpRequest) -> None:
    request.session.set_expiry(timezone.now() + SESSION_LIFETIME)


def _leave(request: HttpRequest, purpose: str) -> HttpResponse:
    errand = {
        "purpose": purpose,
        "person": request.user.pk,
        "next": next_path(request),
        "at": timezone.now().timestamp(),
    }
    return _provider(request).leave(errand, afresh=purpose != "sign in")


def _provider(request: HttpRequest) -> "Provider":
    configured = configuration()
    if configured is None:
        raise NotFound("address")
    count_attempt(request, "single_sign_on")
    from reviewer.accounts.sso.provider import Provider

    return Provider(request, configured)

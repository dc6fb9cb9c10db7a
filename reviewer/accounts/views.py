from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from reviewer.accounts import credentials
from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.forms import FirstAdminForm

LINK_USED_AT = "link_used_at"
SECONDS_TO_RESET_PASSWORD = 15 * 60


@login_not_required
def link(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method != "POST" and not _opened_by_a_person(request):
        person = credentials.person_invited_by(secret)
        return render(request, "accounts/link.html", {"person": person})
    login(request, credentials.use_link(secret))
    request.session[LINK_USED_AT] = timezone.now().timestamp()
    return redirect("home")


@login_not_required
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    credentials.check_welcome_link(secret)
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        login(request, credentials.create_first_admin(secret=secret, **form.cleaned_data))
        return redirect("home")
    return render(request, "accounts/welcome.html", {"form": form})


def account(request: SignedInRequest) -> HttpResponse:
    # Someone who has just come by a link may have forgotten their password.
    link_age = timezone.now().timestamp() - request.session.get(LINK_USED_AT, 0)
    knows_password = request.user.has_usable_password() and link_age > SECONDS_TO_RESET_PASSWORD
    form_class = PasswordChangeForm if knows_password else SetPasswordForm
    form = form_class(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is saved.")
        return redirect("accounts:account")
    context = {"form": form, "groups": sorted(request.user.group_names)}
    return render(request, "accounts/account.html", context)


def _opened_by_a_person(request: HttpRequest) -> bool:
    """Chat previews and a browser's prefetching also open links, and must not use them up."""
    return (
        request.method == "GET"
        and request.headers.get("Sec-Fetch-Mode") == "navigate"
        and "Sec-Purpose" not in request.headers
    )

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.credentials import recent_links
from reviewer.accounts.limits import count_attempt
from reviewer.accounts.people import set_password
from reviewer.accounts.sessions import next_path
from reviewer.accounts.views.doors import LINK_USED_AT
from reviewer.accounts.views.tokens import token_panel

SECONDS_TO_RESET_PASSWORD = 15 * 60


def account(request: SignedInRequest) -> HttpResponse:
    person = request.user
    # Someone who has just come by a link may have forgotten their password.
    link_age = timezone.now().timestamp() - request.session.get(LINK_USED_AT, 0)
    knows_password = person.has_usable_password() and link_age > SECONDS_TO_RESET_PASSWORD
    form_class = PasswordChangeForm if knows_password else SetPasswordForm
    form = form_class(person, request.POST if "new_password1" in request.POST else None)
    if form.is_bound:
        count_attempt(request, "change_password")
    if form.is_valid():
        person = set_password(actor=person, password=form.cleaned_data["new_password1"])
        update_session_auth_hash(request, person)
        request.session.pop(LINK_USED_AT, None)
        messages.success(request, "Your password is saved.")
        return redirect(next_path(request, "accounts:account"))
    context = {"form": form, "groups": sorted(person.group_names), "links": recent_links(person)}
    return render(request, "accounts/account.html", context | token_panel(request, person))

"""The second step: giving a code, and setting up or removing the app that makes them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviewer.accounts import authenticators
from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.forms import CodeForm, FirstCodeForm, refusals_shown_on
from reviewer.accounts.limits import counted
from reviewer.accounts.sessions import next_path, note_code_given, unfinished_step

NEW_SECRET = "new_authenticator"


def code(request: SignedInRequest) -> HttpResponse:
    if not unfinished_step(request):
        return redirect(next_path(request))
    form = CodeForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form), counted(request, "code"):
            authenticators.spend_code(actor=request.user, **form.cleaned_data)
            note_code_given(request)
            return redirect(next_path(request))
    return render(request, "accounts/code.html", {"form": form})


def enrol(request: SignedInRequest) -> HttpResponse:
    from reviewer.accounts import totp  # Its libraries are slow to import.

    if request.user.authenticator:
        return redirect("accounts:authenticator")
    secret = request.session.setdefault(NEW_SECRET, totp.new_secret())
    form = FirstCodeForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            codes = authenticators.enrol(actor=request.user, secret=secret, **form.cleaned_data)
            del request.session[NEW_SECRET]
            note_code_given(request)
            return _show_once(request, codes)
    qr_code = totp.qr_code(secret, account=request.user.username)
    context = {"form": form, "key": totp.typed_key(secret), "qr_code": qr_code}
    return render(request, "accounts/enrol.html", context)


def authenticator(request: SignedInRequest) -> HttpResponse:
    if not request.user.authenticator:
        return redirect("accounts:enrol")
    form = CodeForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form), counted(request, "code"):
            if "remove" not in request.POST:
                codes = authenticators.renew_recovery_codes(actor=request.user, **form.cleaned_data)
                return _show_once(request, codes)
            authenticators.remove_authenticator(actor=request.user, **form.cleaned_data)
            messages.success(request, "Your authenticator app is removed.")
            return redirect("accounts:account")
    return render(request, "accounts/authenticator.html", {"form": form})


def _show_once(request: SignedInRequest, codes: list[str]) -> HttpResponse:
    context = {"codes": "\n".join(codes), "next": next_path(request, "accounts:account")}
    return render(request, "accounts/recovery_codes.html", context)

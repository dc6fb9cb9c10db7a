from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.administration.actions import invite
from reviewer.accounts.administration.forms import NameForm
from reviewer.accounts.forms import refusals_shown_on
from reviewer.accounts.models import Role
from reviewer.site.onboarding.steps import (
    dismiss_steps,
    is_getting_started,
    steps_of,
    unpublished_files,
)

# Lets other pages link back here, at no cost in queries.
IS_GETTING_STARTED = "is_getting_started"


def start(request: SignedInRequest) -> HttpResponse:
    steps, invited, link = steps_of(request.user), None, None
    form = NameForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            name = form.cleaned_data["name"]
            invited, link = invite(actor=request.user, name=name, roles=[Role.REVIEWER], groups=[])
            form, steps = NameForm(), steps_of(request.user)
    request.session[IS_GETTING_STARTED] = is_getting_started(request.user)
    context = {"steps": steps, "form": form, "invited": invited, "link": link}
    context["unpublished"] = unpublished_files(request.user)
    return render(request, "onboarding/start.html", context)


@require_POST
def dismiss(request: SignedInRequest) -> HttpResponse:
    dismiss_steps(actor=request.user)
    request.session.pop(IS_GETTING_STARTED, None)
    return redirect("home")

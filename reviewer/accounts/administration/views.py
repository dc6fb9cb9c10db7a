from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from reviewer.accounts import authenticators, credentials
from reviewer.accounts.actors import Permission, SignedInRequest, may, require
from reviewer.accounts.administration import directory
from reviewer.accounts.administration.actions import invite, set_membership
from reviewer.accounts.administration.directory import PeopleQuery, person_for
from reviewer.accounts.administration.forms import AccessForm, InvitationForm, NameForm, PolicyForm
from reviewer.accounts.forms import refusals_shown_on
from reviewer.accounts.groups import add_group
from reviewer.accounts.models import Person, Role
from reviewer.accounts.people import change_person, find_person
from reviewer.accounts.sso import admission
from reviewer.accounts.views.tokens import token_panel
from reviewer.refusals import Invalid
from reviewer.schemas import parse_query
from spans.models import EVERYONE


def people(request: SignedInRequest) -> HttpResponse:
    query, link, invited = parse_query(PeopleQuery, request.GET), None, None
    require(request.user, Permission.ADMINISTER)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            invited, link = invite(actor=request.user, **form.cleaned_data)
            form = InvitationForm()
    context = {
        "form": form,
        "new_link": link,
        "person": invited,
        "query": query,
        "page": directory.find_people(request.user, query),
        "roles": Role.choices,
        "invitations": directory.invitations(request.user).order_by("-pk")[:50],
    }
    return render(request, "administration/people.html", context)


def person(request: SignedInRequest, person_id: int) -> HttpResponse:
    person, link = person_for(request.user, person_id), None
    access = {"roles": person.roles, "groups": sorted(person.group_names)}
    form = AccessForm(request.POST if "access" in request.POST else None, initial=access)
    if form.is_valid():
        with refusals_shown_on(form):
            person = change_person(actor=request.user, person=person, **form.cleaned_data)
            return _done(request, person, "Their roles and groups are saved.")
    if "new_link" in request.POST:
        link = credentials.issue_link(actor=request.user, person=person)
    context = {"person": person, "form": form, "new_link": link, "access": access}
    context |= {"links": credentials.recent_links(person), **token_panel(request, person)}
    return render(request, "administration/person.html", context)


@require_POST
def set_active(request: SignedInRequest, person_id: int, active: bool) -> HttpResponse:
    person = person_for(request.user, person_id)
    person = change_person(actor=request.user, person=person, active=active)
    return _done(request, person, f"The account is {'reactivated' if active else 'deactivated'}.")


@require_POST
def revoke_link(request: SignedInRequest, person_id: int, link_id: int) -> HttpResponse:
    person = person_for(request.user, person_id)
    credentials.revoke_link(actor=request.user, person=person, link_id=link_id)
    return _done(request, person, "The link no longer works.")


@require_POST
def reset_authenticator(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = person_for(request.user, person_id)
    authenticators.reset_authenticator(actor=request.user, person=person)
    return _done(request, person, "Their authenticator app is reset, and they are signed out.")


@require_POST
def disconnect(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = admission.disconnect(actor=request.user, person=person_for(request.user, person_id))
    return _done(request, person, "Single sign-on is disconnected. Make them a sign-in link.")


def groups(request: SignedInRequest) -> HttpResponse:
    context = {"groups": directory.group_sizes(request.user)}
    form = NameForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            group = add_group(actor=request.user, **form.cleaned_data)
            return redirect(reverse("administration:members", query={"group": group.name}))
    return render(request, "administration/groups.html", context | {"form": form})


def members(request: SignedInRequest) -> HttpResponse:
    query = parse_query(PeopleQuery, request.GET)
    group = directory.group_for(request.user, query.group)
    form = NameForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            person, joins = find_person(form.cleaned_data["name"]), "remove" not in request.POST
            if person is None:
                raise Invalid(f"Nobody is called {form.cleaned_data['name']!r}.")
            set_membership(actor=request.user, person=person, group=group, member=joins)
            messages.success(request, f"{person.username} is {'added' if joins else 'removed'}.")
            return redirect(request.get_full_path())
    is_built_in = group.name == EVERYONE
    context = {"group": group, "form": form, "page": directory.find_people(request.user, query)}
    return render(request, "administration/members.html", context | {"built_in": is_built_in})


def sign_in(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.ADMINISTER)
    if request.method == "POST":
        form = PolicyForm(request.POST)
        if not form.is_valid():
            raise Invalid("Codes are either required or optional.")
        codes = form.cleaned_data["codes"]
        authenticators.require_codes(actor=request.user, required=codes == "required")
        messages.success(request, f"Codes are {codes}.")
        return redirect("administration:sign_in")
    active = Person.objects.filter(is_active=True)
    context = {
        "active": active.count(),
        "enrolled": active.exclude(authenticator="").count(),
        "callback": f"{settings.PUBLIC_URL}{reverse('accounts:sso_callback')}",
        "proxies": settings.ALLAUTH_TRUSTED_PROXY_COUNT,
        "address": get_adapter().get_client_ip(request),
    }
    return render(request, "administration/sign_in.html", context)


def _done(request: SignedInRequest, person: Person, message: str) -> HttpResponse:
    messages.success(request, message)
    if person == request.user and not may(person, Permission.ADMINISTER):
        return redirect("home")
    return redirect("administration:person", person.pk)

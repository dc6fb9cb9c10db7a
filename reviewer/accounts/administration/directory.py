"""The lists that admins see, for pages and the API alike."""

import re

from django.db.models import Count, Prefetch, QuerySet
from django.db.models.functions import Lower

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.administration.schemas import GroupOut
from reviewer.accounts.credentials import pending_links
from reviewer.accounts.groups import group_name
from reviewer.accounts.models import Person, Role, SignInLink
from reviewer.accounts.people import holding
from reviewer.paging import Page, paginate
from reviewer.refusals import NotFound
from reviewer.schemas import Input, Name
from spans.models import Group


class PeopleQuery(Input):
    q: Name = ""
    role: Role | None = None
    group: Name = ""
    cursor: Name | None = None


def find_people(actor: Actor, query: PeopleQuery) -> Page[Person]:
    require(actor, Permission.ADMINISTER)
    people = Person.objects.prefetch_related(Prefetch("groups", Group.objects.order_by("name")))
    for word in Person.normalize_username(query.q).split():
        people = people.filter(username__iregex=re.escape(word))
    if query.role:
        people = people.filter(holding(query.role))
    if query.group:
        people = people.filter(groups=group_name(query.group))
    return paginate(people.annotate(place=Lower("username")), query.cursor, order="place")


def person_for(actor: Actor, person_id: int) -> Person:
    require(actor, Permission.ADMINISTER)
    if person := Person.objects.filter(pk=person_id).first():
        return person
    raise NotFound("person")


def group_for(actor: Actor, name: str) -> Group:
    require(actor, Permission.ADMINISTER)
    if group := Group.objects.filter(name=group_name(name)).first():
        return group
    raise NotFound("group")


def invitations(actor: Actor) -> QuerySet[SignInLink]:
    """Every link that would still sign someone in."""
    require(actor, Permission.ADMINISTER)
    return pending_links().exclude(person=None).select_related("person", "issued_by")


def group_sizes(actor: Actor) -> list[GroupOut]:
    """Counts active members only."""
    require(actor, Permission.ADMINISTER)
    memberships = Person.groups.through.objects.filter(person__is_active=True)
    counts = dict(memberships.values_list("group").annotate(Count("pk")))
    names = Group.objects.order_by("name").values_list("name", flat=True)
    return [GroupOut(name=name, members=counts.get(name, 0)) for name in names]

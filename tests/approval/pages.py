"""Signing and reading pages, as a browser would."""

import re
from html import unescape

from django.utils.html import strip_tags

from reviewer.accounts.people import set_password
from tests import workspace
from tests.review.screen import Screen
from tests.workspace import TRAVEL

PASSWORD = "seven herons wade upstream"


def words(response):
    return " ".join(unescape(strip_tags(response.text)).split())


def read(member, answer):
    response = member.pages.get(answer["url"])
    assert response.status_code == 200
    return words(response)


def give_password(member):
    member.actor = set_password(actor=member.actor, password=PASSWORD)
    member.pages.force_login(member.actor)


def sign_in_again(member):
    if not member.actor.has_usable_password():
        give_password(member)
    assert member.pages.post("/account/confirm/", {"password": PASSWORD}).status_code == 302


def sign_path(answer):
    return f"/answers/{answer['id']}/sign/"


def shown_to(member, answer):
    return Screen(member.pages.get(sign_path(answer))).fields.get("shown", "")


def try_to_sign(member, answer, shown=None):
    sign_in_again(member)
    return member.pages.post(sign_path(answer), {"shown": shown or shown_to(member, answer)})


def sign(member, answer):
    assert try_to_sign(member, answer).url == f"/answers/{answer['id']}/"


def lower_the_fare(**more):
    return workspace.document("travel", TRAVEL.replace("$500", "$300"), **more)


def trays(member):
    """The counts on the queue page that are not zero."""
    found = re.findall(r'>([^<>]+) <span class="count[^>]*>(\d+)', member.pages.get("/queue/").text)
    return {name: int(count) for name, count in found if count != "0"}


def listed_in(member, **query):
    page = member.pages.get("/queue/", query)
    assert page.status_code == 200
    return re.findall(r'href="/answers/([\w-]+)/" dir', page.text)

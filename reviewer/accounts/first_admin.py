"""The link that `serve` prints on an installation without an admin."""

from django.db import transaction

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import DeadLink, digest, pending_links, revoke, spend_link
from reviewer.accounts.models import Person, Role
from reviewer.accounts.people import add_person, has_admin, set_password
from reviewer.ledger.snapshots import record_settings


def check_welcome_link(secret: str) -> None:
    if has_admin() or not pending_links().filter(digest=digest(secret), person=None).exists():
        raise DeadLink


@transaction.atomic
def create_first_admin(*, secret: str, name: str, password: str) -> Person:
    # Each start printed another link. Locking them all lets only one make an admin.
    links = list(pending_links().filter(person=None).order_by("pk").select_for_update())
    check_welcome_link(secret)
    person = add_person(actor=OPERATOR, name=name, roles=[Role.ADMIN, Role.LEAD])
    used = spend_link(secret)
    record_settings(person, used)
    revoke(person, [link for link in links if link != used])
    return set_password(actor=person, password=password)

"""Who may do what. A role says what; groups, through `Readership.open_to`, say to which text."""

from enum import Enum

from django.db.models import QuerySet
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from reviewer.accounts.models import Assistant, Person, Role
from reviewer.refusals import Forbidden, NotFound
from spans.models import Document, Group


class Operator:
    """Whoever runs a command or a job. They hold the database, so no role or group limits them."""

    ledger_name = "system"

    @property
    def group_names(self) -> frozenset[str]:
        return frozenset(Group.objects.values_list("name", flat=True))

    @property
    def query_key(self) -> frozenset[str]:
        return self.group_names


OPERATOR = Operator()

Actor = Person | Assistant | Operator


class SignedInRequest(HttpRequest):
    htmx: HtmxDetails
    user: Person


class TokenRequest(HttpRequest):
    auth: Person | Assistant


class Permission(Enum):
    ASK = "ask a question", (Role.READER, Role.REVIEWER, Role.LEAD)
    READ_ANSWERS = "read answers", (Role.REVIEWER, Role.LEAD, Role.AUDITOR)
    REVIEW = "review claims", (Role.REVIEWER, Role.LEAD)
    MANAGE_SOURCES = "manage documents", (Role.LIBRARIAN, Role.LEAD)
    RULE = "settle escalations or undo another person's decision", (Role.LEAD,)
    RUN_QUEUE = "assign, retire or raise the risk of answers", (Role.LEAD,)
    SIGN_OFF = "sign off an answer", (Role.LEAD,)
    AUDIT = "read the audit record", (Role.AUDITOR, Role.LEAD)
    SEE_RESULTS = "see insights and the evaluation set", (Role.LEAD,)
    MANAGE_ASSISTANTS = "manage assistants", (Role.LEAD,)
    PURGE = "purge text, or place or lift a legal hold", (Role.LEAD,)
    ADMINISTER = "manage people and jobs", (Role.ADMIN,)

    def __init__(self, deed: str, roles: tuple[Role, ...]) -> None:
        self.deed, self.roles = deed, roles


def may(actor: Actor, permission: Permission) -> bool:
    if isinstance(actor, Person):
        return actor.is_active and any(role in actor.roles for role in permission.roles)
    return isinstance(actor, Operator)


def require(actor: Actor, permission: Permission) -> None:
    if not may(actor, permission):
        raise Forbidden(f"To {permission.deed} you need the role {' or '.join(permission.roles)}.")


def as_person(actor: Actor) -> Person:
    if not isinstance(actor, Person):
        raise Forbidden("Only a person can do this, not an assistant.")
    return actor


def as_assistant(actor: Actor) -> Assistant:
    if not isinstance(actor, Assistant):
        raise Forbidden("Answers are sent with an assistant's token, not a person's.")
    return actor


def readable_documents(actor: Actor) -> QuerySet[Document]:
    return Document.objects.readable_by(actor.group_names)


def managed_assistants(actor: Actor) -> QuerySet[Assistant]:
    """Whoever manages one can take its token, so they must be in all of its groups already."""
    require(actor, Permission.MANAGE_ASSISTANTS)
    others = Group.objects.exclude(name__in=actor.group_names)
    within = Assistant.objects.exclude(reviewers__in=others).exclude(groups__in=others)
    return within.exclude(user_groups__in=others).order_by("name")


def askable_assistants(person: Person) -> QuerySet[Assistant]:
    """The gate credits whoever asks with the assistant's user groups, so they must be in them."""
    require(person, Permission.ASK)
    others = Group.objects.exclude(name__in=person.group_names)
    offered = Assistant.objects.filter(open_to_asking=True)
    return offered.exclude(user_groups__in=others).order_by("name")


def access_assistant(actor: Actor, assistant_id: int) -> Assistant:
    if assistant := managed_assistants(actor).filter(pk=assistant_id).first():
        return assistant
    raise NotFound("assistant")

"""The `CLAIMDESK_SSO_` variables. A misspelt or malformed one is refused."""

from typing import Annotated
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from pydantic import AfterValidator, ConfigDict, Json, SecretStr

from reviewer.accounts.groups import valid_group_names
from reviewer.accounts.models import Role
from reviewer.refusals import Invalid
from reviewer.schemas import Input, parse

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_secure(address: str) -> bool:
    url = urlsplit(address)
    return url.scheme == "https" or (url.scheme == "http" and url.hostname in LOOPBACK)


def _secure(address: str) -> str:
    if not is_secure(address):
        raise ValueError("must begin with https://")
    return address


class Grant(Input):
    """What the members of one of the provider's groups get."""

    roles: list[Role] = []
    groups: Annotated[set[str], AfterValidator(valid_group_names)] = set()


class Configuration(Input):
    model_config = ConfigDict(alias_generator=lambda field: f"CLAIMDESK_SSO_{field.upper()}")

    issuer: Annotated[str, AfterValidator(_secure)]
    client_id: str
    client_secret: SecretStr
    mapping: Json[dict[str, Grant]]
    label: str = "single sign-on"
    scopes: str = "profile email"
    groups_claim: str = "groups"
    name_claim: str = "preferred_username"


def configuration() -> Configuration | None:
    try:
        return parse(Configuration, settings.SINGLE_SIGN_ON) if settings.SINGLE_SIGN_ON else None
    except Invalid as cause:
        raise ImproperlyConfigured(f"Single sign-on: {cause}") from None

"""Who the provider says someone is, and what the mapping gives them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # Commands import this, and pydantic would slow their start.
    from reviewer.accounts.sso.configuration import Configuration

CLOCK_SKEW_SECONDS = 30


@dataclass(frozen=True)
class Identity:
    key: str  # Issuer and subject: only they are promised to be unique and never reassigned.
    name: str
    roles: frozenset[str]
    groups: frozenset[str]
    authenticated_at: float | None


def identity_from(claims: Mapping[str, Any], configuration: "Configuration") -> Identity:
    theirs = _strings(claims.get(configuration.groups_claim))
    grants = [grant for group, grant in configuration.mapping.items() if group in theirs]
    names = (claims.get(claim) for claim in (configuration.name_claim, "email", "name", "sub"))
    auth_time = claims.get("auth_time")
    return Identity(
        key=f"{claims['iss']} {claims['sub']}",
        name=next(name for name in names if name and isinstance(name, str)),
        roles=frozenset(role for grant in grants for role in grant.roles),
        groups=frozenset(group for grant in grants for group in grant.groups),
        authenticated_at=auth_time if isinstance(auth_time, int | float) else None,
    )


def _strings(claim: object) -> set[str]:
    """Some providers send a lone group bare, and some send a map whose keys are the groups."""
    values = claim if isinstance(claim, list | dict) else [claim]
    return {value for value in values if isinstance(value, str)}

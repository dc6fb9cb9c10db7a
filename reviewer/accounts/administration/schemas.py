"""What the API takes and gives about people."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, Field, StrictBool

from reviewer.accounts.models import Person, Role, SignInLink, Token
from reviewer.paging import Page
from reviewer.schemas import Input, Name

Roles = Annotated[list[Role], Field(min_length=1, max_length=20)]
Groups = Annotated[list[Name], Field(max_length=500)]


class NameIn(Input):
    name: Name


class InvitationIn(NameIn):
    roles: Roles
    groups: Groups = []


class PersonChangesIn(Input):
    """What is left out stays as it is."""

    roles: Roles | None = None
    groups: Groups | None = None
    active: StrictBool | None = None


class Policy(Input):
    require_code: StrictBool


class PersonOut(BaseModel):
    id: int
    name: str
    roles: list[str]
    groups: list[str]
    active: bool
    single_sign_on: bool
    authenticator: bool
    last_signed_in: datetime | None

    @classmethod
    def of(cls, person: Person) -> Self:
        return cls(
            id=person.pk,
            name=person.username,
            roles=person.roles,
            groups=sorted(group.name for group in person.groups.all()),
            active=person.is_active,
            single_sign_on=bool(person.sso_identity),
            authenticator=bool(person.authenticator),
            last_signed_in=person.last_login,
        )


class PeopleOut(BaseModel):
    results: list[PersonOut]
    next_cursor: str | None


class NewLinkOut(BaseModel):
    person: PersonOut
    link: str


class LinkOut(BaseModel):
    id: int
    person: int | None
    issued_by: int | None
    state: str
    created_at: datetime
    expires_at: datetime
    used_at: datetime | None

    @classmethod
    def of(cls, link: SignInLink) -> Self:
        return cls(
            id=link.pk,
            person=link.person_id,
            issued_by=link.issued_by_id,
            state=link.state,
            created_at=link.created_at,
            expires_at=link.expires_at,
            used_at=link.used_at,
        )


class LinksOut(BaseModel):
    results: list[LinkOut]
    next_cursor: str | None

    @classmethod
    def of(cls, page: Page[SignInLink]) -> Self:
        return cls(results=[LinkOut.of(link) for link in page.rows], next_cursor=page.next_cursor)


class TokenOut(BaseModel):
    id: int
    name: str
    issued_by: int | None
    created_at: datetime

    @classmethod
    def of(cls, token: Token) -> Self:
        return cls(
            id=token.pk, name=token.name, issued_by=token.issued_by_id, created_at=token.created_at
        )


class TokensOut(BaseModel):
    results: list[TokenOut]
    next_cursor: str | None

    @classmethod
    def of(cls, page: Page[Token]) -> Self:
        return cls(results=[TokenOut.of(each) for each in page.rows], next_cursor=page.next_cursor)


class NewTokenOut(TokenOut):
    token: str


class GroupOut(BaseModel):
    name: str
    members: int


class GroupsOut(BaseModel):
    results: list[GroupOut]

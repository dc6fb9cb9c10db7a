from ninja import Query, Router, Status

from reviewer.accounts import authenticators, credentials
from reviewer.accounts.actors import Actor, Permission, TokenRequest, as_person, require
from reviewer.accounts.administration import directory, schemas
from reviewer.accounts.administration.actions import invite
from reviewer.accounts.administration.directory import PeopleQuery, person_for
from reviewer.accounts.administration.schemas import LinksOut, NewLinkOut, PersonOut, Policy
from reviewer.accounts.groups import add_group
from reviewer.accounts.models import Person
from reviewer.accounts.people import change_person
from reviewer.accounts.sso.admission import disconnect
from reviewer.paging import paginate
from reviewer.schemas import refuse_unknown

router = Router(tags=["People"])

DONE = Status(204, None)


@router.get("/me", response=PersonOut)
def me(request: TokenRequest) -> PersonOut:
    """The person whose token this is."""
    refuse_unknown(request.GET, [])
    return PersonOut.of(as_person(request.auth))


@router.get("/people", response=schemas.PeopleOut)
def list_people(request: TokenRequest, query: Query[PeopleQuery]) -> schemas.PeopleOut:
    refuse_unknown(request.GET, PeopleQuery.model_fields)
    page = directory.find_people(request.auth, query)
    people = [PersonOut.of(person) for person in page.rows]
    return schemas.PeopleOut(results=people, next_cursor=page.next_cursor)


@router.post("/people", response={201: NewLinkOut})
def invite_person(request: TokenRequest, body: schemas.InvitationIn) -> Status[NewLinkOut]:
    """Add a person. Their one-time link is given only here."""
    person, link = invite(actor=request.auth, **dict(body))
    return Status(201, NewLinkOut(person=PersonOut.of(person), link=link))


@router.get("/people/{person_id}", response=PersonOut)
def get_person(request: TokenRequest, person_id: int) -> PersonOut:
    refuse_unknown(request.GET, [])
    return PersonOut.of(person_for(request.auth, person_id))


@router.patch("/people/{person_id}", response=PersonOut)
def update_person(
    request: TokenRequest, person_id: int, body: schemas.PersonChangesIn
) -> PersonOut:
    """Replace their roles or groups, or deactivate or reactivate them."""
    person = person_for(request.auth, person_id)
    return PersonOut.of(change_person(actor=request.auth, person=person, **dict(body)))


@router.delete("/people/{person_id}/authenticator", response={204: None})
def reset_authenticator(request: TokenRequest, person_id: int) -> Status[None]:
    person = person_for(request.auth, person_id)
    authenticators.reset_authenticator(actor=request.auth, person=person)
    return DONE


@router.delete("/people/{person_id}/single-sign-on", response={204: None})
def disconnect_single_sign_on(request: TokenRequest, person_id: int) -> Status[None]:
    disconnect(actor=request.auth, person=person_for(request.auth, person_id))
    return DONE


@router.get("/invitations", response=LinksOut)
def list_invitations(request: TokenRequest, cursor: str | None = None) -> LinksOut:
    """Every link that would still sign someone in."""
    refuse_unknown(request.GET, ["cursor"])
    return LinksOut.of(paginate(directory.invitations(request.auth), cursor))


@router.get("/people/{person_id}/links", response=LinksOut)
def list_links(request: TokenRequest, person_id: int, cursor: str | None = None) -> LinksOut:
    refuse_unknown(request.GET, ["cursor"])
    return LinksOut.of(paginate(_self_or_other(request.auth, person_id).links.all(), cursor))


@router.post("/people/{person_id}/links", response={201: NewLinkOut})
def issue_link(request: TokenRequest, person_id: int) -> Status[NewLinkOut]:
    person = person_for(request.auth, person_id)
    link = credentials.issue_link(actor=request.auth, person=person)
    return Status(201, NewLinkOut(person=PersonOut.of(person), link=link))


@router.delete("/people/{person_id}/links/{link_id}", response={204: None})
def revoke_link(request: TokenRequest, person_id: int, link_id: int) -> Status[None]:
    person = person_for(request.auth, person_id)
    credentials.revoke_link(actor=request.auth, person=person, link_id=link_id)
    return DONE


@router.get("/people/{person_id}/tokens", response=schemas.TokensOut)
def list_person_tokens(
    request: TokenRequest, person_id: int, cursor: str | None = None
) -> schemas.TokensOut:
    refuse_unknown(request.GET, ["cursor"])
    tokens = credentials.live_tokens(request.auth, _self_or_other(request.auth, person_id))
    return schemas.TokensOut.of(paginate(tokens, cursor))


@router.post("/people/{person_id}/tokens", response={201: schemas.NewTokenOut})
def issue_person_token(
    request: TokenRequest, person_id: int, body: schemas.NameIn
) -> Status[schemas.NewTokenOut]:
    """The token itself is given only here."""
    person = _self_or_other(request.auth, person_id)
    secret = credentials.issue_token(actor=request.auth, holder=person, name=body.name)
    token = schemas.TokenOut.of(person.tokens.get(digest=credentials.digest(secret)))
    return Status(201, schemas.NewTokenOut(**dict(token), token=secret))


@router.delete("/people/{person_id}/tokens/{token_id}", response={204: None})
def revoke_person_token(request: TokenRequest, person_id: int, token_id: int) -> Status[None]:
    person = _self_or_other(request.auth, person_id)
    credentials.revoke_token(actor=request.auth, holder=person, token_id=token_id)
    return DONE


@router.get("/groups", response=schemas.GroupsOut)
def list_groups(request: TokenRequest) -> schemas.GroupsOut:
    """For a group's members, list people with `group`."""
    refuse_unknown(request.GET, [])
    return schemas.GroupsOut(results=directory.group_sizes(request.auth))


@router.post("/groups", response={201: schemas.GroupOut})
def create_group(request: TokenRequest, body: schemas.NameIn) -> Status[schemas.GroupOut]:
    group = add_group(actor=request.auth, name=body.name)
    return Status(201, schemas.GroupOut(name=group.name, members=0))


@router.get("/sign-in-policy", response=Policy)
def get_policy(request: TokenRequest) -> Policy:
    refuse_unknown(request.GET, [])
    require(request.auth, Permission.ADMINISTER)
    return Policy(require_code=authenticators.code_is_required())


@router.put("/sign-in-policy", response=Policy)
def set_policy(request: TokenRequest, body: Policy) -> Policy:
    authenticators.require_codes(actor=request.auth, required=body.require_code)
    return body


def _self_or_other(actor: Actor, person_id: int) -> Person:
    is_self = isinstance(actor, Person) and actor.pk == person_id
    return as_person(actor) if is_self else person_for(actor, person_id)

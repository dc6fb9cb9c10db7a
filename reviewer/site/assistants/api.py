from ninja import Router, Status
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest, access_assistant, managed_assistants
from reviewer.accounts.assistants import (
    Terms,
    add_assistant,
    change_assistant,
)
from reviewer.accounts.credentials import digest, issue_token, live_tokens, revoke_token
from reviewer.accounts.models import Assistant
from reviewer.schemas import Input, Name
from reviewer.site.assistants.rules import resolved

router = Router(tags=["Administration"])


class AssistantIn(Terms):
    name: Name
    reviewers: Name


class AssistantOut(AssistantIn):
    id: int
    retention_days: int | None  # Set under /retention/periods, which asks for confirmation.


class AssistantsOut(BaseModel):
    results: list[AssistantOut]


class AssistantTokenIn(Input):
    name: Name = ""


class AssistantTokenOut(BaseModel):
    id: int
    name: str
    token: str | None = None


class AssistantTokensOut(BaseModel):
    results: list[AssistantTokenOut]


@router.get("/assistants", response=AssistantsOut)
def get_assistants(request: TokenRequest) -> AssistantsOut:
    """Those whose groups you are all in."""
    return AssistantsOut(results=list(map(_out, managed_assistants(request.auth))))


@router.post("/assistants", response={201: AssistantOut})
def post_assistant(request: TokenRequest, body: AssistantIn) -> Status[AssistantOut]:
    """Add an assistant. It can be given only groups that you are in."""
    terms = _given(request, body)
    del terms["name"], terms["reviewers"]
    added = add_assistant(actor=request.auth, name=body.name, reviewers=body.reviewers, **terms)
    return Status(201, _out(added))


@router.patch("/assistants/{int:assistant_id}", response=AssistantOut)
def patch_assistant(request: TokenRequest, assistant_id: int, body: Terms) -> AssistantOut:
    """Replace the settings that are given."""
    found = access_assistant(request.auth, assistant_id)
    return _out(change_assistant(actor=request.auth, assistant=found, **_given(request, body)))


@router.get("/assistants/{int:assistant_id}/tokens", response=AssistantTokensOut)
def get_assistant_tokens(request: TokenRequest, assistant_id: int) -> AssistantTokensOut:
    """Its tokens that are not revoked, without their secrets."""
    tokens = live_tokens(request.auth, access_assistant(request.auth, assistant_id))
    return AssistantTokensOut(results=[AssistantTokenOut(id=x.pk, name=x.name) for x in tokens])


@router.post("/assistants/{int:assistant_id}/tokens", response={201: AssistantTokenOut})
def post_assistant_token(
    request: TokenRequest, assistant_id: int, body: AssistantTokenIn
) -> Status[AssistantTokenOut]:
    """Make a token. It is given only this once."""
    found = access_assistant(request.auth, assistant_id)
    secret = issue_token(actor=request.auth, holder=found, name=body.name)
    token = found.tokens.get(digest=digest(secret))
    return Status(201, AssistantTokenOut(id=token.pk, name=token.name, token=secret))


@router.delete("/assistants/{int:assistant_id}/tokens/{int:token_id}", response={204: None})
def delete_assistant_token(request: TokenRequest, assistant_id: int, token_id: int) -> Status[None]:
    """Revoke a token."""
    found = access_assistant(request.auth, assistant_id)
    revoke_token(actor=request.auth, holder=found, token_id=token_id)
    return Status(204, None)


def _given(request: TokenRequest, body: Terms) -> dict[str, object]:
    terms: dict[str, object] = body.model_dump(exclude_unset=True)
    return (
        terms | {"risk_rules": resolved(request.auth, body.risk_rules)}
        if body.risk_rules
        else terms
    )


def _out(assistant: Assistant) -> AssistantOut:
    return AssistantOut.model_validate({"id": assistant.pk, **assistant.recorded_settings()})

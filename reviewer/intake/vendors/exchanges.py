"""From a vendor's response, and the request that it answers, to an answer for the gate."""

import re
from types import ModuleType
from typing import Annotated, Any

from pydantic import AwareDatetime, ValidationError

from reviewer.accounts.models import Risk
from reviewer.intake.inputs import AnswerIn, RequesterIn
from reviewer.intake.vendors import (
    anthropic,
    bedrock_converse,
    bedrock_retrieve,
    cohere,
    gemini,
    langchain,
    llamaindex,
    openai,
)
from reviewer.intake.vendors.reply import Reply
from reviewer.refusals import Invalid
from reviewer.schemas import Input, Name, NotBlank, NullIsEmpty, Text, describe, parse

NO_QUESTION = "(The question was not recorded.)"

# Each module has a `Request`, a `Response`, and `read` from those two to a `Reply`.
VENDORS: dict[str, ModuleType] = {
    "anthropic": anthropic,
    "openai": openai,
    "cohere": cohere,
    "bedrock": bedrock_retrieve,
    "gemini": gemini,
    "langchain": langchain,
    "llamaindex": llamaindex,
}
_OTHER_NAMES = {
    "claude": "anthropic",
    "responses": "openai",
    "converse": "bedrock",
    "aws": "bedrock",
    "amazon": "bedrock",
    "google": "gemini",
    "vertex": "gemini",
}


class ExchangeIn(Input):
    response: dict[str, Any]
    request: dict[str, Any] | None = None
    question: Annotated[Text, NotBlank] | None = None
    external_id: Annotated[Name, NotBlank] | None = None
    requester: RequesterIn | None = None
    answered_at: AwareDatetime | None = None
    model: Name | None = None
    prompt_version: Name | None = None
    risk: Risk | None = None
    metadata: Annotated[dict[str, Any], NullIsEmpty] = {}


def vendor_named(name: str) -> str | None:
    """However it is spelt: `OpenAI-Responses`, `llama_index`, `bedrock-converse`."""
    letters = re.sub("[^a-z]", "", name.lower())
    names = {vendor: vendor for vendor in VENDORS} | _OTHER_NAMES
    return next((vendor for each, vendor in names.items() if letters.startswith(each)), None)


def vendor_of(sent: object) -> str | None:
    """Whose response this looks like."""
    response = sent["response"] if isinstance(sent, dict) and _is_wrapped(sent) else sent
    match response:
        case {"candidates": list()}:
            return "gemini"
        case {"output": list()}:
            return "openai"
        case {"output": dict()}:
            return "bedrock"
        case {"message": dict()}:
            return "cohere"
        case {"source_nodes": list()}:
            return "llamaindex"
        case {"type": "message", "content": list()}:
            return "anthropic"
        case {"context": list(), "answer": _} | {"source_documents": _} | {"type": "ai"}:
            return "langchain"
    return None


def read_exchange(vendor: str, sent: object) -> AnswerIn:
    """`sent` is an `ExchangeIn`, or a bare response."""
    if not isinstance(sent, dict):
        raise Invalid("Send a JSON object: the response, or {request, response}.")
    exchange = parse(ExchangeIn, sent if _is_wrapped(sent) else _wrapped(sent))
    try:
        reply = _reply(vendor, exchange)
    except Invalid as cause:
        likely = vendor_of(sent)
        hint = f" It looks like the format {likely}." if likely not in (None, vendor) else ""
        raise Invalid(f"Not readable as {vendor}: {str(cause).rstrip('.')}.{hint}") from None
    given = exchange.model_dump(exclude={"request", "response"}, exclude_none=True)
    noted = {"response_id": reply.response_id} if reply.response_id else {}
    metadata = {**noted, **reply.repairs, **exchange.metadata}
    question = reply.question if reply.question.strip() else NO_QUESTION
    return parse(AnswerIn, {"question": question, **reply.fields(), **given, "metadata": metadata})


def _is_wrapped(sent: dict[str, Any]) -> bool:
    return isinstance(sent.get("response"), dict) or "request" in sent


def _wrapped(response: dict[str, Any]) -> dict[str, Any]:
    """No vendor uses these names for anything else."""
    ours = ("question", "external_id", "requester", "answered_at", "prompt_version", "risk")
    return {"response": response} | {name: response[name] for name in ours if name in response}


def _reply(vendor: str, exchange: ExchangeIn) -> Reply:
    module = VENDORS[vendor]
    match vendor, exchange.response:
        case "bedrock", {"output": {"message": _}}:
            module = bedrock_converse
    bodies = []
    for name, schema in (("request", module.Request), ("response", module.Response)):
        try:
            bodies.append(schema.model_validate(getattr(exchange, name) or {}))
        except ValidationError as error:
            errors = (each | {"loc": (name, *each["loc"])} for each in error.errors())
            raise Invalid(describe(errors)) from None
    reply: Reply = module.read(*bodies)
    return reply

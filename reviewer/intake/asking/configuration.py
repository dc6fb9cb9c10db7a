"""Which model writes answers, if any, and how asking it can fail."""

import re
from dataclasses import dataclass, field
from importlib.util import find_spec

from django.conf import settings

from reviewer.refusals import Refusal

COMPATIBLE = "compatible"  # Any other server that speaks OpenAI's protocol.

# Named here, so that no variable which a vendor's library reads can send text elsewhere.
_ADDRESSES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_KEYS = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY", COMPATIBLE: "LLM_KEY"}


class ModelFailed(Refusal):
    """Its message never has the server's own words, which may repeat a document's."""

    status = 502

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} No answer was stored.")


class ModelUnavailable(ModelFailed):
    status = 503


class ModelTimedOut(ModelFailed):
    status = 504


@dataclass(frozen=True)
class Model:
    protocol: str
    name: str
    url: str
    seconds: int  # For one question, retries included.
    key: str = field(repr=False)


def has_model() -> bool:
    return bool(settings.LLM or settings.LLM_URL)


def configured_model() -> Model:
    protocol, _, name = settings.LLM.partition(":")
    if protocol not in _ADDRESSES:
        protocol, name = COMPATIBLE, settings.LLM  # Such a name may have a colon of its own.
    url = settings.LLM_URL or _ADDRESSES.get(protocol, "")
    key = getattr(settings, _KEYS[protocol])
    if not (name and url) or len(settings.LLM) > 200:
        raise _not_set_up(
            "set CLAIMDESK_LLM to openai:MODEL or anthropic:MODEL, or to a model's name with "
            "CLAIMDESK_LLM_URL"
        )
    if not re.match("https?://[^/]", url):
        raise _not_set_up("begin CLAIMDESK_LLM_URL with http:// or https://")
    if not (key or settings.LLM_URL):
        raise _not_set_up(f"set {_KEYS[protocol]}")
    if not all(map(find_spec, ("pydantic_ai", "openai", "anthropic"))):
        raise _not_set_up("install Claimdesk with its llm extra")
    return Model(protocol, name, url, settings.LLM_TIMEOUT, key or "none")


def _not_set_up(remedy: str) -> ModelUnavailable:
    return ModelUnavailable(f"The model is not set up: whoever runs Claimdesk must {remedy}.")

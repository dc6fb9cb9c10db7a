"""Putting a prompt to a model. Import this only when one is configured: it needs the llm extra."""

import asyncio
import logging
from typing import Any

import pydantic_ai
from anthropic import AsyncAnthropic
from openai import AsyncOpenAI
from pydantic_ai import Agent, ModelRetry, NativeOutput, StructuredDict, ToolOutput, exceptions
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

from reviewer.intake.asking.configuration import (
    COMPATIBLE,
    Model,
    ModelFailed,
    ModelTimedOut,
    ModelUnavailable,
)
from reviewer.intake.asking.prompt import Prompt
from reviewer.intake.inputs import ClaimIn
from reviewer.refusals import Invalid

logger = logging.getLogger(__name__)
pydantic_ai.BANNER_ENABLED = False

RETRIES = 2  # Of a reply that is not valid, and of a request that the server could not take.
MOST_TOKENS = 4000
BE_BRIEF = "- Your last reply was too long. Be brief."

# The first that applies.
_FAILURES: list[tuple[type[Exception], type[ModelFailed], str]] = [
    (TimeoutError, ModelTimedOut, "The model did not answer in time. Try again."),
    (exceptions.ModelTimeoutError, ModelTimedOut, "The model did not answer in time. Try again."),
    (exceptions.ModelRateLimitError, ModelUnavailable, "The model is busy. Try again shortly."),
    (exceptions.ModelUnavailableError, ModelUnavailable, "The model is busy. Try again shortly."),
    (exceptions.ModelQuotaExceededError, ModelUnavailable, "The model's quota is used up."),
    (exceptions.ModelConnectionError, ModelFailed, "The model's server could not be reached."),
    (exceptions.ModelAuthenticationError, ModelFailed, "The model's server refused the key."),
    (exceptions.ModelNotFoundError, ModelFailed, "The server has no such model or address."),
    (exceptions.ModelContextWindowExceededError, ModelFailed, "The model's context is too small."),
    (exceptions.ContentFilterError, ModelFailed, "The model refused to answer."),
    (exceptions.OutputTokenLimitExceeded, ModelFailed, "The model's reply was cut off, twice."),
    (exceptions.UnexpectedModelBehavior, ModelFailed, "The model gave no valid reply."),
    (exceptions.AgentRunError, ModelFailed, "The model's server reported an error."),
]


def generate(model: Model, prompt: Prompt, *, seconds: float) -> tuple[list[ClaimIn], list[str]]:
    """Claims and unknowns, or `ModelFailed`. It may take long: never call it in a transaction."""
    try:
        return prompt.read(asyncio.run(asyncio.wait_for(_reply(model, prompt), seconds)))
    except (TimeoutError, exceptions.AgentRunError) as error:
        status = getattr(error, "status_code", "none")
        logger.warning("The model failed: %s, HTTP status %s", type(error).__name__, status)
        failures = (failure(cause) for kind, failure, cause in _FAILURES if isinstance(error, kind))
        raise next(failures) from None


async def _reply(model: Model, prompt: Prompt) -> object:
    connect = AsyncAnthropic if model.protocol == "anthropic" else AsyncOpenAI
    async with connect(
        base_url=model.url, api_key=model.key, timeout=model.seconds, max_retries=RETRIES
    ) as client:
        agent = _agent(model, client, prompt)
        try:
            return await _run(agent, prompt)
        except exceptions.OutputTokenLimitExceeded:
            return await _run(agent, prompt, BE_BRIEF)


async def _run(agent: Any, prompt: Prompt, reminder: str | None = None) -> object:
    async with agent.iter(prompt.message, instructions=reminder) as run:
        async for step in run:
            # Before it is read: it may parse, yet lack the very claim that held the exception.
            ending = step.model_response.finish_reason if Agent.is_call_tools_node(step) else None
            if ending == "length":
                raise exceptions.OutputTokenLimitExceeded("The reply was cut off.")
            if ending == "content_filter":
                raise exceptions.ContentFilterError("The reply was stopped.")
    return run.result.output


def _speaker(model: Model, client: Any) -> Any:
    if model.protocol == "anthropic":
        return AnthropicModel(model.name, provider=AnthropicProvider(anthropic_client=client))
    if model.protocol == COMPATIBLE:
        profile = {"supports_json_schema_output": True}
        provider = OpenAICompatibleProvider(COMPATIBLE, openai_client=client, profile=profile)
        return OpenAIChatModel(model.name, provider=provider)
    return OpenAIChatModel(model.name, provider=OpenAIProvider(openai_client=client))


def _agent(model: Model, client: Any, prompt: Prompt) -> Any:
    speaker, shape = _speaker(model, client), StructuredDict(prompt.schema, name="answer")
    # The vendors' strict form drops `minLength`, without which small models leave claims blank.
    native = NativeOutput(shape, strict=model.protocol != COMPATIBLE)
    is_enforced = speaker.profile.get("supports_json_schema_output")
    agent = Agent(
        speaker,
        instructions=prompt.instructions,
        output_type=native if is_enforced else ToolOutput(shape),
        retries=RETRIES,
        model_settings={"max_tokens": MOST_TOKENS},
    )
    agent.instrument = False

    def check(reply: object) -> object:
        try:
            prompt.read(reply)
        except Invalid as fault:
            raise ModelRetry(str(fault)) from None
        return reply

    agent.output_validator(check)
    return agent

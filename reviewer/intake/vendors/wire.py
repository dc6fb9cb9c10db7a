"""What the vendors' bodies have in common."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from pydantic import AliasGenerator, BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic.alias_generators import to_camel

T = TypeVar("T")

MOST_PARTS = 500  # Of an answer whose every citation may be looked for in each of them.


class Wire(BaseModel):
    """Only the fields that are read, whether the body came from the wire or from an SDK's dump."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def without_nulls(cls, sent: object) -> object:
        if not isinstance(sent, dict):
            raise ValueError("must be an object")
        return {name: value for name, value in sent.items() if value is not None}


class CamelWire(Wire):
    model_config = ConfigDict(
        alias_generator=AliasGenerator(validation_alias=to_camel), populate_by_name=True
    )


def _as_blocks(content: object) -> object:
    blocks = [content] if isinstance(content, str | dict) else content
    if not isinstance(blocks, list):
        return blocks
    return [{"type": "text", "text": x} if isinstance(x, str) else x for x in blocks]


Blocks = Annotated[list[T], BeforeValidator(_as_blocks)]  # A string stands for one text block.


class TextBlock(Wire):
    text: str = ""


class Message(Wire):
    role: str = "user"
    content: Blocks[TextBlock] = []


def last_question(messages: Sequence[Any]) -> str:
    """The last thing that the user wrote. A tool's result also comes in the user's name."""
    asked = (x.content for x in reversed(messages) if x.role in ("user", "human"))
    written = ("\n".join(block.text for block in blocks if block.text) for blocks in asked)
    return next(filter(str.strip, written), "")


def item_at(items: Sequence[T], index: int | None) -> T | None:
    return items[index] if index is not None and 0 <= index < len(items) else None


def first_text(fields: dict[str, Any], *names: str) -> str:
    """From a free-form map, whose keys are only conventions."""
    return next((x for name in names if isinstance(x := fields.get(name), str) and x), "")

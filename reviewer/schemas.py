"""What all input from outside has in common."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticUseDefault, core_schema

from reviewer.refusals import Invalid

MOST_ERRORS_NAMED = 5
MANY_FIELDS = 20


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("contains a NUL character")
    return text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _unless_null(value: object) -> object:
    if value is None:
        raise PydanticUseDefault
    return value


Name = Annotated[str, StringConstraints(max_length=200), AfterValidator(_storable)]
Text = Annotated[str, StringConstraints(max_length=20_000), AfterValidator(_storable)]
LongText = Annotated[str, StringConstraints(max_length=200_000), AfterValidator(_storable)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
NotBlank = AfterValidator(_not_blank)
# Go, Java and C# write an empty list as null.
NullIsEmpty = GetPydanticSchema(
    lambda kind, schema_of: core_schema.no_info_after_validator_function(
        _unless_null, core_schema.nullable_schema(schema_of(kind))
    )
)


class Input(BaseModel):
    """An unknown field is refused: a misspelt one would otherwise be silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def keep_few_unknown(cls, sent: object) -> object:
        """A few are enough to refuse it. An error for each of a million takes a gigabyte."""
        if not isinstance(sent, dict) or len(sent) <= MANY_FIELDS:
            return sent
        known = {field.alias or name for name, field in cls.model_fields.items()}
        unknown = islice((name for name in sent if name not in known), MOST_ERRORS_NAMED)
        return {name: sent[name] for name in (*known, *unknown) if name in sent}


InputT = TypeVar("InputT", bound=Input)


def parse(schema: type[InputT], data: object) -> InputT:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        raise Invalid(describe(error.errors())) from None


def refuse_unknown(sent: Iterable[str], known: Iterable[str]) -> None:
    """For forms and query strings, whose unknown fields never reach a schema."""
    if unknown := set(sent) - set(known):
        raise Invalid(f"{min(unknown)}: unknown field")


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    causes = []
    for error in list(errors)[:MOST_ERRORS_NAMED]:
        field = ".".join(map(str, error["loc"]))
        causes.append(f"{field}: {_cause(error)}" if field else _cause(error))
    return "; ".join(causes)


def _cause(error: Mapping[str, Any]) -> str:
    """In our own words where pydantic's would name a class, or its own workings."""
    match error["type"]:
        case "extra_forbidden":
            return "unknown field"
        case "model_type" | "model_attributes_type" | "dict_type":
            return "must be an object"
        case "too_long":
            return f"can have at most {error['ctx']['max_length']:,} items"
        case "string_too_long":
            return f"can have at most {error['ctx']['max_length']:,} characters"
    return str(error["msg"]).removeprefix("Value error, ")


def parse_query(schema: type[InputT], query: Mapping[str, object]) -> InputT:
    """For a page's address, where an empty field means no choice and strangers add parameters."""
    return parse(schema, {name: query[name] for name in schema.model_fields if query.get(name)})

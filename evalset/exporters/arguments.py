"""The filters of cases as options of a command, so that each filter of the API is one too."""

from argparse import ArgumentParser
from collections.abc import Mapping

from evalset.cases import CaseFilter
from reviewer.schemas import InputT, parse


def add_filters(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    schema = CaseFilter.model_json_schema()
    for name, field in schema["properties"].items():
        kind = field.get("anyOf", [field])[0]
        kind = schema["$defs"][kind["$ref"].rpartition("/")[2]] if "$ref" in kind else kind
        group.add_argument(
            f"--{name.replace('_', '-')}",
            choices=["true", "false"] if kind["type"] == "boolean" else kind.get("enum"),
            help=field.get("description"),
        )


def chosen(schema: type[InputT], options: Mapping[str, object]) -> InputT:
    """Unlike on a page, `--days 0` and `--snapshot ''` are mistakes rather than no choice."""
    given = {name: options.get(name) for name in schema.model_fields}
    return parse(schema, {name: value for name, value in given.items() if value is not None})

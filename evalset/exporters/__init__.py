"""One module for each format. An exporter turns a stream of cases into a stream of bytes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from evalset.cases import Case
from evalset.exporters import csv, deepeval, inspect_ai, jsonl, promptfoo, ragas, xlsx, xlsx_parts
from reviewer import spreadsheets
from reviewer.refusals import Invalid

_LINES, _ARRAY = "application/x-ndjson; charset=utf-8", "application/json"


@dataclass(frozen=True)
class Exporter:
    write: Callable[[Iterable[Case]], Iterator[bytes]]
    content_type: str
    suffix: str


EXPORTERS = {
    "jsonl": Exporter(jsonl.write, _LINES, ".jsonl"),
    "csv": Exporter(csv.write, spreadsheets.CONTENT_TYPE, ".csv"),
    "xlsx": Exporter(xlsx.write, xlsx_parts.CONTENT_TYPE, ".xlsx"),
    "ragas": Exporter(ragas.write, _LINES, ".ragas.jsonl"),
    "deepeval": Exporter(deepeval.write, _ARRAY, ".deepeval.json"),
    "promptfoo": Exporter(promptfoo.write, _ARRAY, ".promptfoo.json"),
    "inspect": Exporter(inspect_ai.write, _LINES, ".inspect.jsonl"),
}


def exporter_named(name: str) -> Exporter:
    if name not in EXPORTERS:
        raise Invalid(f"There is no export format {name!r}. Choose from: {', '.join(EXPORTERS)}.")
    return EXPORTERS[name]

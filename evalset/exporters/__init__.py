"""One module for each format. An exporter turns a stream of cases into a stream of bytes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from evalset.cases import Case
from evalset.exporters import jsonl
from reviewer.refusals import Invalid


@dataclass(frozen=True)
class Exporter:
    write: Callable[[Iterable[Case]], Iterator[bytes]]
    content_type: str
    filename: str

    def respond(self, cases: Iterable[Case]) -> StreamingHttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, self.filename)}
        return StreamingHttpResponse(self.write(cases), self.content_type, headers=headers)


EXPORTERS = {"jsonl": Exporter(jsonl.write, "application/x-ndjson; charset=utf-8", "cases.jsonl")}


def exporter_named(name: str) -> Exporter:
    if name not in EXPORTERS:
        raise Invalid(f"There is no export format {name!r}. Choose from: {', '.join(EXPORTERS)}.")
    return EXPORTERS[name]

"""An export of a filter or a snapshot. Whatever would refuse it does so before the first byte."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self, TypeVar

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from pydantic import Field, model_validator

from evalset.cases import CaseFilter, exportable_cases, rejections
from evalset.exporters import Exporter, exporter_named, jsonl
from evalset.snapshots.reading import Extent, access_snapshot, extent_of, frozen_lines, thaw
from reviewer.accounts.actors import Actor
from reviewer.refusals import Conflict
from reviewer.schemas import Name

CHUNK = 2**16

T = TypeVar("T")


class ExportQuery(CaseFilter):
    format: Name = "jsonl"
    snapshot: Name | None = Field(None, description="Its name. It takes no filters.")
    partial: bool = Field(False, description="Accept the part of it that your groups may read.")

    @model_validator(mode="after")
    def is_a_filter_or_a_snapshot(self) -> Self:
        if self.snapshot is not None and self.model_dump(
            include=set(CaseFilter.model_fields), exclude_defaults=True
        ):
            raise ValueError("A snapshot is exported as it was frozen, so it takes no filters.")
        return self


@dataclass(frozen=True)
class Export:
    exporter: Exporter
    name: str
    pieces: Iterator[bytes]
    extent: Extent | None = None  # Of a snapshot.

    def respond(self) -> StreamingHttpResponse:
        name, headers = self.name, {}
        if self.extent and self.extent.hash:
            headers["Claimdesk-Snapshot-Hash"] = self.extent.hash
        elif self.extent:
            name, headers["Claimdesk-Partial"] = f"{name} (partial)", "true"
        disposition = content_disposition_header(True, name + self.exporter.suffix)
        headers["Content-Disposition"] = str(disposition)
        chunks = _in_chunks(self.pieces)
        return StreamingHttpResponse(chunks, self.exporter.content_type, headers=headers)


def start_export(
    actor: Actor, query: ExportQuery, *, progress: Callable[[], object] = lambda: None
) -> Export:
    """`progress` is called for each case."""
    exporter = exporter_named(query.format)
    if query.snapshot is None:
        cases = exportable_cases(rejections(actor, query))
        return Export(exporter, "cases", exporter.write(_reported(cases, progress)))

    snapshot = access_snapshot(actor, query.snapshot)
    extent = extent_of(actor, snapshot)
    if extent.has_hidden and not query.partial:
        raise Conflict(
            "Your groups may read only part of this snapshot. Add partial=true to export that part."
        )
    lines = _reported(_exactly(extent.cases, frozen_lines(actor, snapshot)), progress)
    if exporter.write is jsonl.write:  # As stored, whatever fields a case has gained since.
        pieces: Iterator[bytes] = (f"{line}\n".encode() for line in lines)
    else:
        pieces = exporter.write(map(thaw, lines))
    return Export(exporter, snapshot.name, pieces, extent)


def _exactly(promised: int, lines: Iterable[str]) -> Iterator[str]:
    """Breaks off rather than end well with fewer cases than its headers stand for."""
    for line in lines:
        promised -= 1
        yield line
    if promised:
        raise Conflict("What you may read of the snapshot changed during the export. Try again.")


def _reported(items: Iterable[T], progress: Callable[[], object]) -> Iterator[T]:
    for item in items:
        progress()
        yield item


def _in_chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """A server spends longer on sending each piece than it takes to make one."""
    chunk = bytearray()
    for piece in pieces:
        chunk += piece
        if len(chunk) >= CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)

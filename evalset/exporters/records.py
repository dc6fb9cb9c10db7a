"""JSON for other tools. It is all ASCII, because some open a file in the locale's encoding."""

import json
from collections.abc import Iterable, Iterator

import orjson

from evalset.evidence import Evidence

Record = dict[str, object]

_escape = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def as_lines(records: Iterable[Record]) -> Iterator[bytes]:
    return (_encode(record) + b"\n" for record in records)


def as_array(records: Iterable[Record]) -> Iterator[bytes]:
    yield b"["
    for number, record in enumerate(records):
        yield (b",\n" if number else b"\n") + _encode(record)
    yield b"\n]\n"


def quotes(evidence: list[Evidence]) -> list[str]:
    return [each.quote for each in evidence]


def places(evidence: list[Evidence]) -> list[str]:
    """Such as `travel@4:812-828`. Outside the library, the passage's address if it has one."""
    return [
        f"{each.document}@{each.version}:{each.start}-{each.end}"
        if each.document
        else each.url or "outside the library"
        for each in evidence
    ]


def _encode(record: Record) -> bytes:
    encoded = orjson.dumps(record, option=orjson.OPT_UTC_Z)
    return encoded if encoded.isascii() else _escape(orjson.loads(encoded)).encode()

"""Claimdesk's own format, with every field. A snapshot's hash is of these bytes."""

from collections.abc import Iterable, Iterator

import orjson

from evalset.cases import Case

# Legal inside a JSON string, but many readers would split the line at them.
_LINE_BREAKS = {char.encode(): f"\\u{ord(char):04x}".encode() for char in "\x85\u2028\u2029"}


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    return map(line_of, cases)


def line_of(case: Case) -> bytes:
    line = orjson.dumps(case, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)
    if not line.isascii():
        for raw, escaped in _LINE_BREAKS.items():
            line = line.replace(raw, escaped)
    return line

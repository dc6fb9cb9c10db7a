"""The native format: one answer a line."""

import json
from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper

import orjson
from django.conf import settings

from reviewer.intake.inputs import AnswerIn
from reviewer.refusals import Invalid
from reviewer.schemas import parse


def read_jsonl(file: BufferedReader) -> Iterator[tuple[int, AnswerIn | Invalid]]:
    """Each line's number, and its answer or why it has none. A bad line costs no other."""
    longest = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    text = TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="surrogateescape")
    too_long = Invalid(f"The line is longer than the limit of {longest // 2**20} MB.")
    number = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            if len(line) > longest:
                while line and not line.endswith("\n"):
                    line = text.readline(longest)
                yield number, too_long
            # Files that were joined end to end keep their byte order marks.
            elif line := line.removeprefix("\N{BYTE ORDER MARK}").rstrip():
                yield number, _read_line(line)
    except UnicodeDecodeError:  # Broken UTF-16 cannot be escaped and passed over, as UTF-8 can.
        yield number + 1, Invalid("The rest of the file cannot be decoded. Save it as UTF-8.")
    text.detach()


def _read_line(line: str) -> AnswerIn | Invalid:
    if line.lstrip().startswith("[") or line.strip() == "{":
        return Invalid("Write one whole JSON object on each line, not an array or indented JSON.")
    try:
        return parse(AnswerIn, orjson.loads(line.encode()))
    except UnicodeEncodeError:
        return Invalid("The line is not valid UTF-8. Save the file as UTF-8.")
    except orjson.JSONDecodeError as error:
        return Invalid(f"Not JSON: {error.msg}, at column {error.colno}.")
    except Invalid as cause:
        return cause

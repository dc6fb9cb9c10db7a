"""Files of JSON: one object a line, one indented object, or an array."""

import json
from collections.abc import Callable, Iterator
from io import BufferedReader, StringIO, TextIOWrapper
from itertools import chain

import orjson
from django.conf import settings

from reviewer.intake.inputs import AnswerIn
from reviewer.intake.vendors.exchanges import read_exchange, vendor_of
from reviewer.refusals import Invalid
from reviewer.schemas import parse

Lines = Iterator[tuple[int, str | Invalid]]

MOST_BLANK_LINES = 1_000_000  # Besides ten for each line that is not blank.
_TOO_BLANK = f"The rest was not read, after more than {MOST_BLANK_LINES:,} blank lines."


def read_answer(sent: object) -> AnswerIn:
    try:
        return parse(AnswerIn, sent)
    except Invalid:
        if vendor := vendor_of(sent):
            raise Invalid(f"It looks like the format {vendor}: use --format {vendor}.") from None
        raise


def read_as_it_looks(sent: object) -> AnswerIn:
    """For where a preview shows what comes of the guess."""
    vendor = vendor_of(sent)
    return read_exchange(vendor, sent) if vendor else read_answer(sent)


def read_jsonl(
    file: BufferedReader, read: Callable[[object], AnswerIn] = read_answer
) -> Iterator[tuple[int, AnswerIn | Invalid]]:
    """Each answer, or why there is none, by its line or its place in the array."""
    for number, sent in _values(_lines(file)):
        try:
            answer = sent if isinstance(sent, Invalid) else read(sent)
        except Invalid as cause:
            answer = cause
        yield number, answer


def _values(lines: Lines) -> Iterator[tuple[int, object]]:
    if (first := next(lines, None)) is None:
        return
    opening = first[1]
    if isinstance(opening, Invalid) or isinstance(_decoded(opening), dict):
        held: Lines = iter([first])
    else:
        held, whole = _whole(chain([first], lines))
        if isinstance(whole, list):
            yield from enumerate(whole, 1)
            return
        if isinstance(whole, dict) or opening.strip() in ("[", "{", "[{"):
            yield first[0], whole
            return
    for number, line in chain(held, lines):  # A bad line costs no other.
        value = line if isinstance(line, Invalid) else _decoded(line)
        if isinstance(value, list):
            value = Invalid("Write one JSON object on each line, not an array.")
        yield number, value


def _whole(lines: Lines) -> tuple[Lines, object]:
    """The lines that were read, and what they hold as one document."""
    room, last = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, 1
    too_long = f"One JSON document can be up to {room // 2**20} MB. Write one object on each line."
    held = StringIO()  # In a list, short lines would take a hundred times their size.
    for number, line in lines:
        if isinstance(line, Invalid) or held.tell() + number - last + len(line) > room:
            fault = line if isinstance(line, Invalid) else Invalid(too_long)
            return chain(_again(held), [(number, line)]), fault
        held.write("\n" * (number - last) + line)
        last = number
    return _again(held), _decoded(held.getvalue())


def _again(held: StringIO) -> Lines:
    held.seek(0)
    return ((number, line.rstrip()) for number, line in enumerate(held, 1) if line != "\n")


def _lines(file: BufferedReader) -> Lines:
    longest = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    text = TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="surrogateescape")
    too_long = Invalid(f"The line is longer than the limit of {longest // 2**20} MB.")
    number, spare = 0, MOST_BLANK_LINES
    try:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            if len(line) > longest:
                while line and not line.endswith("\n"):
                    line = text.readline(longest)
                yield number, too_long
            # Files that were joined end to end keep their byte order marks.
            elif line := line.removeprefix("\N{BYTE ORDER MARK}").rstrip():
                spare += 10
                yield number, line
            elif (spare := spare - 1) < 0:
                yield number, Invalid(_TOO_BLANK)
                break
    except UnicodeDecodeError:  # Broken UTF-16 cannot be escaped and passed over, as UTF-8 can.
        yield number + 1, Invalid("The rest of the file cannot be decoded. Save it as UTF-8.")
    text.detach()


def _decoded(text: str) -> object:
    try:
        return orjson.loads(text.encode())
    except UnicodeEncodeError:
        return Invalid("It is not valid UTF-8. Save the file as UTF-8.")
    except orjson.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        return Invalid(f"Not JSON: {error.msg}, at {line}column {error.colno}.")

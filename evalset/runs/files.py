"""New answers, in any format that can be imported. In JSON, a line may also name its case."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BufferedReader, RawIOBase
from typing import cast

from django.core.files.uploadedfile import UploadedFile

from evalset.runs.questions import CASE_ID
from reviewer.accounts.actors import Actor, readable_documents
from reviewer.intake.formats import is_table, reader_for
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.jsonl import read_as_it_looks, read_jsonl
from reviewer.intake.sheets.reading import read_sheet, read_table, refuse_doubt
from reviewer.intake.sheets.tables import Layout, find_table
from reviewer.intake.vendors.exchanges import read_exchange, vendor_named
from reviewer.refusals import Invalid, TooLarge

LARGEST_UPLOAD = 100 * 2**20

Lines = Iterator[tuple[int, AnswerIn | Invalid]]


def read_file(actor: Actor, file: BufferedReader, name: str, format_name: str | None) -> Lines:
    if is_table(file, name, format_name):
        table = find_table(file, Layout())
        refuse_doubt(table, Layout())
        yield from read_table(table, readable_documents(actor))
    else:
        yield from read_jsonl(file, _json_reader(format_name))


def read_upload(actor: Actor, upload: "UploadedFile[bytes]", format_name: str | None) -> Lines:
    if (upload.size or 0) > LARGEST_UPLOAD:
        raise TooLarge(f"The file is larger than the limit of {LARGEST_UPLOAD // 2**20} MB.")
    return read_file(
        actor, BufferedReader(cast(RawIOBase, upload.file)), upload.name or "", format_name
    )


def read_objects(objects: Iterable[object], format_name: str | None) -> Lines:
    if reader_for("", format_name) is read_sheet:
        raise Invalid("Upload a spreadsheet as a file.")
    read = _json_reader(format_name)
    for number, sent in enumerate(objects, 1):
        try:
            yield number, read(sent)
        except Invalid as cause:
            yield number, cause


def _json_reader(format_name: str | None) -> Callable[[object], AnswerIn]:
    vendor = vendor_named(format_name or "")
    read = partial(read_exchange, vendor) if vendor else read_as_it_looks

    def with_case(sent: object) -> AnswerIn:
        if not (isinstance(sent, dict) and CASE_ID in sent):
            return read(sent)
        rest = dict(sent)
        case_id = rest.pop(CASE_ID)
        answer = read({"question": "-", **rest} if case_id else rest)
        return answer.model_copy(update={"metadata": answer.metadata | {CASE_ID: case_id}})

    return with_case

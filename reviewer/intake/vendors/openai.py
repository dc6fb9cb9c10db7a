"""OpenAI Responses. An annotation stands where a marker would, and quotes nothing."""

import re

from pydantic import Field

from reviewer.intake.vendors.offsets import Unit, converted
from reviewer.intake.vendors.reply import Passage, Reply
from reviewer.intake.vendors.wire import Blocks, TextBlock, Wire, last_question


class Input(Wire):
    role: str = ""  # Calls and their results have none.
    content: Blocks[TextBlock] = []


class Request(Wire):
    input: list[Input] | str = ""


class Annotation(Wire):
    type: str
    file_id: str = ""
    filename: str = ""
    index: int = -1
    url: str = ""
    title: str = ""
    start_index: int = -1
    end_index: int = -1


class Part(Wire):
    type: str
    text: str = ""
    annotations: list[Annotation] = []


class Result(Wire):
    file_id: str = ""
    text: str = ""


class Item(Wire):
    type: str
    content: list[Part] = []
    results: list[Result] = []


class Response(Wire):
    id: str = ""
    model: str = ""
    output: list[Item] = Field(min_length=1)


def read(request: Request, response: Response) -> Reply:
    asked = request.input if isinstance(request.input, str) else last_question(request.input)
    reply = Reply(asked, response.model, response.id)
    chunks: dict[str, list[str]] = {}
    for result in (x for item in response.output for x in item.results if x.text):
        chunks.setdefault(result.file_id, []).append(result.text)
    for part in (x for item in response.output for x in item.content if x.type == "output_text"):
        here = [(reply.write(part.text, apart=True), part.text)]
        for note in part.annotations:
            offsets = (note.start_index, note.end_index)
            if note.type == "url_citation":
                page = reply.cite(Passage("", note.title, note.url))
                reply.place([page], here, link_at(part.text, note.url, *offsets), offsets)
            elif note.type in ("file_citation", "container_file_citation"):
                # It names a file and not a chunk, so each chunk found in the file is evidence.
                texts = dict.fromkeys(chunks.get(note.file_id, [""]))
                cited = [reply.cite(Passage(each, note.filename or note.file_id)) for each in texts]
                reply.place(cited, here, "", (note.index,) * 2 if note.index >= 0 else offsets)
    return reply


def link_at(text: str, url: str, start: int, end: int) -> str:
    """The inline link that the offsets cover, in whichever unit: words to check them by."""
    link = re.compile(rf"\(\[[^\]]*\]\({re.escape(url)}\)\)|\[[^\]]*\]\({re.escape(url)}\)")
    slices = (text[slice(*place)] for unit in Unit if (place := converted(text, start, end, unit)))
    if covered := next(filter(link.fullmatch, slices), ""):
        return covered
    at = text.find(f"]({url})")
    elsewhere = link.search(text, max(0, at - 300), at + len(url) + 4) if at >= 0 else None
    return elsewhere[0] if elsewhere else ""

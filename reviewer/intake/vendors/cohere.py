"""Cohere Chat v2. Offsets index the answer, and each citation brings its whole document."""

from typing import Any

from pydantic import Field

from reviewer.intake.inputs import MOST_CITATIONS_IN_ALL
from reviewer.intake.vendors.reply import NO_SUCH_SOURCE, Citation, Passage, Reply
from reviewer.intake.vendors.wire import (
    MOST_PARTS,
    Blocks,
    Message,
    TextBlock,
    Wire,
    first_text,
    last_question,
)

_TEXTS = ("text", "snippet", "content", "page_content", "excerpt", "passage", "chunk", "body")
_TITLES, _ADDRESSES = ("title", "name"), ("url", "uri", "source")


class Request(Wire):
    model: str = ""
    messages: list[Message] = []


class Source(Wire):
    id: str = ""
    document: dict[str, Any] = {}
    tool_output: dict[str, Any] = {}


class Span(Wire):
    type: str = "TEXT_CONTENT"
    text: str = ""
    start: int = 0
    end: int = -1
    content_index: int | None = None
    sources: list[Source] = []


class Answer(Wire):
    content: Blocks[TextBlock] = Field([], max_length=MOST_PARTS)
    citations: list[Span] = Field([], max_length=MOST_CITATIONS_IN_ALL)


class Response(Wire):
    id: str = ""
    message: Answer


def read(request: Request, response: Response) -> Reply:
    reply = Reply(last_question(request.messages), request.model, response.id)
    parts = {
        index: (reply.write(block.text, apart=True), block.text)
        for index, block in enumerate(response.message.content)
        if block.text
    }
    for span in response.message.citations:
        if span.type == "TEXT_CONTENT":
            named = [part for index, part in parts.items() if index == span.content_index]
            cited = [_citation(reply, source) for source in span.sources]
            reply.place(cited, named or [*parts.values()], span.text, (span.start, span.end))
    return reply


def _citation(reply: Reply, source: Source) -> Citation:
    fields = source.document or source.tool_output
    if not (fields or source.id):
        return NO_SUCH_SOURCE
    rest = {k: v for k, v in fields.items() if k not in ("id", *_TITLES, *_ADDRESSES)}
    # With its key in front, a passage would not be found in the library.
    sole = list(rest) if source.document and len(rest) == 1 else []
    text = first_text(fields, *_TEXTS, *sole) or "\n".join(f"{k}: {v}" for k, v in rest.items())
    title = first_text(fields, *_TITLES) or source.id
    return reply.cite(Passage(text, title, first_text(fields, *_ADDRESSES)))

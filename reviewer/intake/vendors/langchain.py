"""LangChain: a message with citation annotations, an agent's messages, or a retrieval chain."""

from typing import Any, Self

from pydantic import AliasChoices, Field, model_validator

from reviewer.intake.vendors.openai import link_at
from reviewer.intake.vendors.reply import Passage, Reply
from reviewer.intake.vendors.wire import Blocks, Wire, first_text, last_question


class Serialised(Wire):
    @model_validator(mode="before")
    @classmethod
    def unwrapped(cls, sent: object) -> object:
        """`dumpd` puts an object's fields under `kwargs`, and `message_to_dict` under `data`."""
        match sent:
            case {"kwargs": dict(inner)} | {"data": dict(inner)}:
                return inner
        return sent


class Extras(Wire):
    index: int | None = None
    file_id: str = ""


class Annotation(Extras):
    """Standard, or still the provider's own, whose fields have the same names."""

    type: str = ""
    url: str = ""
    title: str = Field("", validation_alias=AliasChoices("title", "document_title", "filename"))
    cited_text: str = ""
    start_index: int = 0
    end_index: int | None = None
    extras: Extras = Extras()


class Block(Wire):
    type: str = "text"
    text: str = ""
    annotations: list[Annotation] = Field(
        [], validation_alias=AliasChoices("annotations", "citations")
    )


class Turn(Serialised):
    role: str = Field("", validation_alias=AliasChoices("role", "type"))
    content: Blocks[Block] = Field([], validation_alias=AliasChoices("content_blocks", "content"))


class Document(Serialised):
    page_content: str
    metadata: dict[str, Any] = {}

    @property
    def passage(self) -> Passage:
        title, address = first_text(self.metadata, "title"), first_text(self.metadata, "source")
        return Passage(self.page_content, title, address)


class Request(Serialised):
    question: str = Field("", validation_alias=AliasChoices("input", "question", "query"))
    messages: list[Turn] = []


class Response(Request, Turn):
    answer: str | None = Field(None, validation_alias=AliasChoices("answer", "result"))
    context: list[Document] = Field(
        [], validation_alias=AliasChoices("context", "source_documents")
    )

    @model_validator(mode="after")
    def has_answer(self) -> Self:
        if not {"answer", "content", "messages"} & self.model_fields_set:
            raise ValueError("needs answer, content or messages")
        if self.messages and self.messages[-1].role not in ("ai", "assistant"):
            raise ValueError("the last message is not the assistant's")
        return self


def read(request: Request, response: Response) -> Reply:
    asked = last_question([*request.messages, *response.messages])
    reply = Reply(request.question or response.question or asked)
    if response.answer is not None:
        passages = [document.passage for document in response.context]
        reply.write_from(response.answer, passages, is_numbered=False)
        return reply
    blocks = (response.messages[-1] if response.messages else response).content
    for start, block in [(reply.write(x.text), x) for x in blocks if x.type == "text"]:
        for note in block.annotations:
            if note.type.endswith(("citation", "location")):
                _annotate(reply, start, block.text, note)
    return reply


def _annotate(reply: Reply, start: int, text: str, note: Annotation) -> None:
    """The offsets are in the provider's unit, and `cited_text` means what the provider means."""
    page = Passage("", note.title or note.file_id or note.extras.file_id, note.url)
    point = note.extras.index if note.index is None else note.index
    if note.end_index is not None:
        offsets = (note.start_index, note.end_index)
        if note.cited_text and note.cited_text in reply.text:
            # From Gemini, these are the answer's own words, which are no evidence for it.
            reply.place([reply.cite(page)], [(start, text)], note.cited_text, offsets)
            return
    elif point is not None:
        offsets = (point, point)
    else:
        offsets = (0, len(text))
    link = link_at(text, note.url, *offsets) if note.url and note.end_index else ""
    reply.place([reply.quote(page, note.cited_text)], [(start, text)], link, offsets)

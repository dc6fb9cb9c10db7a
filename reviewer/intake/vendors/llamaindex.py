"""LlamaIndex query engines. In a citation engine's answer, [N] is the Nth source node."""

import re
from typing import Any

from pydantic import AliasChoices, Field, model_validator

from reviewer.intake.vendors.reply import Passage, Reply
from reviewer.intake.vendors.wire import TextBlock, Wire, first_text

_NUMBERING = re.compile(r"\ASource \d+:\n")


class Request(Wire):
    question: str = Field(
        "", validation_alias=AliasChoices("query", "query_str", "question", "message")
    )


class Node(Wire):
    text: str = ""
    text_resource: TextBlock = TextBlock()
    metadata: dict[str, Any] = Field({}, validation_alias=AliasChoices("metadata", "extra_info"))

    @model_validator(mode="before")
    @classmethod
    def without_score(cls, sent: object) -> object:
        return sent.get("node", sent) if isinstance(sent, dict) else sent

    @property
    def passage(self) -> Passage:
        text = _NUMBERING.sub("", self.text or self.text_resource.text).removesuffix("\n")
        title = first_text(self.metadata, "title", "file_name")
        return Passage(text, title, first_text(self.metadata, "url", "source", "file_path"))


class Response(Request):
    response: str
    source_nodes: list[Node] = []


def read(request: Request, response: Response) -> Reply:
    reply, nodes = Reply(request.question or response.question), response.source_nodes
    # What an engine says when it retrieved nothing.
    text = "" if response.response == "Empty Response" else response.response
    is_numbered = any(_NUMBERING.match(node.text or node.text_resource.text) for node in nodes)
    reply.write_from(text, [node.passage for node in nodes], is_numbered=is_numbered)
    return reply

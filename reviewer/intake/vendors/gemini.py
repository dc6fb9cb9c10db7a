"""Gemini and Vertex grounding. Segments count the UTF-8 bytes of one part, and omit zeros."""

from pydantic import Field

from reviewer.intake.inputs import MOST_CITATIONS_IN_ALL
from reviewer.intake.vendors.offsets import Unit
from reviewer.intake.vendors.reply import NO_SUCH_SOURCE, Passage, Reply
from reviewer.intake.vendors.wire import MOST_PARTS, Blocks, CamelWire, Wire, item_at, last_question


class Part(Wire):
    text: str = ""
    thought: bool = False


class Content(Wire):
    role: str = "user"
    content: Blocks[Part] = Field([], alias="parts", max_length=MOST_PARTS)


class Request(Wire):
    contents: list[Content] | Content | str = ""


class Context(CamelWire):
    text: str = ""
    title: str = ""
    uri: str = ""
    rag_chunk: Part = Part()


class Chunk(CamelWire):
    retrieved_context: Context | None = None
    web: Context | None = None
    maps: Context = Context()

    @property
    def passage(self) -> Passage:
        found = self.retrieved_context or self.web or self.maps
        return Passage(found.text or found.rag_chunk.text, found.title, found.uri)


class Segment(CamelWire):
    text: str = ""
    part_index: int | None = None
    start_index: int = 0
    end_index: int = -1


class Support(CamelWire):
    segment: Segment
    grounding_chunk_indices: list[int] = []


class Grounding(CamelWire):
    grounding_chunks: list[Chunk] = []
    grounding_supports: list[Support] = Field([], max_length=MOST_CITATIONS_IN_ALL)


class Candidate(CamelWire):
    content: Content = Content()
    grounding_metadata: Grounding = Grounding()


class Response(CamelWire):
    response_id: str = ""
    model_version: str = ""
    candidates: list[Candidate] = Field(min_length=1)


def read(request: Request, response: Response) -> Reply:
    reply = Reply(_question(request), response.model_version, response.response_id)
    answer, grounding = response.candidates[0].content, response.candidates[0].grounding_metadata
    parts = {
        index: (reply.write(part.text, apart=not answer.content[index - 1].text), part.text)
        for index, part in enumerate(answer.content)
        if part.text and not part.thought
    }
    for support in grounding.grounding_supports:
        chunks = (item_at(grounding.grounding_chunks, i) for i in support.grounding_chunk_indices)
        cited = [reply.cite(chunk.passage) if chunk else NO_SUCH_SOURCE for chunk in chunks]
        at = support.segment
        # The part's index can be missing even when it is not zero.
        named = [part for index, part in parts.items() if index == at.part_index]
        offsets = (at.start_index, at.end_index)
        reply.place(cited, named or [*parts.values()], at.text, offsets, Unit.BYTES)
    return reply


def _question(request: Request) -> str:
    turns = request.contents
    if isinstance(turns, str):
        return turns
    return last_question(turns if isinstance(turns, list) else [turns])

"""A sentence, heading or table row of an answer, and what it does there."""

from dataclasses import dataclass, field
from enum import Enum, auto

from reviewer.answers.inputs import CitationIn
from reviewer.intake.prose.blocks import Block, Shape


class Role(Enum):
    CLAIM = auto()
    LIMITATION = auto()
    CONNECTING = auto()
    LEAD_IN = auto()  # It asserts something, and is judged as the start of each of its items.
    REFERENCE = auto()  # In the list of sources, where a marker labels and does not cite.


@dataclass
class Part:
    role: Role
    text: str
    start: int
    end: int
    block: Block
    citations: list[CitationIn] = field(default_factory=list)

    @property
    def is_header(self) -> bool:
        return self.block.shape == Shape.ROW and self.role == Role.CONNECTING

    @property
    def last_character(self) -> str:
        return self.text.rstrip("*_ ")[-1:]

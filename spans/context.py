"""The governing text of a highlight that lies too far away to be seen beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from spans.excerpts import Excerpt, load_excerpts
from spans.governing import Link, Role
from spans.lines import Line, Range

IN_SIGHT = 350  # Characters on each side of the highlight's paragraphs.
MOST_SHOWN = 30  # More than one span has; only a long chunk can reach it.

_CAPTIONS = {
    Role.lead_in: "Introduces this list",
    Role.header_row: "Heads this table",
    Role.exception: "An exception",
    Role.footnote: "Footnote",
    Role.reference: "Referred to above",
    Role.referrer: "Refers to this clause",
    Role.definition: "Definition",
}


@dataclass(frozen=True)
class DistantPart:
    role: Role
    lines: list[Line]

    @property
    def caption(self) -> str:
        return _CAPTIONS[self.role]

    @property
    def range(self) -> Range:
        return self.lines[0].start, self.lines[-1].end

    @property
    def page(self) -> int | None:
        return self.lines[0].page

    @property
    def heading(self) -> str:
        if self.role == Role.footnote:
            return ""  # Notes are gathered at the end, under a heading that is not theirs.
        return self.lines[0].section.rpartition(" › ")[2]

    @property
    def text(self) -> str:
        body = self.lines[1:] if self.lines[0].kind == "heading" else self.lines
        blocks = groupby(body or self.lines, key=lambda line: line.block)
        return "\n".join(" ".join(" ".join(x.text for x in own).split()) for _, own in blocks)

    @property
    def comes_first(self) -> bool:
        return self.role in (Role.lead_in, Role.header_row)


def load_distant_parts(excerpts: Sequence[Excerpt]) -> list[list[DistantPart]]:
    """For each excerpt, in one query for all."""
    links = [_distant_links(excerpt) for excerpt in excerpts]
    places = [
        (excerpt.lines[0].version_id, (link.start, link.end))
        for excerpt, its_links in zip(excerpts, links, strict=True)
        for link in its_links
    ]
    loaded = iter(load_excerpts(places, before=0, after=0))
    return [[DistantPart(link.role, next(loaded).marked) for link in own] for own in links]


def _distant_links(excerpt: Excerpt) -> list[Link]:
    blocks = {line.block for line in excerpt.marked}
    paragraphs = [line for line in excerpt.lines if line.block in blocks]
    links: dict[int, Link] = {}
    for line in excerpt.marked:
        for role, start, end in line.governing:
            in_sight = (
                paragraphs[0].start - IN_SIGHT <= start and end <= paragraphs[-1].end + IN_SIGHT
            )
            if role in _CAPTIONS and not in_sight:
                links.setdefault(start, Link(Role(role), start, end))
    by_weight = list(_CAPTIONS)
    return sorted(links.values(), key=lambda link: by_weight.index(link.role))[:MOST_SHOWN]

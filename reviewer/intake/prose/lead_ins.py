"""A list item needs its lead-in to be understood."""

from itertools import pairwise

from reviewer.intake.prose import wording
from reviewer.intake.prose.blocks import Shape
from reviewer.intake.prose.parts import Part, Role

_COLONS = (":", "：")


def join_lead_ins(parts: list[Part]) -> None:
    """An item is judged with the words that lead to it, and inherits their citations."""
    lead_ins: list[Part] = []
    for before, part in pairwise(parts):
        if before.block is part.block:
            continue
        lead_ins = [each for each in lead_ins if _is_under(each, part)]
        if before.is_header:
            lead_ins.append(before)
        elif _leads_to(before, part):
            lead_ins.append(before)
            inherits = not part.citations and part.last_character not in _COLONS
            if before.role == Role.CLAIM and (inherits or {*before.citations} <= {*part.citations}):
                before.role = Role.LEAD_IN
        if not (part.is_header or part.role == Role.REFERENCE):
            _complete(part, lead_ins)
        if part.block.shape not in (Shape.ITEM, Shape.ROW):
            lead_ins = []


def _complete(item: Part, lead_ins: list[Part]) -> None:
    is_whole = wording.stands_alone(item.text) or item.last_character in _COLONS
    is_fragment = item.block.shape == Shape.ITEM and not is_whole
    for lead_in in reversed(lead_ins):
        if not (item.citations or item.last_character in _COLONS):
            item.citations = list(lead_in.citations)
        is_needed = lead_in.role == Role.LEAD_IN or (is_fragment and item.role == Role.CLAIM)
        if is_needed and not item.text.startswith(_opening(lead_in)):
            item.text, item.role = f"{_opening(lead_in)} {item.text}", Role.CLAIM


def _leads_to(before: Part, part: Part) -> bool:
    last = before.last_character
    if Role.REFERENCE in (before.role, part.role) or before.block.shape in (Shape.ROW, Shape.CODE):
        return False
    if part.block.shape in (Shape.ITEM, Shape.ROW):
        is_open = last in _COLONS or (last.isalnum() and not before.citations)
        return is_open and _is_under(before, part)
    return last in _COLONS and part.block.shape != Shape.HEADING and part.role == Role.CLAIM


def _is_under(lead_in: Part, part: Part) -> bool:
    if lead_in.is_header:
        return part.block.shape == Shape.ROW and not part.is_header
    is_nested = lead_in.block.shape != Shape.ITEM or part.block.indent > lead_in.block.indent
    return part.block.shape in (Shape.ITEM, Shape.ROW) and is_nested


def _opening(lead_in: Part) -> str:
    return lead_in.text if lead_in.last_character in _COLONS else f"{lead_in.text}:"

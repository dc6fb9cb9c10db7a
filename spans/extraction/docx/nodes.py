"""Word's XML as a tree whose elements know where they stand."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from xml.parsers import expat

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo", "AlternateContent", "Choice")
_TEXTS = ("t", "delText")
_INTEGER = re.compile(r"-?[0-9]{1,9}")


class Node(Element):
    """Names have no prefix, so the strict and the transitional form of the standard read alike."""

    start = 0  # The byte offset of its text, or of its tag if it has none.
    end = 0


def parse(xml: bytes, offset: int = 0) -> Node:
    """Offsets count from this one. Raises `ExpatError`."""
    parser = expat.ParserCreate()
    root = Node("")
    path = [root]

    def start(name: str, attributes: dict[str, str]) -> None:
        node = Node(_local(name), {_local(key): value for key, value in attributes.items()})
        node.start = offset + parser.CurrentByteIndex
        path[-1].append(node)
        path.append(node)

    def text(data: str) -> None:
        node = path[-1]
        if node.tag in _TEXTS or node.tag == "title":
            if node.text is None:
                node.start = offset + parser.CurrentByteIndex
            node.text = (node.text or "") + data

    def end(name: str) -> None:
        path.pop().end = offset + parser.CurrentByteIndex

    def doctype(*declaration: object) -> None:
        raise expat.ExpatError("Word writes no document type, and one can define endless entities.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, doctype
    parser.Parse(xml, True)
    return children(root)[0]


def children(node: Element) -> list[Node]:
    return [child for child in node if isinstance(child, Node)]


def contents(parent: Node) -> Iterator[Node]:
    """Children, seen through content controls and other wrappers."""
    for node in children(parent):
        if node.tag in _WRAPPERS:
            yield from contents(node)
        else:
            yield node


def is_deleted(node: Node) -> bool:
    """For a paragraph, whether its closing mark is, which joins it to the next."""
    paths = ("pPr/rPr/del", "pPr/rPr/moveFrom", "trPr/del", "tcPr/cellDel")
    return any(node.find(path) is not None for path in paths)


def value(node: Element | None, path: str) -> str | None:
    """The `val` of the element at this path: empty if it has none, and None if it is absent."""
    found = None if node is None else node.find(path)
    return None if found is None else found.get("val", "")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and _INTEGER.fullmatch(text) else default


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def words(node: Element) -> str:
    """All the text inside, deleted or not."""
    parts = (
        part.text or "" if part.tag in _TEXTS else " "
        for part in node.iter()
        if part.tag in (*_TEXTS, "p", "tab", "br")
    )
    return " ".join("".join(parts).split())


def _local(name: str) -> str:
    return name.rpartition(":")[2]

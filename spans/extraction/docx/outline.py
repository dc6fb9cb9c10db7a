"""What a paragraph is. Authors use styles for this, and just as often plain bold."""

from spans.extraction.docx.nodes import Node
from spans.extraction.docx.numbering import Label
from spans.extraction.docx.runs import Text, all_bold
from spans.extraction.docx.styles import Styles
from spans.extraction.labels import opens_item, section_depth
from spans.extraction.result import BlockKind

_MAX_HEADING_WORDS = 30
_MAX_BOLD_WORDS = 12
_MAX_PUNCTUATED_WORDS = 6
_CLAUSE_ENDS = tuple(".,;:。，；：")


class Outline:
    """Tells headings, items and prose apart, taking the body's paragraphs in order."""

    def __init__(self, body: Node, styles: Styles) -> None:
        self._styles = styles
        self._clause_depth = 0
        self._indents: dict[int, int] = {}  # Of the items now open, by depth.
        self._has_styled_headings = any(
            styles.heading_level(paragraph) and styles.name(paragraph) != "title"
            for paragraph in body.iter("p")
        )

    def classify(
        self, paragraph: Node, texts: list[Text], label: Label | None
    ) -> tuple[BlockKind, int]:
        line = "".join(part.text for part in texts).strip()
        if not line:
            return "paragraph", 0
        if level := self._styled_level(paragraph, line) or self._bold_level(texts, line, label):
            self._clause_depth, self._indents = 0, {}
            return "heading", level
        if label and label.is_blank:
            return "paragraph", label.depth
        if label:
            self._clause_depth = label.depth if label.text else 0
            return self._item(label.depth, label.indent)
        indent = self._styles.indent(paragraph)
        if opens_item(line):  # A typed "(a)" lies under the numbered clause before it.
            return self._item(self._clause_depth + 1, indent)
        # Word has no item of several paragraphs: authors indent the others to match the first.
        self._indents = {depth: at for depth, at in self._indents.items() if 0 < at <= indent}
        depth = max(self._indents, default=0)
        self._clause_depth = min(self._clause_depth, depth)
        return "paragraph", depth

    def _item(self, depth: int, indent: int) -> tuple[BlockKind, int]:
        self._indents = {outer: at for outer, at in self._indents.items() if outer < depth}
        self._indents[depth] = indent
        return "item", depth

    def _styled_level(self, paragraph: Node, line: str) -> int:
        # Contracts borrow the heading styles to number whole clauses.
        longest = _MAX_PUNCTUATED_WORDS if line.endswith(_CLAUSE_ENDS) else _MAX_HEADING_WORDS
        return self._styles.heading_level(paragraph) if _length(line) <= longest else 0

    def _bold_level(self, texts: list[Text], line: str, label: Label | None) -> int:
        is_title = _length(line) <= _MAX_BOLD_WORDS and not line.endswith(_CLAUSE_ENDS)
        if self._has_styled_headings or not is_title or not all_bold(texts):
            return 0
        if label:
            return label.depth if label.text else 0
        return section_depth(line) or 1


def _length(line: str) -> int:
    """In words, of which unspaced scripts have about one for every three characters."""
    return sum(max(1, len(word) // 3) if word >= "\u2e80" else 1 for word in line.split())

"""The words of a Markdown or HTML fragment, which may have been cut from anywhere in a file."""

import html
import re
from collections.abc import Iterator

import pyromark

# Only real elements are markup: the brackets in "<your name>" hold words.
_INLINE_TAGS = "a|abbr|b|cite|code|em|font|i|img|ins|kbd|mark|small|span|strong|sub|sup|u|wbr"
_BLOCK_TAGS = (
    "article|aside|blockquote|br|caption|dd|details|div|dl|dt|figcaption|figure|h[1-6]|hr|li|ol|p"
    "|pre|section|summary|table|tbody|td|tfoot|th|thead|tr|ul"
)
_ATTRIBUTES = r"(?:\s(?=[^<>]*=)[^<>]*+)?\s*/?>"
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE_TAGS}){_ATTRIBUTES}|<!--[^<>]*-->", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK_TAGS}){_ATTRIBUTES}", re.IGNORECASE)
_SCRIPT_DIGITS = re.compile(r"(?<=\d)<(sup|sub)>(\d+)</\1>", re.IGNORECASE)
_SCRIPTS = {
    "sup": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
_TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|: \t]+$", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?:>(?!=| ?[$€£]?\d++(?![.)] )) *)+", re.MULTILINE)
# A fragment seldom brings the definitions that its reference links need.
_REFERENCE_LINK = re.compile(r"\[([^\[\]]*[^\[\]\d])\]\[[^\[\]]*\]")
_CUT_LINK_START = re.compile(r"\[(?=[^\[\]]*+\Z)")
_CUT_LINK_END = re.compile(r"\]\((?:https?:|mailto:|[/#.])[^\s()]*+\)")
_NUMBERED_ITEM = re.compile(r"(\s*)(\d{1,9})([.)]\s.*)")

# Markdown would swallow the number of "2. Sign", the sign of "> 5" and the stars of "5*3*2".
# They pass through the parser as noncharacters, which Unicode reserves for such use.
_MEANINGFUL = re.compile(r"^\d+[.)](?=\s|$)|(?<=\d)\*+(?=\d)|^>", re.MULTILINE)
_HIDE = str.maketrans(".)*>", "\ufdd0\ufdd1\ufdd2\ufdd3")
_REVEAL = {hidden: shown for shown, hidden in _HIDE.items()}
_SURROGATE = re.compile("[\ud800-\udfff]")


def without_markup(text: str) -> str:
    """Remove emphasis, links, bullets and tags. List numbers and table pipes stay."""
    lines = _numbered_as_displayed(_SURROGATE.sub("\ufffd", text).splitlines())
    # Out of its context, the indentation of a nested item would turn it into code.
    source = "\n".join(line.strip() for line in lines)
    source = _REFERENCE_LINK.sub(r"\1", _TABLE_RULE.sub("", source))
    source = _MEANINGFUL.sub(lambda match: match[0].translate(_HIDE), _QUOTE_MARKS.sub("", source))
    page = _SCRIPT_DIGITS.sub(
        lambda match: match[2].translate(_SCRIPTS[match[1].lower()]), pyromark.html(source)
    )
    page = _CUT_LINK_END.sub("", _CUT_LINK_START.sub("", page))
    words = html.unescape(_BLOCK_TAG.sub("\n", _INLINE_TAG.sub("", page))).translate(_REVEAL)
    return "\n".join(filter(None, map(str.strip, words.splitlines())))


def _numbered_as_displayed(lines: list[str]) -> Iterator[str]:
    """A list typed as 1, 1, 1 is displayed as 1, 2, 3."""
    ones_at_depth: dict[int, int] = {}
    after_blank = False
    for line in lines:
        if item := _NUMBERED_ITEM.fullmatch(line):
            indent, number, rest = item.groups()
            ones = ones_at_depth.get(len(indent), 0) + 1 if number == "1" else 0
            ones_at_depth = {depth: n for depth, n in ones_at_depth.items() if depth < len(indent)}
            ones_at_depth[len(indent)] = ones
            line = f"{indent}{ones or number}{rest}"
        elif after_blank and line[:1].strip():  # A new paragraph ends the list.
            ones_at_depth = {}
        after_blank = not line.strip()
        yield line

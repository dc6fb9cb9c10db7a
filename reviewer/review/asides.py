"""What an answer's prose says around its claims, so that a reviewer reads all of it."""

import re
from collections.abc import Sequence

# The tags of an answer in HTML that only lay it out, and so are in no claim.
INLINE_TAGS = "b|strong|i|em|u|span"
BLOCK_TAGS = (
    "p|div|br|hr|h[1-6]|[ou]l|li|d[ltd]|blockquote|section|article"
    "|html|body|table|thead|tbody|tfoot|caption|t[rhd]"
)
_TAG = rf"</?(?:{INLINE_TAGS}|{BLOCK_TAGS}) ?/?>"
_MARKER = (
    rf"{_TAG}|"
    r"\(\[[^\[\]\s]+\]\(\S+\)\)|\((?:[Ss]ources?:? |[Ss]ee )?(?:\[[^\[\]\n]*\][ ,;]*)+\)"
    r"|\[?\[[^\[\]\n]*\]\]?|【[^【】\n]*】|<sup>[^<]*</sup>|[⁰¹²³⁴-⁹˒⁻]"
    r"|\([Ss]ources?:? [\d, ]+\)"
)
# A claim has its sentence's characters, but for markers and what separates a row's cells.
_COMPARED = re.compile(rf"{_MARKER}|([^\s|;:,])")
_TRAILING = re.compile(rf"\A(?:{_MARKER}|[ |;:,])+")
_NO_WORDS = re.compile(r"\s*(?:\d{1,2}(?:\[\w+\])*[.)])?(?:\[\^?\w+\]|[-\s#>*+•=_|:,])*")


def asides(prose: str, claims: Sequence[str]) -> list[list[str]]:
    """The lines before each claim, then those after the last.

    They are whatever is left when the claims are taken away, so no word can be hidden by the way
    that the prose was split.
    """
    places = [match.start() for match in _COMPARED.finditer(prose) if match[1]]
    compared = "".join([prose[at] for at in places])
    gaps: list[list[str]] = []
    passed = shown = 0
    for claim in claims:
        found = ((compared.find(words, passed), len(words)) for words in _own_words(claim))
        at, length = next((place for place in found if place[0] >= 0), (passed, 0))
        if not length:
            gaps.append([])
            continue
        gaps.append(_lines(prose, shown, places[at]))
        passed = at + length
        shown = places[passed - 1] + 1
    return [*gaps, _lines(prose, shown, len(prose))]


def _own_words(claim: str) -> list[str]:
    """A claim may begin with a lead-in, or name each cell of its row. The longest reading first."""
    endings = [claim[colon.end() :] for colon in re.finditer(r"[:：][*_]* ", claim)][:10]
    cells = " ".join(cell.rpartition(": ")[2] for cell in claim.split("; "))
    readings = ("".join(_COMPARED.findall(each)) for each in (claim, cells, *endings))
    return sorted(readings, key=len, reverse=True)


def _lines(prose: str, start: int, end: int) -> list[str]:
    gap = _TRAILING.sub("", prose[start:end]) if start else prose[:end]
    lines = (line for line in re.sub(_TAG, "\n", gap).splitlines() if not _NO_WORDS.fullmatch(line))
    return [line.strip().lstrip("# ") for line in lines]

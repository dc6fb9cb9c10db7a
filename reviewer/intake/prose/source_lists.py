"""An entry in a list of sources, or a footnote, goes unreviewed only if all it does is name one."""

import re

from reviewer.intake.prose import wording

_ADDRESS = re.compile(
    r"\[[^\[\]]{1,200}\]\(\S{1,2000}\)|https?://\S+|(?<!\S)\S+\.(?:pdf|docx?|xlsx|md|txt|html?)\b",
    re.IGNORECASE,
)
_PLACE = re.compile(
    r"(?:\b(?:pp?|pages?|sec|sections?|chapter|clause|article|para|v|version)\.? ?|§ ?)?\d[\d.–-]*"
    r"|\b(?:see|updated|revised|accessed|et al)\b",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r"[,;:.()\[\]|>›–—\"“”*_]| - ")
_CAPITALISED = re.compile(r"[A-ZÀ-Þ]\S*|an?|and|at|by|for|in|of|on|the|to|[&/-]")
_BIBLIOGRAPHIC = re.compile(r"[^()]{2,80} \((?:19|20)\d\d\)\. .+")


def only_names_a_source(entry: str, known: str) -> bool:
    """`known` is the sources' titles and text, case-folded, which an entry may repeat."""
    if entry.strip('*_"“”. ').casefold() in known:
        return True
    if not wording.could_be_reference(entry):
        return False
    names = map(str.strip, _BETWEEN_NAMES.split(_PLACE.sub(",", _ADDRESS.sub(",", entry))))
    return bool(_BIBLIOGRAPHIC.fullmatch(entry)) or all(_is_name(x, known) for x in names)


def _is_name(words: str, known: str) -> bool:
    return (
        all(map(_CAPITALISED.fullmatch, words.split()))
        or wording.is_title(words)
        or words.casefold() in known
    )

"""Edits that are reported, but change nothing for the text that they govern."""

import re

from spans.comparison.edition import Edition
from spans.comparison.matches import Match, Matches
from spans.comparison.pointers import names_same_clauses

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_YEAR = r"(?<![$€£¥₹])(?:fy ?)?(?:19|20)\d\d(?:[-/.]\d{1,4}){0,2}"
_EDITION = re.compile(
    r"\b(?:(?:version|ver|v|revision|rev|edition|issue|fy)\.? ?\d+(?:\.\d+)*[a-z]?"
    r"|\d+(?:st|nd|rd|th) edition|\d+(?:\.\d+)+$"
    rf"|(?:(?:effective|updated|revised|dated):? )?(?:\d\d?[/.]\d\d?[/.]"
    rf"|(?:\d\d?(?:st|nd|rd|th)? )?{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?)?{_YEAR})\b"
)
_MOST_SPANS_ABOVE_TITLE = 3
_SPACE_OUTSIDE_NUMBER = re.compile(r"(?<!\d) | (?!\d)")


def is_restyled(matches: Matches, edit: Match) -> bool:
    """A heading's capitals, a title's date or version, or the letter spacing in a PDF."""
    old, new = matches.old, matches.new
    is_heading = "heading" in (old.lines[edit.old.start].kind, new.lines[edit.new.start].kind)
    if not (is_heading or old.is_paged or new.is_paged):
        return False
    is_title = is_heading and _is_title(old, edit.old.start) and _is_title(new, edit.new.start)

    def plain(words: str) -> str:
        words = words.casefold().rstrip(".:") if is_heading else words
        return _SPACE_OUTSIDE_NUMBER.sub("", _undated(words) if is_title else words)

    before, after = " ".join(map(old.literal, edit.old)), " ".join(map(new.literal, edit.new))
    if plain(old.fold(before)) == plain(new.fold(after)):
        return True
    is_same = plain(old.bare(edit.old)) == plain(new.bare(edit.new))
    return is_same and names_same_clauses(matches, edit)


def _undated(title: str) -> str:
    return re.sub(r"[,:()\[\]-]", " ", _EDITION.sub(" ", title))


def _is_title(edition: Edition, index: int) -> bool:
    own = edition.lines[index]
    return index <= _MOST_SPANS_ABOVE_TITLE and not any(
        line.kind == "heading" and line is not own and (line.level <= own.level or at < index)
        for at, line in enumerate(edition.lines)
    )

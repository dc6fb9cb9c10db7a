"""Whether matched spans have the same words. Nothing here is a score."""

import re
from itertools import zip_longest

from spans.comparison.edition import Edition
from spans.comparison.matches import Match, Matches
from spans.comparison.pointers import names_same_clauses

_INNER_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=[a-zß-ÿ])")
_AT_LINE_END = re.compile(r"([^\W\d_]+)-[ \t]*\r?\n\s*([^\W\d_]+)")
_LETTERS = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)*)")
_TICK = re.compile(r"[•◦▪▫■●○](?!\s*\w)")  # Before a word, it is a bullet.
_HYPHEN_MATTERS = re.compile(
    r"(?i)re-(?:sign|cover|leas|form|serv|sort|count|creat|collect|sent|solv|press|fund)|co-op\b"
)


def has_same_words(matches: Matches, match: Match) -> bool:
    old, new = matches.old, matches.new
    before, after = " ".join(map(old.literal, match.old)), " ".join(map(new.literal, match.new))
    if before == after:
        return True
    is_paged = old.is_paged or new.is_paged
    if not is_paged and _cells_differ(old, new, match):
        return False
    in_table = any(
        x.kind.endswith("row") for x in (old.lines[match.old[0]], new.lines[match.new[0]])
    )
    if in_table and _ticks(before, is_paged) != _ticks(after, is_paged):
        return False
    broken = None if is_paged else _broken_words(f"{before} {after}")
    if _spell_alike(old.fold(before), new.fold(after), broken):
        return True
    is_renumbered = _spell_alike(old.bare(match.old), new.bare(match.new), broken)
    return is_renumbered and names_same_clauses(matches, match)


def _cells_differ(old: Edition, new: Edition, match: Match) -> bool:
    """Folding drops a table's rules, so it misses words that cross into the next cell."""
    rows = old.lines[match.old.start], new.lines[match.new.start]
    if len(match.old) + len(match.new) > 2 or not all(
        row.kind.endswith("row") and " | " in row.text for row in rows
    ):
        return False
    before, after = ([len(cell.split()) for cell in row.text.split("|")] for row in rows)
    return before != after and sum(before) == sum(after)


def _ticks(row: str, is_paged: bool) -> list[str]:
    """Folding drops these as bullets, but in a table they say yes or no. A PDF has no rules."""
    return _TICK.findall(row.replace("|", "") if is_paged else row)


def _broken_words(text: str) -> set[str]:
    return {f"{head}-{tail}" for head, tail in _AT_LINE_END.findall(text)}


def _spell_alike(before: str, after: str, broken: set[str] | None) -> bool:
    """But for words broken at a line's end. A PDF's text no longer shows which those were."""
    if before == after:
        return True
    if _INNER_HYPHEN.sub("", before) != _INNER_HYPHEN.sub("", after):
        return False
    for one, other in zip_longest(_LETTERS.split(before), _LETTERS.split(after), fillvalue=""):
        longer = max(one, other, key=len)
        was_broken = broken is None or any(word in longer for word in broken)
        if one != other and (not was_broken or _HYPHEN_MATTERS.match(longer)):
            return False
    return True

"""Whether matched spans say the same. Nothing here is a score."""

import re
from itertools import zip_longest

from spans.comparison.edition import Edition, Pointer
from spans.comparison.matches import Match, Matches
from spans.governing.numbering import address_of

_INNER_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=[a-zß-ÿ])")
_AT_LINE_END = re.compile(r"([^\W\d_]+)-[ \t]*\r?\n\s*([^\W\d_]+)")
_LETTERS = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)*)")
_HYPHEN_MATTERS = re.compile(
    r"(?i)re-(?:sign|cover|leas|form|serv|sort|count|creat|collect|sent|solv|press|fund)|co-op\b"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_YEAR = r"(?<![$€£¥₹])(?:fy ?)?(?:19|20)\d\d(?:[-/.]\d{1,4}){0,2}"
_EDITION = re.compile(
    r"\b(?:(?:version|ver|v|revision|rev|edition|issue|fy)\.? ?\d+(?:\.\d+)*[a-z]?"
    r"|\d+(?:st|nd|rd|th) edition|\d+(?:\.\d+)+$"
    rf"|(?:(?:effective|updated|revised|dated):? )?(?:\d\d?[/.]\d\d?[/.]"
    rf"|(?:\d\d?(?:st|nd|rd|th)? )?{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?)?{_YEAR})\b"
)
_MOST_SPANS_ABOVE_TITLE = 3


def has_same_words(matches: Matches, match: Match) -> bool:
    old, new = matches.old, matches.new
    before, after = (
        " ".join(map(old.literal, match.old)),
        " ".join(map(new.literal, match.new)),
    )
    if before == after:
        return True
    if _cells_differ(old, new, match):
        return False
    broken = None if old.is_paged or new.is_paged else _broken_words(f"{before} {after}")
    if _spell_alike(old.fold(before), new.fold(after), broken):
        return True
    before, after = _bare(old, match.old), _bare(new, match.new)
    return _spell_alike(before, after, broken) and _names_same_clauses(matches, match)


def points_elsewhere(matches: Matches, match: Match) -> bool:
    """Whether the same words now lead to another clause or footnote, or to none."""
    old, new = matches.old, matches.new
    before = [note for i in match.old for note in old.notes.get(i, ())]
    after = [note for j in match.new for note in new.notes.get(j, ())]
    if len(before) != len(after) or not all(map(matches.correspond, before, after)):
        return True
    pointers = zip(_pointers(old, match.old), _pointers(new, match.new), strict=False)
    return any(_is_retargeted(matches, *pair) for pair in pointers)


def is_restyled_heading(matches: Matches, match: Match) -> bool:
    """An edit that leaves a heading's meaning alone: its capitals, or a title's date or version."""
    old, new = matches.old, matches.new
    if "heading" not in (old.lines[match.old.start].kind, new.lines[match.new.start].kind):
        return False
    before = _bare(old, match.old).casefold().rstrip(".:")
    after = _bare(new, match.new).casefold().rstrip(".:")
    if _is_title(old, match.old.start) and _is_title(new, match.new.start):
        before, after = (" ".join(_undated(title)) for title in (before, after))
    return before == after and _names_same_clauses(matches, match)


def _undated(title: str) -> list[str]:
    return re.findall(r"[^\s,:()\[\]-]+", _EDITION.sub(" ", title))


def _is_title(edition: Edition, index: int) -> bool:
    own = edition.lines[index]
    return index <= _MOST_SPANS_ABOVE_TITLE and not any(
        line.kind == "heading" and line is not own and (line.level <= own.level or at < index)
        for at, line in enumerate(edition.lines)
    )


def _bare(edition: Edition, spans: range) -> str:
    if len(spans) == 1:
        return edition.wordings[spans.start].bare
    return edition.fold(" ".join(edition.wordings[index].bare for index in spans))


def _cells_differ(old: Edition, new: Edition, match: Match) -> bool:
    """Folding drops a table's rules, so it misses words that cross into the next cell."""
    rows = old.lines[match.old.start], new.lines[match.new.start]
    if len(match.old) + len(match.new) > 2 or not all(
        row.kind.endswith("row") and " | " in row.text for row in rows
    ):
        return False
    before, after = ([len(cell.split()) for cell in row.text.split("|")] for row in rows)
    return before != after and sum(before) == sum(after)


def _broken_words(text: str) -> set[str]:
    return {f"{head}-{tail}" for head, tail in _AT_LINE_END.findall(text)}


def _spell_alike(before: str, after: str, broken: set[str] | None) -> bool:
    """But for hyphens at the end of a line. A PDF's text no longer shows which those were."""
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


def _pointers(edition: Edition, spans: range) -> list[Pointer]:
    return [pointer for index in spans for pointer in edition.pointers.get(index, ())]


def _names_same_clauses(matches: Matches, match: Match) -> bool:
    """Every number that differs was renumbered along with its clause."""
    old, new = matches.old, matches.new
    before = [number for i in match.old for number in old.wordings[i].numbers]
    after = [number for j in match.new for number in new.wordings[j].numbers]
    if before == after:
        return True
    olds, news = _pointers(old, match.old), _pointers(new, match.new)
    if len(before) != len(after) or len(olds) != len(news):
        return False
    renumbered = [pair for pair in zip(olds, news, strict=True) if pair[0][0] != pair[1][0]]
    return (
        all(_lead_to_same_clause(matches, *pair) for pair in renumbered)
        and _foreign(before, olds) == _foreign(after, news)
        and bool(renumbered)
    )


def _foreign(numbers: list[str], pointers: list[Pointer]) -> list[str]:
    """The numbers of other documents' clauses, and any that this document's might be taken for."""
    own = [" ".join(pointer.address).split() for pointer in pointers]
    foreign = []
    for number in numbers:
        parts = list(address_of(number))
        named = next((address for address in own if address[-len(parts) :] == parts), None)
        if named:
            own.remove(named)
        else:
            foreign.append(number)
    return foreign


def _lead_to_same_clause(matches: Matches, before: Pointer, after: Pointer) -> bool:
    if before.target is None or after.target is None:
        return False
    return before.beyond == after.beyond and matches.correspond(before.target, after.target)


def _is_retargeted(matches: Matches, before: Pointer, after: Pointer) -> bool:
    if before.target is not None and after.target is not None:
        if before.beyond == after.beyond:
            return not matches.correspond(before.target, after.target)
        return False  # One format shows "(b)" as a clause, and the other does not.
    if before.target is not None:
        return not _keeps_number(matches, matches.of_old[before.target])
    return after.target is not None and not _keeps_number(matches, matches.of_new[after.target])


def _keeps_number(matches: Matches, clause: Match | None) -> bool:
    """If so, one version's layout has only hidden the clause."""
    if clause is None:
        return False
    before, after = matches.old.literal(clause.old.start), matches.new.literal(clause.new.start)
    return before.split()[:1] == after.split()[:1]

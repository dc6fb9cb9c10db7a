"""Whether the clause numbers and footnote marks in matched spans still lead to the same text."""

from spans.comparison.edition import Edition, Pointer
from spans.comparison.matches import Match, Matches
from spans.governing.numbering import address_of


def points_elsewhere(matches: Matches, match: Match) -> bool:
    """Whether the same words now lead to another clause or footnote, or to none."""
    old, new = matches.old, matches.new
    before = [note for i in match.old for note in old.notes.get(i, ())]
    after = [note for j in match.new for note in new.notes.get(j, ())]
    if len(before) != len(after) or not all(map(matches.correspond, before, after)):
        return True
    pointers = zip(_pointers(old, match.old), _pointers(new, match.new), strict=False)
    return any(_is_retargeted(matches, *pair) for pair in pointers)


def _pointers(edition: Edition, spans: range) -> list[Pointer]:
    return [pointer for index in spans for pointer in edition.pointers.get(index, ())]


def names_same_clauses(matches: Matches, match: Match) -> bool:
    """Every number that differs was renumbered along with its clause."""
    old, new = matches.old, matches.new
    before = [number for i in match.old for number in old.wordings[i].numbers]
    after = [number for j in match.new for number in new.wordings[j].numbers]
    if before == after:
        return True
    olds, news = _pointers(old, match.old), _pointers(new, match.new)
    if len(before) != len(after) or len(olds) != len(news):
        return False
    renumbered = [
        pair for pair in zip(olds, news, strict=True) if pair[0].address != pair[1].address
    ]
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

"""Following the spans of one version into another."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from spans.comparison.result import Alignment, Change, Fate, Trace
from spans.folding import fold
from spans.lines import Line, Range

__all__ = ["Alignment", "Change", "Fate", "Trace", "compare"]


def compare(old: Sequence[Line], new: Sequence[Line]) -> Alignment:
    before, after = [fold(line.text) for line in old], [fold(line.text) for line in new]
    same: dict[int, int] = {}
    traces: dict[int, Trace] = {}
    hunks: list[tuple[range, range]] = []
    for tag, i, i_stop, j, j_stop in Indel.opcodes(before, after).as_list():
        if tag == "equal":
            same.update(zip(range(i, i_stop), range(j, j_stop), strict=True))
            continue
        if hunks and (hunks[-1][0].stop, hunks[-1][1].stop) == (i, j):
            i, j = (side.start for side in hunks.pop())
        hunks.append((range(i, i_stop), range(j, j_stop)))
    changes = [Change(_range(old, gone), _range(new, come)) for gone, come in hunks]
    causes_before = {i: at for at, (gone, _) in enumerate(hunks) for i in gone}
    causes_after = {j: at for at, (_, come) in enumerate(hunks) for j in come}
    for at, (gone, come) in enumerate(hunks):
        free = list(come)
        for i in gone:
            j = next((j for j in free[:20] if fuzz.ratio(before[i], after[j]) >= 60), None)
            own = old[i].start, old[i].end
            if j is None:
                traces[i] = Trace(Fate.REMOVED, own, (changes[at].new[0],) * 2, (at,))
            else:
                free.remove(j)
                traces[i] = Trace(Fate.EDITED, own, (new[j].start, new[j].end), (at,))
    for i, j in same.items():
        causes = {*_governing(old, i, causes_before), *_governing(new, j, causes_after)}
        fate = Fate.CONTEXT_CHANGED if causes else Fate.UNCHANGED
        ranges = (old[i].start, old[i].end), (new[j].start, new[j].end)
        traces[i] = Trace(fate, *ranges, tuple(sorted(causes)))
    return Alignment([traces[i] for i in range(len(old))], changes)


def _range(lines: Sequence[Line], indices: range) -> Range:
    if indices:
        return lines[indices[0]].start, lines[indices[-1]].end
    at = lines[indices.start - 1].end if indices.start else 0
    return at, at


def _governing(lines: Sequence[Line], index: int, causes: dict[int, int]) -> list[int]:
    return [
        causes[at]
        for _, start, end in lines[index].governing
        for at in range(
            bisect_right(lines, start, key=lambda line: line.end),
            bisect_left(lines, end, key=lambda line: line.start),
        )
        if at in causes
    ]

"""Reading order, where the file gives none (a scan) or a wrong one (a table drawn by column)."""

from statistics import median

from spans.extraction.pdf.lines import RIGHT_TO_LEFT, Draft, has_cells

_MIN_ROWS = 5
_MIN_COLUMN_LINES = 3


def with_tables_in_rows(page: list[Draft]) -> list[Draft]:
    """Reorder a page that is mostly rows drawn in pieces. Any other is best read as drawn."""
    rows = _rows(page)
    broken = [row for row in rows if _is_broken_row(row)]
    if len(broken) < _MIN_ROWS or sum(map(len, broken)) < 0.6 * len(page):
        return page
    # Cells that wrap also lie side by side, but each is drawn whole before the next.
    position = {draft: index for index, draft in enumerate(page)}
    reach = [max(position[d] for d in row) - min(position[d] for d in row) for row in broken]
    drawn_apart = median(reach) >= len(broken) - 1
    of_several_cells = sum(all(map(_has_cells, row)) for row in broken) >= _MIN_ROWS
    return [_joined(row) for row in rows] if drawn_apart or of_several_cells else page


def in_reading_order(drafts: list[Draft]) -> list[Draft]:
    """Column by column, between the lines that span the columns."""
    gutter = _gutter(drafts)
    if gutter is None:
        return [_joined(row) for row in _rows(drafts)]
    ordered: list[Draft] = []
    left: list[Draft] = []
    right: list[Draft] = []
    for row in _rows(drafts):
        if any(draft.left < gutter < draft.right for draft in row):
            ordered += [*in_reading_order(left), *in_reading_order(right), _joined(row)]
            left, right = [], []
        else:
            for draft in row:
                (left if draft.right <= gutter else right).append(draft)
    return [*ordered, *in_reading_order(left), *in_reading_order(right)]


def _gutter(drafts: list[Draft]) -> float | None:
    """The place that parts the most prose from other prose, and cuts through the least."""
    prose = [draft for draft in drafts if _is_prose(draft)]

    def merit(x: float) -> int:
        left, right = sum(d.right <= x for d in prose), sum(d.left >= x for d in prose)
        cut = len(prose) - left - right
        return 2 * min(left, right) - cut if min(left, right) >= _MIN_COLUMN_LINES else 0

    best = max((draft.left - 0.2 * draft.size for draft in prose), key=merit, default=None)
    return best if best is not None and merit(best) > 0 else None


def _rows(drafts: list[Draft]) -> list[list[Draft]]:
    rows: list[list[Draft]] = []
    level = float("-inf")
    for draft in sorted(drafts, key=lambda draft: draft.top + draft.bottom):
        middle = (draft.top + draft.bottom) / 2
        if not rows or middle - level > 0.45 * draft.size:
            rows.append([])
            level = middle
        rows[-1].append(draft)
    return [sorted(row, key=lambda draft: draft.left) for row in rows]


def _is_broken_row(row: list[Draft]) -> bool:
    if len(row) < 2:
        return False
    with_cells = [draft for draft in row if _has_cells(draft)]
    if any(_is_prose(draft) for draft in row if draft not in with_cells):
        return False
    return bool(with_cells) or len(row) > 2


def _has_cells(draft: Draft) -> bool:
    return has_cells(draft.text, draft.gaps, draft.size)


def _is_prose(draft: Draft) -> bool:
    is_long = draft.right - draft.left > 10 * draft.size
    return is_long and sum(not word.text[0].isupper() for word in draft.words) > 2


def _joined(row: list[Draft]) -> Draft:
    if len(row) == 1:
        return row[0]
    words = [w for draft in row for w in (draft.words[0]._replace(spaced=True), *draft.words[1:])]
    if not any(RIGHT_TO_LEFT.search(word.text) for word in words):
        words.sort(key=lambda word: word.left)  # The cells of two pieces may alternate.
    size = max(row, key=lambda draft: len(draft.words)).size
    return Draft(words, size, all(d.bold for d in row), all(d.italic for d in row))

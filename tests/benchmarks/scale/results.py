"""The figures of a run, kept as JSON and set out as Markdown."""

import json
import statistics
import traceback
from typing import NamedTuple

from tests.benchmarks.timing import p95

CLAIMDESK, EMBEDDED, LABEL_STUDIO = "Claimdesk", "Embedded", "Label Studio"
PAGE_TARGET = 300


class Figure(NamedTuple):
    name: str
    value: float
    unit: str  # More is better only for a rate, whose unit ends in "/s".
    target: float | None = None
    note: str = ""
    is_page: bool = False  # One of the many that share a table and a target.


def median_and_p95(name, times, targets=(None, None)):
    note = f"{len(times)} times"
    yield Figure(f"{name}, median", statistics.median(times), "ms", targets[0], note)
    yield Figure(f"{name}, p95", p95(times), "ms", targets[1], note)


class Results:
    """A figure replaces the earlier one with its name, product and size. Others are kept."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.json, self.markdown = folder / "results.json", folder / "results.md"
        rows = json.loads(self.json.read_text()) if self.json.exists() else []
        self.rows = {(row["name"], row["product"], row["size"]): row for row in rows}
        self.failures = []

    def take(self, product, size, figures):
        """A measurement that fails is noted, so that the others need not wait for a new filling."""
        try:
            for figure in figures:
                self._add(product, size, figure)
        except Exception:
            traceback.print_exc()
            self.failures.append(f"{product} at {size:,}: {figures.__name__}")

    def _add(self, product, size, figure):
        row = {"product": product, "size": size, **figure._asdict()}
        self.rows[figure.name, product, size] = row
        print(f"  {product:<12} {_cell(row):>22}  {figure.name}  [{figure.note}]", flush=True)
        self.json.write_text(json.dumps(list(self.rows.values()), indent=1))
        self.markdown.write_text(self.tables())

    def tables(self):
        rows = list(self.rows.values())
        pages = sorted((x for x in rows if x["is_page"]), key=lambda x: (-x["size"], -x["value"]))
        groups = [x for x in rows if not x["is_page"]], pages
        return "\n".join(_table(group) for group in groups if group)


def _table(rows):
    order = [CLAIMDESK, EMBEDDED, LABEL_STUDIO]
    columns = sorted(
        {(x["product"], x["size"]) for x in rows}, key=lambda x: (order.index(x[0]), x)
    )
    headings = [f"{product} at {size:,}" for product, size in columns]
    lines = [["", *headings, "Target", "Growth", "Times better than Label Studio"]]
    lines.append(["---"] * len(lines[0]))
    for name in dict.fromkeys(x["name"] for x in rows):
        found = {(x["product"], x["size"]): x for x in rows if x["name"] == name}
        ours, theirs = (
            [found[column] for column in columns if column in found and column[0] == product]
            for product in (CLAIMDESK, LABEL_STUDIO)
        )
        target = next((x["target"] for x in found.values() if x["target"]), None)
        cells = [_cell(found[column]) if column in found else "" for column in columns]
        cells += [f"{target:,}" if target else "", _growth(ours), _ratios(ours, theirs)]
        lines.append([name, *cells])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _cell(row):
    is_ours = row["product"] != LABEL_STUDIO
    is_missed = is_ours and row["target"] and _times_better(row, row["target"]) < 1
    digits = 0 if row["value"] >= 100 else 1 if row["value"] >= 10 else 2
    return f"{row['value']:,.{digits}f} {row['unit']}{' (missed)' if is_missed else ''}"


def _times_better(row, other):
    return row["value"] / other if row["unit"].endswith("/s") else other / row["value"]


def _growth(ours):
    """Of the figure, from the smallest size to the largest."""
    return f"×{ours[-1]['value'] / ours[0]['value']:.2f}" if len(ours) > 1 else ""


def _ratios(ours, theirs):
    """Against its largest size: ours at the same size, and at any larger."""
    if not theirs:
        return ""
    rival = theirs[-1]
    no_smaller = (x for x in ours if x["size"] >= rival["size"])
    return ", ".join(f"{_times_better(x, rival['value']):.1f} at {x['size']:,}" for x in no_smaller)

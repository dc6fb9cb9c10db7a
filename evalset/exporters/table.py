"""A case as one row of text, for CSV and XLSX."""

from collections.abc import Callable

from evalset.cases import Case
from evalset.exporters.expectations import expectation_of, expected_of
from evalset.exporters.records import places, quotes

COLUMNS: dict[str, Callable[[Case], str | None]] = {
    "id": lambda case: str(case.id),
    "question": lambda case: case.question,
    "claim": lambda case: case.claim,
    "expectation": expectation_of,
    "expected": expected_of,
    "reason": lambda case: case.reason,
    "correction": lambda case: case.correction,
    "evidence": lambda case: "\n\n".join(quotes(case.evidence)),
    "evidence_places": lambda case: "\n".join(places(case.evidence)),
    "cited": lambda case: "\n\n".join(quotes(case.cited)),
    "cited_places": lambda case: "\n".join(places(case.cited)),
    "answer": lambda case: case.answer,
    "failing_words": lambda case: case.failing_words,
    "note": lambda case: case.note,
    "kind": lambda case: case.kind,
    "tags": lambda case: "\n".join(case.tags),
    "assistant": lambda case: case.assistant,
    "model": lambda case: case.model,
    "prompt_version": lambda case: case.prompt_version,
    "external_id": lambda case: case.external_id,
    "answer_id": lambda case: str(case.answer_id),
    "decided_at": lambda case: case.decided_at.isoformat(timespec="seconds"),
}


def row_of(case: Case) -> list[str]:
    return [read(case) or "" for read in COLUMNS.values()]

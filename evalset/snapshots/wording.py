"""A changed field of a case, as a page shows it."""

from typing import Any

from evalset.snapshots.differences import ChangedField
from spans.freshness import Freshness

_LABELS = {
    "correction": "It should say",
    "unanswerable": "The sources do not answer this",
    "evidence": "Correct evidence",
    "cited": "Cited evidence",
}


def in_words(field: ChangedField) -> ChangedField:
    label = _LABELS.get(field.name, field.name.replace("_", " ").capitalize())
    return ChangedField(label, _text(field.before), _text(field.after))


def _text(value: Any) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case list():
            return "\n".join(map(_text, value))
        case {"quote": quote, "document": None}:
            return f"{quote}\n(outside the library)"
        case {"quote": quote, "document": document, "version": version, "freshness": freshness}:
            return f"{quote}\n({document}, version {version}: {Freshness(freshness).label})"
    return "" if value is None else str(value)

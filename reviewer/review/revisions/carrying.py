"""Evidence as it stands in the versions in force, for a decision on a changed source."""

from collections.abc import Sequence
from copy import copy

from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Citation, Violation
from spans.excerpts import load_excerpts
from spans.facts import new_id
from spans.freshness import Followed, Freshness


def has_changed(dossier: Dossier, citations: Sequence[Citation]) -> bool:
    return any((freshness := dossier.freshness(c)) and freshness.is_outdated for c in citations)


def carry_forward(dossier: Dossier, citations: Sequence[Citation]) -> list[Citation]:
    """Unsaved copies. A passage that changed is moved, and one that is gone is left out."""
    carried = []
    for citation in citations:
        followed = dossier.follow(citation)
        if followed is None or citation.violation not in ("", Violation.SOURCE_CHANGED):
            continue
        if followed.freshness not in (Freshness.REMOVED, Freshness.WITHDRAWN):
            carried.append(_moved(citation, followed))
    return carried


def _moved(citation: Citation, followed: Followed) -> Citation:
    moved = copy(citation)
    moved.id, moved.replaces_id, moved.violation, moved.detail = new_id(), None, "", ""
    if followed.freshness.is_outdated:
        assert followed.into and followed.trace
        (excerpt,) = load_excerpts([(followed.into.id, followed.trace.new)], before=0, after=0)
        *body, last = lines = excerpt.marked
        moved.version_id, moved.source_id, moved.other_places = followed.into.id, None, 0
        moved.start, moved.end, moved.page = lines[0].start, last.end, lines[0].page
        moved.quote = "".join(line.text + line.gap for line in body) + last.text
    return moved

"""Prose with [1] markers, as claims. Every sentence is one: the reviewer sees all of it."""

import re
from collections.abc import Collection

from spans.sentences import sentence_ranges

_MARKER = re.compile(r" ?\[([^\[\]\n]{1,200})\](?!\()")


def split_prose(text: str, source_ids: Collection[str]) -> list[tuple[str, list[str]]]:
    """Each sentence without its markers, and the source ids that they name."""
    claims: list[tuple[str, list[str]]] = []
    for line in text.splitlines():
        words, markers = _lift_markers(line, source_ids)
        for start, end in sentence_ranges(words):
            claims.append((words[start:end], []))
            while markers and markers[-1][0] <= end:
                claims[-1][1].extend(markers.pop()[1])
        if claims:  # Markers on a line of their own belong to the sentence before.
            claims[-1][1].extend(name for _, names in reversed(markers) for name in names)
    return [(sentence, list(dict.fromkeys(names))) for sentence, names in claims]


def _lift_markers(line: str, known: Collection[str]) -> tuple[str, list[tuple[int, list[str]]]]:
    """The line without markers; and, last first, where in it each one stood."""
    markers, lifted = [], 0

    def lift(match: re.Match[str]) -> str:
        nonlocal lifted
        names = [match[1]] if match[1] in known else [name.strip() for name in match[1].split(",")]
        if not all(name in known or name.isdecimal() for name in names):
            return match[0]
        markers.append((match.start() - lifted, names))
        lifted += len(match[0])
        return ""

    return _MARKER.sub(lift, line), markers[::-1]

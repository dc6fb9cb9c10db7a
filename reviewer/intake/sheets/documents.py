"""Library documents, by what a spreadsheet calls them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from django.db.models import QuerySet

from spans.models import Document

_PLACE = re.compile(r" (v?\d|(appendix|article|chapter|clause|pp?|page|part|section|version)\b)")
_LONGEST_NAME = 400
_SUFFIX = re.compile(r"\.(pdf|docx?|md|txt|html?)(,? \(?(p|pp|page)\b.{1,12})?$", re.IGNORECASE)


class Catalogue:
    def __init__(self, documents: QuerySet[Document]) -> None:
        self._documents = documents

    def key_of(self, name: str) -> str | None:
        """By its key, title or file name. None if that fits no document, or several."""
        if name in self._keys:
            return name
        file_name = re.split(r"[/\\]", name)[-1] if _SUFFIX.search(name) else ""
        return self._first_known([_plain(name), _plain(file_name)])

    def key_at_start_of(self, name: str) -> str | None:
        """For a name that goes on to a place or a year, as "Travel policy, section 3" does."""
        words = _plain(name[:_LONGEST_NAME])
        return self._first_known(reversed([words[: x.start()] for x in _PLACE.finditer(words)]))

    def _first_known(self, names: Iterable[str]) -> str | None:
        keys = next(filter(None, map(self._keys_by_name.get, names)), set[str]())
        return next(iter(keys)) if len(keys) == 1 else None

    @cached_property
    def _keys(self) -> set[str]:
        return set(self._documents.values_list("key", flat=True))

    @cached_property
    def _keys_by_name(self) -> dict[str, set[str]]:
        keys = defaultdict(set)
        for names in self._documents.values_list("key", "title", "versions__filename").iterator():
            for name in filter(None, (_plain(each or "") for each in names)):
                keys[name].add(names[0])
        return keys


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", _SUFFIX.sub("", name).casefold()))

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet, Value

from reviewer.accounts.models import Assistant
from reviewer.answers.models import Answer
from spans.compiled import compiled
from spans.models import Document, Readership


class Entitlements:
    """Applies the access rule to documents in memory, asking once for each set of groups.

    Keep one for no longer than a request or a batch: groups change.
    """

    def __init__(self) -> None:
        self._open: dict[frozenset[str], set[str]] = {}
        self._user_groups: dict[int, frozenset[str]] = {}
        self._requesters: dict[tuple[int, tuple[str, ...]], frozenset[str]] = {}

    def preload(self, answers: Collection[Answer]) -> None:
        """For a list: two queries, however many assistants and requesters its answers have."""
        stated = defaultdict(set)
        for assistant_id, group in _user_groups_of(list({each.assistant_id for each in answers})):
            stated[assistant_id].add(group)
        self._user_groups |= {pk: frozenset(groups) for pk, groups in stated.items()}

        readers = list({self.requester_groups(answer) for answer in answers})
        if len(readers) < 2:
            self._open |= {groups: {key for (key,) in _open_to(groups)} for groups in readers}
            return
        first, *rest = (
            Readership.objects.open_to(groups).values_list("pk", Value(index))
            for index, groups in enumerate(readers)
        )
        self._open |= {groups: set() for groups in readers}
        for key, index in first.union(*rest, all=True):
            self._open[readers[index]].add(key)

    def may_read(self, groups: frozenset[str], document: Document) -> bool:
        if groups not in self._open:
            self._open[groups] = {key for (key,) in _open_to(groups)}
        return document.readership_id in self._open[groups]

    def requester_may_read(self, answer: Answer, document: Document) -> bool:
        return self.may_read(self.requester_groups(answer), document)

    def requester_groups(self, answer: Answer) -> frozenset[str]:
        assistant, own = answer.assistant_id, answer.requester_groups
        if (key := (assistant, tuple(own))) not in self._requesters:
            if assistant not in self._user_groups:
                self._user_groups[assistant] = answer.assistant.user_group_names
            self._requesters[key] = self._user_groups[assistant].union(own)
        return self._requesters[key]


@compiled
def _user_groups_of(assistants: list[int]) -> QuerySet[Any, tuple[int, str]]:
    rows = Assistant.user_groups.through.objects.filter(assistant__in=assistants)
    return rows.values_list("assistant", "group")


@compiled
def _open_to(groups: frozenset[str]) -> QuerySet[Readership, tuple[str]]:
    return Readership.objects.open_to(groups).values_list("pk")

from reviewer.accounts.models import Assistant
from reviewer.answers.models import Answer
from spans.models import Document, Readership


class Entitlements:
    """Applies the access rule to documents in memory, asking once for each set of groups.

    Keep one for no longer than a request or a batch: groups change.
    """

    def __init__(self) -> None:
        self._open: dict[frozenset[str], set[str]] = {}
        self._assistants: dict[int, Assistant] = {}

    def may_read(self, groups: frozenset[str], document: Document) -> bool:
        if groups not in self._open:
            keys = Readership.objects.open_to(groups).values_list("pk", flat=True)
            self._open[groups] = set(keys)
        return document.readership_id in self._open[groups]

    def requester_may_read(self, answer: Answer, document: Document) -> bool:
        return self.may_read(self.requester_groups(answer), document)

    def requester_groups(self, answer: Answer) -> frozenset[str]:
        assistant = self._assistants.setdefault(answer.assistant_id, answer.assistant)
        return assistant.user_group_names.union(answer.requester_groups)

"""A snapshot's questions, and which new answer serves which case."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

import orjson
from django.db.models import QuerySet

from evalset.cases import Case
from evalset.snapshots.models import FrozenCase
from evalset.snapshots.reading import access_snapshot, frozen_cases, thaw
from reviewer.accounts.actors import Actor
from reviewer.accounts.groups import group_name
from reviewer.intake.inputs import AnswerIn
from reviewer.refusals import Invalid
from spans.quotes import fold

CASE_ID = "case_id"  # On a line of JSON, or in an answer's metadata.


class Question(NamedTuple):
    words: str
    groups: frozenset[str]


class Trial(NamedTuple):
    """A case of the snapshot and, once it has one, its new answer."""

    frozen_id: UUID
    case: Case
    answer: AnswerIn | None = None
    line: int | None = None

    @property
    def question(self) -> Question:
        return question_of(self.case)


def question_of(case: Case) -> Question:
    return Question(_plain(case.question), frozenset(case.requester_groups))


def load_trials(frozen: QuerySet[FrozenCase]) -> list[Trial]:
    rows = frozen.order_by("case_id").values_list("pk", "content")
    return [Trial(pk, thaw(content)) for pk, content in rows.iterator()]


def by_question(trials: Iterable[Trial]) -> list[list[Trial]]:
    grouped = defaultdict(list)
    for trial in trials:
        grouped[trial.question].append(trial)
    return list(grouped.values())


def question_lines(actor: Actor, snapshot: str) -> Iterator[bytes]:
    """With `text` or `claims` added, each is a line of the file that a run takes."""
    asked = set()
    for case in frozen_cases(actor, access_snapshot(actor, snapshot)):
        if (question := question_of(case)) in asked:
            continue
        asked.add(question)
        requester = {"groups": case.requester_groups}
        line = {CASE_ID: case.id, "question": case.question, "requester": requester}
        yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


def match(
    trials: Sequence[Trial], lines: Iterable[tuple[int, AnswerIn | Invalid]]
) -> tuple[list[Trial], dict[int, str]]:
    """The cases that were answered, and why each line that serves none does not."""
    questions = {str(trial.case.id): trial.question for trial in trials}
    known: set[object] = {*questions.values(), *(question.words for question in questions.values())}
    offers: dict[object, tuple[int, AnswerIn]] = {}
    unused = {}
    for line, given in lines:
        try:
            if isinstance(given, Invalid):
                raise given
            keys = _keys(given, questions, known)
        except Invalid as cause:
            unused[line] = str(cause)
            continue
        for key in keys:
            offers.setdefault(key, (line, given))
        unused[line] = "Another line answers the same question for the same requester."

    answered = []
    for trial in trials:
        case_id, question = trial.case.id, questions[str(trial.case.id)]
        if offer := offers.get(case_id) or offers.get(question) or offers.get(question.words):
            answered.append(trial._replace(line=offer[0], answer=offer[1]))
            unused.pop(offer[0], None)
    return answered, unused


def _keys(given: AnswerIn, questions: dict[str, Question], known: set[object]) -> list[object]:
    """What it can be found by: its case, its question and groups, or its question alone."""
    if given.text is not None and not given.text.strip():
        raise Invalid("Its text is empty. To decline, send claims: [].")
    named = given.metadata.get(CASE_ID)
    case_id = str(named or given.external_id).lower()
    if case_id in questions:
        return [UUID(case_id), questions[case_id]]
    if named:
        raise Invalid("The snapshot has no case with this case_id.")
    words = _plain(given.question)
    if words not in known:
        raise Invalid("The snapshot has no case with this question.")
    if not (given.requester and given.requester.groups):
        return [words]
    if (question := Question(words, frozenset(map(group_name, given.requester.groups)))) in known:
        return [question]
    raise Invalid("The snapshot has this question, but not from a requester in these groups.")


def _plain(question: str) -> str:
    return fold(question).casefold().strip()

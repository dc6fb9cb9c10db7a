"""From a question to an answer as an assistant would send it. Nothing is stored."""

import time
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from pydantic import StringConstraints

from reviewer.accounts.groups import group_name
from reviewer.accounts.models import Assistant
from reviewer.intake.asking import prompt, quoting
from reviewer.intake.asking.configuration import configured_model, has_model
from reviewer.intake.asking.retrieval import Passage, find_passages, weigh
from reviewer.intake.inputs import AnswerIn, ClaimIn, RequesterIn
from reviewer.schemas import Input, NotBlank, Text
from spans.models import EVERYONE, Document

LONGEST_QUESTION = 2000
NOTHING_FOUND = "No passage that the asker may read was found to answer this."


class QuestionIn(Input):
    question: Annotated[Text, NotBlank, StringConstraints(max_length=LONGEST_QUESTION)]
    requester: RequesterIn | None = None


class Composition(NamedTuple):
    answer: AnswerIn
    offered: Sequence[Passage]


def compose_answer(assistant: Assistant, question: str, groups: Iterable[str] = ()) -> AnswerIn:
    """What Ask would answer someone in `groups`. Call it outside any transaction.

    With a model configured, it may raise `ModelFailed`.
    """
    return compose(assistant, question, RequesterIn(groups=list(groups))).answer


def compose(assistant: Assistant, question: str, requester: RequesterIn | None) -> Composition:
    stated = map(group_name, requester.groups if requester else ())
    documents = Document.objects.readable_by(
        assistant.group_names, assistant.user_group_names.union(stated)
    )
    passages = find_passages(question, documents)
    if has_model():
        offered, content = _written(assistant, question, passages)
    else:
        offered, content = _quoted(assistant, question, passages, documents)
    if not content["claims"]:
        content["unknowns"] = content["unknowns"] or [NOTHING_FOUND]
    return Composition(AnswerIn(question=question, requester=requester, **content), offered)


def _quoted(
    assistant: Assistant, question: str, passages: list[Passage], documents: QuerySet[Document]
) -> tuple[list[Passage], dict[str, Any]]:
    quoted = quoting.best_fitting(weigh(question, documents), passages, assistant.declines)
    return passages, {
        "claims": list(map(quoting.quotation, quoted)),
        "unknowns": quoting.limits_of(quoted) if quoted else [],
        "model": quoting.MODEL,
        "prompt_version": f"{quoting.VERSION}/{assistant.declines}",
        "metadata": {"quotations": True},
    }


def _written(
    assistant: Assistant, question: str, passages: list[Passage]
) -> tuple[list[Passage], dict[str, Any]]:
    """A reply may echo a passage that it does not cite, and only citations limit who reviews it.

    So one that was written in sight of a more restricted passage is written again without it.
    """
    model = configured_model()
    from reviewer.intake.asking.generation import generate

    deadline, offered = time.monotonic() + model.seconds, prompt.within_budget(passages)
    claims: list[ClaimIn] = []
    unknowns: list[str] = []
    while offered:
        asked = prompt.Prompt(question, offered, assistant.declines)
        claims, unknowns = generate(model, asked, seconds=deadline - time.monotonic())
        allowed = _open_to_reviewers(assistant, offered, claims)
        if len(allowed) == len(offered):
            break
        if not claims:
            unknowns = []
            break
        offered = allowed
    return offered, {
        "claims": claims,
        "unknowns": unknowns,
        "model": settings.LLM,
        "prompt_version": f"{prompt.VERSION}/{assistant.declines}",
    }


def _open_to_reviewers(
    assistant: Assistant, offered: list[Passage], claims: list[ClaimIn]
) -> list[Passage]:
    """Those that whoever may see an answer with these claims is sure to be allowed to read."""
    spans = {citation.span for claim in claims for citation in claim.citations}
    cited = [each for each in offered if any(str(line.id) in spans for line in each.lines)]
    needs = [[EVERYONE], [assistant.reviewers_id], *(each.document.group_names for each in cited)]
    return [x for x in offered if any(set(need) <= set(x.document.group_names) for need in needs)]

from django.db import transaction

from reviewer.accounts.actors import askable_assistants
from reviewer.accounts.assistants import add_assistant
from reviewer.accounts.models import Assistant, Person
from reviewer.answers.audit import ANSWER_COMPOSED
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Offer
from reviewer.intake.asking.composing import QuestionIn, compose
from reviewer.intake.asking.limits import turn_to_ask
from reviewer.intake.submit import submit_answers
from reviewer.ledger import chain
from reviewer.refusals import NotFound
from reviewer.schemas import parse


def ask_as_assistant(*, actor: Assistant, given: QuestionIn) -> Dossier:
    """For a user of its own, whose groups it vouches for."""
    return _ask(actor, actor, given)


def ask_as_person(*, actor: Person, assistant_id: int, question: str) -> Dossier:
    assistant = askable_assistants(actor).filter(pk=assistant_id).first()
    if assistant is None:
        raise NotFound("assistant")
    requester = {"id": actor.username, "groups": sorted(actor.group_names)}
    return _ask(actor, assistant, parse(QuestionIn, {"question": question, "requester": requester}))


def open_asking(*, actor: Person, name: str, reviewers: str, risk: str) -> Assistant:
    """Adds an assistant that anyone may ask, about whatever both they and this lead may read."""
    groups = sorted(actor.group_names)
    return add_assistant(
        actor=actor, name=name, reviewers=reviewers, risk=risk, groups=groups, open_to_asking=True
    )


def _ask(actor: Person | Assistant, assistant: Assistant, given: QuestionIn) -> Dossier:
    with turn_to_ask(actor):
        answer, offered = compose(assistant, given.question, given.requester)
    # A model takes a while, and the gate must apply the terms as they are now.
    assistant = Assistant.objects.get(pk=assistant.pk)
    # Durable, so that no caller can have kept a transaction open while the model worked.
    with transaction.atomic(durable=True):
        (receipt,) = submit_answers(actor=assistant, assistant=assistant, batch=[answer])
        spans = [[str(line.id) for line in passage.lines] for passage in offered]
        offer = Offer.objects.create(answer=receipt.answer, spans=spans)
        chain.record(actor, ANSWER_COMPOSED, {receipt.answer.id: [offer]})
    assert receipt.dossier
    return receipt.dossier

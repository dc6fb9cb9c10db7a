"""The answers that were written one by one: each kind of failure, and the queue that waits."""

from datetime import timedelta
from functools import partial
from itertools import product
from typing import Any

from reviewer.accounts.assistants import assistant_named
from reviewer.accounts.models import Risk
from reviewer.accounts.people import person_named
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import submit_answers
from reviewer.review.decisions import decide
from reviewer.review.inputs import DecisionIn
from reviewer.review.leases import take_claim
from reviewer.site.demo.agenda import Agenda
from reviewer.site.demo.company import REVIEWER, SPECIALISTS, sample

SECONDS_TO_READ = 20


def plan(agenda: Agenda) -> None:
    for story in sample("answers.json"):
        moment = agenda.present - timedelta(minutes=story["minutes_ago"])
        agenda.add(moment, partial(_play, agenda, story))


def _play(agenda: Agenda, story: dict[str, Any]) -> None:
    assistant, sent = assistant_named(story["assistant"]), AnswerIn.model_validate(story["answer"])
    (receipt,) = submit_answers(actor=assistant, assistant=assistant, batch=[sent])
    assert receipt.dossier
    names = SPECIALISTS if receipt.answer.risk == Risk.HIGH else [REVIEWER]
    decisions = zip(receipt.dossier.entries, story.get("decisions", []), strict=False)
    for (entry, decision), reviewer in product(decisions, map(person_named, names)):
        if decision:
            lease = take_claim(actor=reviewer, claim_id=entry.claim.id)
            agenda.spend(SECONDS_TO_READ)
            given = DecisionIn.model_validate(decision | {"seen": lease.seen})
            decide(actor=reviewer, claim_id=entry.claim.id, given=given)

"""A person's verdict on a new answer, where the judge cannot tell or is wrong."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from evalset.runs.audit import RESULT_SETTLED
from evalset.runs.judging.verdicts import Outcome
from evalset.runs.models import Settlement
from evalset.runs.reading import access_result, access_run
from reviewer.accounts.models import Person
from reviewer.ledger import chain
from reviewer.refusals import Conflict
from reviewer.schemas import Input, Text


class SettlementIn(Input):
    passed: bool
    note: Text = ""


@transaction.atomic
def settle(*, actor: Person, run_id: UUID, case_id: UUID, given: SettlementIn) -> Settlement:
    shown = access_result(actor, access_run(actor, run_id), case_id)
    if not shown.can_be_settled:
        raise Conflict(
            "Only an answer that passed the gate, and that you may read, can be settled."
        )
    outcome, note = Outcome.PASSED if given.passed else Outcome.FAILED, given.note.strip()
    last = shown.settlement
    if last and (last.person, last.outcome, last.note) == (actor, outcome, note):
        return last
    settlement = Settlement.objects.create(
        result=shown.result,
        fingerprint=shown.result.fingerprint,
        person=actor,
        at=timezone.now(),
        outcome=outcome.value,
        note=note,
    )
    chain.record(actor, RESULT_SETTLED, {settlement.id: [settlement]})
    return settlement

"""A person's verdict on a new answer, where the judge cannot tell or is wrong."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from evalset.runs.audit import RESULT_SETTLED
from evalset.runs.judging.verdicts import Outcome
from evalset.runs.models import Settlement
from evalset.runs.reading import access_result, access_run, visible_results
from reviewer.accounts.models import Person
from reviewer.ledger import chain
from reviewer.refusals import Conflict
from reviewer.schemas import Input, Text
from spans import bulk


class SettlementIn(Input):
    passed: bool
    note: Text = ""


@transaction.atomic
def settle(*, actor: Person, run_id: UUID, case_id: UUID, given: SettlementIn) -> None:
    """Also the run's duplicates of the case that were given the same answer."""
    shown = access_result(actor, access_run(actor, run_id), case_id)
    if not shown.can_be_settled:
        raise Conflict(
            "Only an answer that passed the gate, and that you may read, can be settled."
        )
    outcome, note = Outcome.PASSED if given.passed else Outcome.FAILED, given.note.strip()
    last = shown.settlement
    if last and (last.person, last.outcome, last.note) == (actor, outcome, note):
        return
    alike = visible_results(actor).filter(run=run_id, likeness=shown.result.likeness)
    same = {"person": actor, "at": timezone.now(), "outcome": outcome.value, "note": note}
    settlements = [
        Settlement(result_id=pk, fingerprint=fingerprint, **same)
        for pk, fingerprint in alike.exclude(fingerprint="").values_list("pk", "fingerprint")
    ]
    bulk.insert(settlements)
    chain.record(actor, RESULT_SETTLED, {each.id: [each] for each in settlements})

"""Raising the risk of an answer that has already arrived. Nothing lowers it."""

from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person, Risk
from reviewer.accounts.risk_rules import rank
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Audience
from reviewer.ledger import chain
from reviewer.refusals import Conflict
from reviewer.review.dockets import lock_answer
from reviewer.review.events import RISK_RAISED
from reviewer.review.models import RiskRaise
from reviewer.review.regrouping import pass_on_to_corrections
from reviewer.review.state import restate


@transaction.atomic
def raise_risk(*, actor: Person, answer_id: UUID, risk: Risk, reason: str) -> Dossier:
    require(actor, Permission.RUN_QUEUE)
    docket = lock_answer(actor, answer_id)
    state = docket.dossier.answer.state
    if state.replaced_by_id:
        raise Conflict("A corrected answer has replaced this one. Raise the risk of that instead.")
    if rank(risk) < rank(state.risk):
        raise Conflict("An answer's risk can be raised, but never lowered.")
    if risk != state.risk:
        raised = _raise(docket.dossier, risk, reason, actor)
        restate(actor, docket, {RISK_RAISED: {raised.id: [raised]}})
    return docket.dossier


def heed_new_evidence(*dossiers: Dossier) -> chain.Facts:
    """Another document may narrow an answer's audience and raise its risk. Restate afterwards."""
    pass_on_to_corrections(dossiers)
    raises = []
    for dossier in dossiers:
        state = dossier.answer.state
        state.audience = Audience.objects.of(dossier.readerships)
        if rule := dossier.rule_that_raises(state.risk):
            raises.append(_raise(dossier, rule.risk, rule.reason))
    return {RISK_RAISED: {each.id: [each] for each in raises}}


def _raise(dossier: Dossier, risk: Risk, reason: str, person: Person | None = None) -> RiskRaise:
    state = dossier.answer.state
    state.risk, state.sign_off_id, state.signed_decisions = risk.value, None, None
    return RiskRaise.objects.create(
        answer_id=dossier.answer.id, person=person, at=dossier.as_of, risk=risk.value, reason=reason
    )

from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest, as_person
from reviewer.accounts.models import Person
from reviewer.answers.access import access_claim
from reviewer.answers.outputs import ClaimOut, Presenter
from reviewer.review import decisions, leases
from reviewer.review.history import visible_history
from reviewer.review.inputs import DecisionIn
from reviewer.review.queue import QueueFilter
from reviewer.review.regrouping import regroup_document
from reviewer.schemas import Input, Name, refuse_unknown

router = Router(tags=["Review"])


class LeaseOut(BaseModel):
    claim: ClaimOut
    answer_id: UUID
    question: str
    seen: str


class DoneOut(BaseModel):
    id: UUID


class DecisionOut(BaseModel):
    id: UUID
    reviewer: str
    decided_at: datetime
    verdict: str
    reason: str | None
    correction: str | None
    unanswerable: bool
    note: str | None
    undone: bool


class DecisionsOut(BaseModel):
    results: list[DecisionOut]


class GroupsIn(Input):
    groups: list[Name]
    give_up_access: bool = False


class GroupsOut(BaseModel):
    key: str
    groups: list[str]


@router.post("/queue/next", response={200: LeaseOut, 204: None})
def take_next(request: TokenRequest, wanted: Query[QueueFilter]) -> Status[LeaseOut | None]:
    """Lease the next claim. Asking again before deciding renews the lease."""
    refuse_unknown(request.GET, QueueFilter.model_fields)
    person = as_person(request.auth)
    lease = leases.take_next(actor=person, wanted=wanted)
    return Status(200, _lease_out(person, lease)) if lease else Status(204, None)


@router.post("/claims/{uuid:claim_id}/lease", response=LeaseOut)
def take_claim(request: TokenRequest, claim_id: UUID) -> LeaseOut:
    """Lease a chosen claim, or renew its lease."""
    person = as_person(request.auth)
    return _lease_out(person, leases.take_claim(actor=person, claim_id=claim_id))


@router.post("/claims/{uuid:claim_id}/skip", response={204: None})
def skip(request: TokenRequest, claim_id: UUID) -> Status[None]:
    """Hide a claim from your queue for the day."""
    leases.skip(actor=as_person(request.auth), claim_id=claim_id)
    return Status(204, None)


@router.post("/claims/{uuid:claim_id}/decisions", response={200: DoneOut, 201: DoneOut})
def decide(request: TokenRequest, claim_id: UUID, body: DecisionIn) -> Status[DoneOut]:
    """Decide a leased claim. Sending the same decision again is safe."""
    return _done_out(decisions.decide(actor=as_person(request.auth), claim_id=claim_id, given=body))


@router.get("/claims/{uuid:claim_id}/decisions", response=DecisionsOut)
def get_decisions(request: TokenRequest, claim_id: UUID) -> DecisionsOut:
    """A claim's decisions. Other people's are left out until it is settled."""
    person = as_person(request.auth)
    results = [
        DecisionOut(
            id=decision.id,
            reviewer=decision.reviewer.username,
            decided_at=decision.decided_at,
            verdict=decision.verdict,
            reason=decision.reason or None,
            correction=decision.correction or None,
            unanswerable=decision.unanswerable,
            note=decision.note or None,
            undone=decision.is_undone,
        )
        for decision in visible_history(person, access_claim(person, claim_id))[claim_id]
    ]
    return DecisionsOut(results=results)


@router.post("/decisions/{uuid:decision_id}/undo", response={200: DoneOut, 201: DoneOut})
def undo(request: TokenRequest, decision_id: UUID) -> Status[DoneOut]:
    """Take a decision back. It stays on record, and the claim returns to the queue."""
    return _done_out(decisions.undo(actor=as_person(request.auth), decision_id=decision_id))


@router.put("/documents/{path:key}/groups", response=GroupsOut, tags=["Library"])
def set_groups(request: TokenRequest, key: str, body: GroupsIn) -> GroupsOut:
    """Change who may read a document, and with it who may see the answers that cite it."""
    document = regroup_document(
        actor=request.auth, key=key, groups=body.groups, give_up_access=body.give_up_access
    )
    return GroupsOut(key=document.key, groups=document.group_names)


def _lease_out(person: Person, lease: leases.Lease) -> LeaseOut:
    answer = lease.dossier.answer
    claim = Presenter(person).claim(lease.dossier, lease.entry)
    return LeaseOut(claim=claim, answer_id=answer.id, question=answer.question, seen=lease.seen)


def _done_out(done: decisions.Done) -> Status[DoneOut]:
    return Status(200 if done.is_repeat else 201, DoneOut(id=done.decision.id))

"""Checking that the state of answers, claims and the queue follows from the facts."""

from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef, Q

from reviewer.accounts.risk_rules import rank
from reviewer.answers.audiences import needed_readerships
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Answer, Audience, Citation, Claim
from reviewer.answers.status import answer_status
from reviewer.ledger.registry import state_check
from reviewer.ledger.rows import plain_rows
from reviewer.review import events  # noqa: F401 - declares them.
from reviewer.review.dockets import Docket
from reviewer.review.models import (
    Assessment,
    Assignment,
    Checkpoint,
    LoosePassage,
    Retirement,
    RiskRaise,
    SignOff,
)
from reviewer.review.outcome import is_open, outcomes_of
from reviewer.review.replay import Stretch, light_docket, stretches
from reviewer.review.slots import copied, owed_slots, with_chosen
from reviewer.support.result import Verdict
from spans.models import Document


@state_check
def state_follows_from_facts() -> Iterator[str]:
    if pk := Answer.objects.filter(state=None).values_list("pk", flat=True).first():
        yield f"The status of answer {pk} is missing."
    elif pk := Claim.objects.filter(standing=None).values_list("pk", flat=True).first():
        yield f"The state of claim {pk} is missing."
    else:
        for stretch in stretches():
            yield from _faults_in(stretch)


@state_check
def loose_passages_can_be_matched() -> Iterator[str]:
    """Without its marks, a passage would never be tied to the document that later holds it."""
    unmarked = Citation.objects.filter(
        ~Exists(Citation.objects.filter(replaces_id=OuterRef("pk"))),
        ~Exists(LoosePassage.objects.filter(source=OuterRef("source"))),
        ~Q(source__label=""),  # Purged.
        source__isnull=False,
        document=None,
        decision_id=None,
    )
    rows = unmarked.only("answer", "source", "document", "start", "end", "violation").iterator()
    if pk := min((each.answer_id for each in rows if each.is_loose), default=None):
        yield f"A passage sent with answer {pk} can no longer be matched."


def _faults_in(stretch: Stretch) -> Iterator[str]:
    docket = light_docket(stretch)
    yield from _wrong_copies(docket.dossiers, stretch)
    yield from _wrong_doubts(docket.dossiers, stretch)
    for dossier in docket.dossiers:
        yield from _wrong_outcomes(dossier, docket)
    for claim_id in docket.slots:  # Those that are left name another answer's claim.
        yield f"The place of claim {claim_id} in the queue was altered."
    yield from _wrong_audiences(docket.dossiers)


def _wrong_copies(dossiers: Sequence[Dossier], stretch: Stretch) -> Iterator[str]:
    """An answer's state repeats some facts, so that no action has to look for them."""
    in_turn = stretch.of(Checkpoint).order_by("number")
    columns = ["answer_id", "number", "holds", "outdated", "sign_off_id"]
    checkpoints = {answer_id: rest for answer_id, *rest in plain_rows(in_turn, columns)}
    signed = dict(plain_rows(stretch.of(SignOff), ["id", "decisions"]))
    retired = {answer_id for (answer_id,) in plain_rows(stretch.of(Retirement), ["answer_id"])}
    replaced = dict(plain_rows(stretch.of(Answer, "corrects"), ["corrects_id", "id"]))
    raises = plain_rows(stretch.of(RiskRaise), ["answer_id", "risk"])
    raised = dict(sorted(raises, key=lambda row: rank(row[1])))
    assigned = set(plain_rows(stretch.of(Assignment), ["answer_id", "assignee_id"]))

    for dossier in dossiers:
        answer, state = dossier.answer, dossier.answer.state
        number, holds, outdated, sign_off_id = checkpoints.get(answer.id, (0, [""], {}, None))
        if not (
            state.checkpoints == number
            and state.is_released == (not holds)
            and state.outdated == outdated
            and state.sign_off_id == sign_off_id
            and state.signed_decisions == signed.get(sign_off_id)
            and state.is_retired == (answer.id in retired)
            and state.replaced_by_id == replaced.get(answer.id)
            and state.risk == raised.get(answer.id, answer.risk)
            and (state.assignee_id is None or (answer.id, state.assignee_id) in assigned)
        ):
            yield f"The state of answer {answer.id} does not follow from its record."


def _wrong_doubts(dossiers: Sequence[Dossier], stretch: Stretch) -> Iterator[str]:
    doubtful = stretch.of(Assessment).filter(verdict=Verdict.DOUBTFUL)
    doubted = {claim_id for (claim_id,) in plain_rows(doubtful, ["claim_id"])}
    for claim in (entry.claim for dossier in dossiers for entry in dossier.entries):
        if claim.standing.is_doubted != (claim.id in doubted):
            yield f"The state of claim {claim.id} does not follow from its check."


def _wrong_outcomes(dossier: Dossier, docket: Docket) -> Iterator[str]:
    """Takes its claims' slots out of the docket."""
    answer, outcomes = dossier.answer, outcomes_of(dossier, docket.history)
    for entry, outcome in zip(dossier.entries, outcomes, strict=True):
        claim, standing = entry.claim, entry.claim.standing
        if (standing.state, standing.decision_id, standing.basis_id) != outcome.standing:
            yield f"The state of claim {claim.id} does not follow from its decisions."
        slots = docket.slots.pop(claim.id, [])
        if slots or outcome.owed:
            owed = owed_slots(answer, claim, with_chosen(answer, outcome, slots))
            misfiled = any(slot.answer_id != answer.id for slot in slots)
            if misfiled or list(map(copied, slots)) != list(map(copied, owed)):
                yield f"The place of claim {claim.id} in the queue was altered."
    status = answer_status(answer, {outcome.state for outcome in outcomes})
    if (answer.state.status, answer.state.is_open) != (status, is_open(outcomes)):
        yield f"The status of answer {answer.id} does not follow from its claims."


def _wrong_audiences(dossiers: Sequence[Dossier]) -> Iterator[str]:
    cited = [dossier.document_ids for dossier in dossiers]
    documents = Document.objects.filter(pk__in=set[int]().union(*cited))
    readerships = dict(documents.values_list("pk", "readership"))
    audiences = Audience.objects.filter(pk__in={x.answer.state.audience_id for x in dossiers})
    keys = dict(audiences.values_list("pk", "key"))
    for dossier, ids in zip(dossiers, cited, strict=True):
        answer = dossier.answer
        needed = needed_readerships(answer.reviewers_id, (readerships[pk] for pk in ids))
        if keys[answer.state.audience_id] != Audience.key_for(needed):
            yield f"The audience of answer {answer.id} was altered."

"""Issuing a corrected answer in the place of a rejected one."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import access_answer
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Answer, Citation, Claim, Source
from reviewer.intake.audit import ANSWER_CORRECTED, DECISION_CARRIED
from reviewer.intake.corrections.drafting import draft_correction
from reviewer.intake.corrections.inputs import CorrectionIn
from reviewer.intake.corrections.lines import check_lines
from reviewer.intake.corrections.prefill import prefill_of
from reviewer.ledger import chain
from reviewer.refusals import Conflict
from reviewer.review.arrival import open_reviews
from reviewer.review.correctable import obstacle_to_correcting
from reviewer.review.dockets import Docket, lock_answer
from reviewer.review.models import Decision
from reviewer.review.state import restate


@dataclass(frozen=True)
class Issued:
    dossier: Dossier
    is_repeat: bool = False


@transaction.atomic
def issue_correction(*, actor: Person, answer_id: UUID, given: CorrectionIn) -> Issued:
    require(actor, Permission.REVIEW)
    rejected = lock_answer(actor, answer_id)
    original = rejected.dossier
    earlier_id = original.answer.state.replaced_by_id
    same = Answer.objects.filter(corrects=answer_id, issued_by=actor, digest=given.digest)
    if earlier_id and same.exists():
        return Issued(access_answer(actor, earlier_id), is_repeat=True)
    require_correctable(original)

    lines = check_lines(actor, prefill_of(rejected), given.claims)
    corrected, sources = draft_correction(actor, original, given, lines)
    open_reviews(actor, corrected, _store(corrected, sources))
    original.answer.state.replaced_by_id = corrected.dossier.answer.id
    restate(actor, rejected)
    return Issued(corrected.dossier)


def require_correctable(dossier: Dossier) -> None:
    if obstacle := obstacle_to_correcting(dossier):
        raise Conflict(obstacle)


def _store(docket: Docket, sources: list[Source]) -> chain.Facts:
    dossier = docket.dossier
    answer, claims = dossier.answer, [entry.claim for entry in dossier.entries]
    carried = [(e, each) for e in dossier.entries for each in docket.history[e.claim.id]]
    Answer.objects.bulk_create([answer])
    Source.objects.bulk_create(sources)
    Claim.objects.bulk_create(claims)
    Citation.objects.bulk_create(dossier.citations)
    for decision in Decision.objects.bulk_create(each for _, each in carried):
        Decision.undo.related.set_cached_value(decision, None)  # Saves asking for each.
    cited = [citation for entry in dossier.entries for citation in entry.cited]
    return {
        ANSWER_CORRECTED: {answer.id: [answer, *sources, *claims, *cited]},
        DECISION_CARRIED: {each.id: [each, *entry.attached_by(each.id)] for entry, each in carried},
    }

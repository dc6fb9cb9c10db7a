from uuid import UUID

from reviewer.accounts.models import Person
from reviewer.answers.access import access_answer
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Answer
from reviewer.review.retiring import retire_answers


def retire_answer(*, actor: Person, answer_id: UUID, reason: str) -> Dossier:
    """Unlike retiring many, it refuses an answer that is missing or hidden."""
    retire_answers(actor=actor, answers=Answer.objects.filter(pk=answer_id), reason=reason)
    return access_answer(actor, answer_id)

"""An answer's sign-offs, and what became of each."""

from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from reviewer.answers.models import Answer
from reviewer.review.models import Checkpoint, SignOff, Undo


class Signature(NamedTuple):
    sign_off: SignOff
    voided_at: datetime | None = None
    undo: Undo | None = None  # What voided it, unless a change of source did.


def signatures_on(answer: Answer) -> list[Signature]:
    """Newest first."""
    sign_offs = SignOff.objects.filter(answer=answer).order_by("-pk")
    if all(each.id == answer.state.sign_off_id for each in sign_offs):
        return [Signature(each) for each in sign_offs]

    checkpoints = Checkpoint.objects.filter(answer=answer).order_by("number")
    held = list(checkpoints.values_list("sign_off_id", "at"))
    ended = {was: at for (was, _), (now, at) in pairwise(held) if was != now}
    # An action gives its facts and its checkpoint the same moment.
    undos = Undo.objects.filter(decision__answer=answer).select_related("person", "decision__claim")
    by_moment: dict[datetime | None, Undo] = {undo.undone_at: undo for undo in undos}
    return [Signature(x, ended.get(x.id), by_moment.get(ended.get(x.id))) for x in sign_offs]

"""The entries of a timeline for where the answer stood: its status, its release, its sign-off."""

from collections.abc import Iterator
from itertools import pairwise

from reviewer.answers.release import Hold
from reviewer.review.auditing.happenings import Found, Happening, Shown, given
from reviewer.review.auditing.passages import passage_of
from reviewer.review.auditing.record import Record
from reviewer.review.auditing.wording import SYSTEM, exact
from reviewer.review.events import ANSWERS_RESTATED
from reviewer.review.models import Checkpoint


def standings(record: Record) -> Iterator[Found]:
    unreleased = Checkpoint(holds=[Hold.NOT_APPROVED], outdated={})
    for before, checkpoint in pairwise([unreleased, *record.checkpoints]):
        if record.gives_away(checkpoint.at):
            continue
        yield ANSWERS_RESTATED, checkpoint.batch, _standing(record, before, checkpoint)
        if before.sign_off_id and before.sign_off_id != checkpoint.sign_off_id:
            yield ANSWERS_RESTATED, checkpoint.batch, _voided(record, before, checkpoint)


def _standing(record: Record, before: Checkpoint, checkpoint: Checkpoint) -> Happening:
    holds = [Hold(hold).label for hold in checkpoint.holds if hold != Hold.NOT_APPROVED]
    changed = [
        Shown(**dict(passage_of(record.exhibits[citation])), freshness=freshness)
        for citation, freshness in checkpoint.outdated.items()
        if before.outdated.get(citation) != freshness and citation in record.exhibits
    ]
    happening = Happening(
        kind="status",
        at=checkpoint.at,
        title="Still not releasable" if checkpoint.holds else "Still releasable",
        by=SYSTEM,
        details=given({"Status": checkpoint.get_status_display(), "Held back": " ".join(holds)}),
        passages=changed,
    )
    if before.holds and not checkpoint.holds:
        happening.kind, happening.title, happening.tone = "released", "Became releasable", "good"
    elif checkpoint.holds and not before.holds:
        happening.kind, happening.title, happening.tone = "held", "Release stopped", "bad"
        happening.at = max(checkpoint.held_since or checkpoint.at, before.at)
        if happening.at < checkpoint.at:
            happening.details["Recorded"] = exact(checkpoint.at)
    return happening


def _voided(record: Record, before: Checkpoint, checkpoint: Checkpoint) -> Happening:
    signer = next((x.name for x in record.sign_offs if x.id == before.sign_off_id), "a lead")
    undos = (each.undo for each in record.decisions if each.is_undone)
    is_by_undo = any(undo.undone_at == checkpoint.at for undo in undos)
    return Happening(
        kind="sign_off_voided",
        at=checkpoint.at,
        title=f"The sign-off of {signer} was voided",
        by=SYSTEM,
        details={"Reason": "A decision was undone." if is_by_undo else "A cited source changed."},
        tone="warn",
    )

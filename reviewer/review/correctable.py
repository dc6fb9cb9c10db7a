"""Whether a corrected answer can be issued in an answer's place."""

from reviewer.answers.dossier import Dossier
from reviewer.answers.status import State, Status


def can_be_corrected(dossier: Dossier) -> bool:
    return obstacle_to_correcting(dossier) is None


def obstacle_to_correcting(dossier: Dossier) -> str | None:
    state = dossier.answer.state
    if state.replaced_by_id:
        return "A corrected answer has already replaced this one."
    if state.is_retired:
        return "This answer is retired, so it cannot be corrected."
    if state.status != Status.REJECTED:
        return "Only a rejected answer can be corrected."
    if any(entry.state in (State.PENDING, State.ESCALATED) for entry in dossier.entries):
        return "Some of this answer's claims are still in review. Correct it once they are decided."
    return None

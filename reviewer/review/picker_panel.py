"""The picker within a larger form, for a statement that need not be a stored claim."""

from collections.abc import Sequence

from django.http import QueryDict

from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.models import Citation, Claim, ClaimState
from reviewer.refusals import Refusal
from reviewer.review.picker import PickerQuery, offer
from reviewer.schemas import parse_query


def stand_in(text: str, evidence: list[Citation]) -> Entry:
    """For a claim, so that the picker opens at this evidence or searches for these words."""
    entry = Entry(Claim(text=text), evidence)
    entry.claim.standing = ClaimState(basis_id=evidence[0].decision_id if evidence else None)
    return entry


def panel(
    person: Person, dossier: Dossier, entry: Entry, chosen: Sequence[str], form: QueryDict
) -> dict[str, object]:
    """The template's context. `elsewhere` is what was chosen but is not on show."""
    version, _, at = form.get("open", "").partition(" ")
    wanted = {"version": version, "at": at} if version else {"q": form.get("q", "")}
    try:
        query = parse_query(PickerQuery, wanted)
        texts, results = offer(person, dossier, entry, query)
    except Refusal as refusal:
        return {"query": wanted.get("q", ""), "refusal": refusal, "elsewhere": chosen}
    listed = {str(span.id) for span in results}.union(
        option.value for text in texts for _, options in text.blocks for option in options
    )
    elsewhere = [value for value in chosen if value not in listed]
    return {"query": query.q, "texts": texts, "results": results, "elsewhere": elsewhere}

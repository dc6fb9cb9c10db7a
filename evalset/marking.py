"""Adding an accepted claim as a case, tagging cases, and leaving them out of exports."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, NamedTuple, Self
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from pydantic import AfterValidator, Field, model_validator

from evalset.audit import CASE_MARKED
from evalset.cases import CaseFilter, rejections
from evalset.models import Deed, Mark
from evalset.standing import Marked, load_marks, positives
from evalset.wording import as_tag
from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import access_claim
from reviewer.answers.models import AnswerState
from reviewer.answers.status import State
from reviewer.ledger import chain
from reviewer.refusals import Conflict, Invalid, NotFound
from reviewer.schemas import Input, Name, Text
from spans import bulk
from spans.among import among

MOST_CASES, MOST_TAGS, LONGEST_TAG = 1000, 20, 40


def _tag(text: str) -> str:
    tag = as_tag(text)
    if not 0 < len(tag) <= LONGEST_TAG or "," in tag:
        raise ValueError(f"A tag has 1 to {LONGEST_TAG} characters, and no comma.")
    return tag


Tags = Annotated[list[Annotated[Name, AfterValidator(_tag)]], Field(max_length=MOST_TAGS)]


class CasesIn(Input):
    cases: Annotated[list[UUID], Field(min_length=1, max_length=MOST_CASES)]


class TaggingIn(CasesIn):
    add: Tags = []
    remove: Tags = []

    @model_validator(mode="after")
    def says_one_thing(self) -> Self:
        if not (self.add or self.remove):
            raise ValueError("Name a tag to add or remove.")
        if set(self.add) & set(self.remove):
            raise ValueError("A tag cannot be both added and removed.")
        return self


class ExclusionIn(CasesIn):
    left_out: bool
    note: Text = ""


class Change(NamedTuple):
    deed: Deed
    tag: str = ""
    note: str = ""


@transaction.atomic
def add_case(*, actor: Person, claim_id: UUID) -> tuple[UUID, bool]:
    """The case's id, and whether it is new."""
    require(actor, Permission.SEE_RESULTS)
    dossier = access_claim(actor, claim_id, lock=True)
    if dossier.answer.is_purged:
        raise Conflict("Its answer was purged, so it cannot be a case.")
    entry = dossier.entry(claim_id)
    if earlier := positives().filter(claim=claim_id).values_list("pk", flat=True).first():
        return earlier, False
    case_id = entry.claim.standing.decision_id
    if entry.state != State.ACCEPTED or case_id is None:
        raise Conflict("Only an accepted claim can be added. A rejected one is a case already.")
    _mark(actor, [case_id], lambda _: [Change(Deed.ADDED)])
    return case_id, True


@transaction.atomic
def tag_cases(*, actor: Person, given: TaggingIn) -> int:
    """Like the next, it returns how many cases it changed, and changes all or none."""

    def changes(marked: Marked) -> Iterable[Change]:
        added, removed = set(given.add) - marked.tags, set(given.remove) & marked.tags
        if len(marked.tags) + len(added) - len(removed) > MOST_TAGS:
            raise Invalid(f"A case can have up to {MOST_TAGS} tags.")
        yield from (Change(Deed.UNTAGGED, tag) for tag in sorted(removed))
        yield from (Change(Deed.TAGGED, tag) for tag in sorted(added))

    return _mark(actor, _lock_cases(actor, given.cases), changes)


@transaction.atomic
def exclude_cases(*, actor: Person, given: ExclusionIn) -> int:
    change = Change(Deed.LEFT_OUT if given.left_out else Deed.PUT_BACK, note=given.note.strip())
    ids = _lock_cases(actor, given.cases)
    return _mark(actor, ids, lambda marked: [change] if marked.left_out != given.left_out else [])


def _lock_cases(actor: Person, ids: Sequence[UUID]) -> list[UUID]:
    found = rejections(actor, CaseFilter()).filter(among("id", ids))
    _lock_answers(found.values_list("answer", flat=True))
    if found.count() < len(set(ids)):  # Only now: whoever held a lock may have purged one.
        raise NotFound("case")
    return sorted(set(ids))


def _lock_answers(ids: Iterable[UUID]) -> None:
    states = AnswerState.objects.filter(among("answer", ids)).order_by("pk")
    list(states.select_for_update(no_key=True).values_list("pk"))


def _mark(actor: Person, ids: Sequence[UUID], changes: Callable[[Marked], Iterable[Change]]) -> int:
    """The cases' answers must be locked."""
    marked, now = load_marks(ids), timezone.now()
    marks = [
        Mark(
            decision_id=pk, number=number, person=actor, at=now, deed=deed.value, tag=tag, note=note
        )
        for pk in ids
        for so_far in [marked[str(pk)]]
        for number, (deed, tag, note) in enumerate(changes(so_far), start=so_far.count + 1)
    ]
    bulk.insert(marks)
    facts = {
        action: {mark.id: [mark] for mark in marks if mark.deed == deed}
        for deed, action in CASE_MARKED.items()
    }
    chain.record_all(actor, facts)
    return len({mark.decision_id for mark in marks})

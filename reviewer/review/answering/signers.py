"""Who may sign an answer off: a lead who had no other part in it."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db import models

from reviewer.accounts.actors import Permission
from reviewer.accounts.models import Person
from reviewer.accounts.reauthentication import held_until
from reviewer.answers.models import Answer
from reviewer.review.answering.roster import Roster
from reviewer.review.models import Decision, Verdict


class Bar(models.TextChoices):
    ASKED = "asked", "The question was asked in your name."
    ISSUED = "issued", "You issued this corrected answer, or one that it corrects."
    VOTED = "voted", "You decided one of its claims."
    RECOVERED = "recovered", "An admin's link reset your account less than a day ago."


class Parts:
    """The part that people have had in some answers."""

    def __init__(self, answers: Collection[Answer]) -> None:
        self._issuers = _issuers(answers)
        votes = Decision.objects.standing().exclude(verdict=Verdict.ESCALATE)
        theirs = votes.filter(answer__in=[answer.id for answer in answers])
        self._votes = set(theirs.values_list("answer", "reviewer").distinct())

    def bar(self, person: Person, answer: Answer) -> Bar | None:
        if names_the_same_person(answer.requester_id, person):
            return Bar.ASKED
        if person.pk in self._issuers[answer.id]:
            return Bar.ISSUED
        if (answer.id, person.pk) in self._votes:
            return Bar.VOTED
        return Bar.RECOVERED if held_until(person) else None

    def signers(self, answer: Answer, roster: Roster) -> list[Person]:
        leads = roster.who_may(Permission.SIGN_OFF, answer.state.audience_id)
        return [lead for lead in leads if not self.bar(lead, answer)]


def names_the_same_person(requester_id: str, person: Person) -> bool:
    """In doubt, yes: a wrong yes only leaves the answer to another lead."""
    asker, name = _folded(requester_id), _folded(person.username)
    subject = _folded(person.sso_identity.partition(" ")[2])
    return bool(asker) and (asker in (name, subject, _mailbox(name)) or _mailbox(asker) == name)


def _folded(name: str) -> str:
    return " ".join(Person.normalize_username(name).casefold().split())


def _mailbox(address: str) -> str:
    return address.partition("@")[0]


def _issuers(answers: Collection[Answer]) -> dict[UUID, set[int | None]]:
    """Of each answer and of all that it corrects. One query for each step back."""
    issuers = defaultdict(set, {answer.id: {answer.issued_by_id} for answer in answers})
    reached = {answer.id: answer.corrects_id for answer in answers if answer.corrects_id}
    while reached:
        rows = Answer.objects.filter(pk__in=reached.values())
        earlier = {row[0]: row for row in rows.values_list("pk", "issued_by", "corrects")}
        for answer_id, corrected in list(reached.items()):
            _, issuer, further = earlier[corrected]
            issuers[answer_id].add(issuer)
            if further:
                reached[answer_id] = further
            else:
                del reached[answer_id]
    return issuers

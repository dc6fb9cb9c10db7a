"""The demo's evaluation set: the lead tags cases, freezes them, and tries a new prompt on them."""

from collections.abc import Iterator
from functools import partial

from evalset.cases import CaseFilter, rejections
from evalset.marking import TaggingIn, add_case, tag_cases
from evalset.runs.questions import load_trials
from evalset.runs.starting import RunIn, run_answers
from evalset.snapshots.freezing import freeze
from evalset.snapshots.models import Snapshot
from reviewer.accounts.people import person_named
from reviewer.answers.models import Claim
from reviewer.answers.status import State
from reviewer.intake.inputs import AnswerIn
from reviewer.review.models import Reason
from reviewer.site.demo.agenda import WEEKS, Agenda
from reviewer.site.demo.company import HELPDESK, LEAD
from reviewer.site.demo.history import NEW_PROMPT, release
from reviewer.site.demo.topics import Slip, topics_of

HELPDESK_CASES = CaseFilter(assistant=HELPDESK)
TAGS = {
    "approvals": CaseFilter(q="approval"),
    "money": CaseFilter(q="$"),
    "old wiki page": CaseFilter(reason=Reason.OUTDATED_SOURCE),
}
WORTH_KEEPING = "Hotel rooms are repaid"


def plan(agenda: Agenda) -> None:
    agenda.add(agenda.day(week=NEW_PROMPT - 1, weekday=4), _try_the_new_prompt)
    agenda.add(agenda.day(week=WEEKS - 1, weekday=4), partial(_tidy_and_freeze, "helpdesk-2"))


def _try_the_new_prompt() -> None:
    lead = person_named(LEAD)
    accepted = Claim.objects.filter(text__startswith=WORTH_KEEPING, standing__state=State.ACCEPTED)
    add_case(actor=lead, claim_id=accepted.earliest("pk").pk)
    snapshot = _tidy_and_freeze("helpdesk-1")
    for week in (NEW_PROMPT - 1, NEW_PROMPT):
        label = f"Prompt {release(HELPDESK, week)['prompt_version']}"
        lines = enumerate(_answers(snapshot, week), start=1)
        run_answers(actor=lead, given=RunIn(snapshot=snapshot.name, label=label), lines=lines)


def _tidy_and_freeze(name: str) -> Snapshot:
    lead = person_named(LEAD)
    for tag, wanted in TAGS.items():
        if cases := list(rejections(lead, wanted).values_list("pk", flat=True)):
            tag_cases(actor=lead, given=TaggingIn(cases=cases, add=[tag]))
    return freeze(actor=lead, name=name, wanted=HELPDESK_CASES)


def _answers(snapshot: Snapshot, week: int) -> Iterator[AnswerIn]:
    asked = {trial.case.question for trial in load_trials(snapshot.cases.all())}
    for topic in topics_of(HELPDESK):
        for wording, question in enumerate(topic.asked):
            if question in asked:
                slips = [_slip(claim.slips, week, wording) for claim in topic.claims]
                yield topic.answer(slips, question=question, **release(HELPDESK, week))


def _slip(slips: list[Slip], week: int, wording: int) -> Slip | None:
    """The old prompt drops conditions. The new one keeps them, but now and then adds its own."""
    if week < NEW_PROMPT:
        return next((x for x in slips if x.reason == Reason.CONDITION_OMITTED), None)
    return next((x for x in slips if x.reason == Reason.NOT_IN_SOURCE and wording == 0), None)

"""Twelve weeks of answers and their reviews, drawn from the topics. None is left in the queue."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import islice, product
from random import Random

from reviewer.accounts.assistants import assistant_named
from reviewer.accounts.models import Risk
from reviewer.accounts.people import person_named
from reviewer.intake.submit import submit_answers
from reviewer.review.inputs import DecisionIn
from reviewer.review.models import Reason
from reviewer.site.demo.agenda import WEEKS, Agenda
from reviewer.site.demo.company import HASTY, HELPDESK, LEAD, PAY, REVIEWER, SPECIALISTS, WIKI
from reviewer.site.demo.sittings import Pile, sign, sit
from reviewer.site.demo.topics import ACCEPT, Slip, Topic, topics_of

SEED = 3
NEW_PROMPT, NEW_MODEL = 6, 9  # The weeks of the helpdesk's prompt 12, and of the wiki's new model.
ANSWERS_A_WEEK = {HELPDESK: 12, WIKI: 4, PAY: 2}
WEEKDAYS = {HELPDESK: 1, WIKI: 2, PAY: 3}  # When each sends the answers of that day and the last.
# For each week, the share of claims that slip. The written stories add theirs to the last ones.
SLIPPING = {
    HELPDESK: [0.26, 0.22, 0.28, 0.24, 0.26, 0.24, 0.07, 0.05, 0.06, 0.05, 0.03, 0.02, 0.02],
    WIKI: [0.15] * NEW_MODEL + [0.05] * 4,
    PAY: [0.22] * NEW_PROMPT + [0.14] * 7,
}
# From an answer's arrival to its review, and how often.
WAITS = {timedelta(minutes=20): 5, timedelta(hours=4): 9, timedelta(1.1): 4, timedelta(8): 1}
LEFT_TO_THE_STORIES = timedelta(hours=8)


def plan(agenda: Agenda) -> None:
    history = History(agenda)
    for week, (assistant, weekday) in product(range(WEEKS + 1), WEEKDAYS.items()):
        moment = agenda.day(week=week, weekday=weekday)
        if moment + min(WAITS) < history.end:
            agenda.add(moment, partial(history.send, assistant, week, moment))


def release(assistant: str, week: int) -> dict[str, str]:
    if assistant == WIKI:
        model = "sample-mini" if week < NEW_MODEL else "sample-small"
        return {"model": model, "prompt_version": "3"}
    prompt = "7" if assistant == PAY else "11" if week < NEW_PROMPT else "12"
    return {"model": "sample-large", "prompt_version": prompt}


class History:
    def __init__(self, agenda: Agenda) -> None:
        self.agenda, self.luck = agenda, Random(SEED)
        self.end = agenda.present - LEFT_TO_THE_STORIES
        self._decks = {assistant: self._deck(assistant) for assistant in ANSWERS_A_WEEK}
        self._person = cache(person_named)
        self._slips_owed = dict.fromkeys(ANSWERS_A_WEEK, 0.5)

    def send(self, name: str, week: int, now: datetime) -> None:
        current = (topic for topic in self._decks[name] if week <= topic.until_week)
        topics = list(islice(current, ANSWERS_A_WEEK[name]))
        slips, assistant = self._slips(name, week, topics), assistant_named(name)
        moments = sorted(now - timedelta(hours=self.luck.uniform(0, 26)) for _ in topics)
        batch = [
            topic.answer(
                its_slips,
                question=self.luck.choice(topic.asked),
                answered_at=moment,
                **release(name, week),
            )
            for topic, its_slips, moment in zip(topics, slips, moments, strict=True)
        ]
        receipts = submit_answers(actor=assistant, assistant=assistant, batch=batch)
        self._hand_out(
            now,
            [
                (receipt.dossier, topic.verdicts(its_slips))
                for topic, its_slips, receipt in zip(topics, slips, receipts, strict=True)
                if receipt.dossier and not receipt.answer.is_blocked
            ],
        )

    def _hand_out(self, now: datetime, arrived: Pile) -> None:
        piles: dict[tuple[datetime, str], Pile] = defaultdict(list)
        waits = {now + wait: often for wait, often in WAITS.items() if now + wait < self.end}
        for dossier, verdicts in arrived:
            (moment,) = self.luck.choices(list(waits), list(waits.values()))
            is_high = dossier.answer.risk == Risk.HIGH
            for reviewer, theirs in self._reviews(verdicts, twice=is_high).items():
                piles[moment, reviewer].append((dossier, theirs))
            if is_high and all(each == ACCEPT for each in verdicts):
                self.agenda.add(moment + timedelta(hours=1), partial(sign, dossier.answer.id))
        for moment, reviewer in sorted(piles, key=lambda sitting: sitting[1] == LEAD):
            pile = piles[moment, reviewer]
            self.agenda.add(
                moment, partial(sit, self.agenda, self._person(reviewer), pile, self.luck)
            )

    def _deck(self, assistant: str) -> Iterator[Topic]:
        deck = [topic for topic in topics_of(assistant) for _ in range(topic.times)]
        while True:
            yield from self.luck.sample(deck, len(deck))

    def _slips(self, assistant: str, week: int, topics: list[Topic]) -> list[list[Slip | None]]:
        """Dealt by quota, since at these numbers chance would drown the trend."""
        slips: list[list[Slip | None]] = [[None] * len(topic.claims) for topic in topics]
        self._slips_owed[assistant] += SLIPPING[assistant][week] * sum(map(len, slips))
        possible = [
            (places, number, slip)
            for topic, places in zip(topics, slips, strict=True)
            for number, claim in enumerate(topic.claims)
            for slip in claim.slips
        ]
        is_mended = assistant == HELPDESK and week >= NEW_PROMPT
        possible.sort(key=lambda each: self.luck.expovariate(_weight(each[2], is_mended)))
        for places, number, slip in possible:
            if self._slips_owed[assistant] >= 1 and not places[number]:
                places[number] = slip
                self._slips_owed[assistant] -= 1
        return slips

    def _reviews(self, verdicts: list[DecisionIn], *, twice: bool) -> dict[str, list[DecisionIn]]:
        """The hasty reviewer accepts everything, but is never alone with a wrong claim."""
        if twice:
            if self.luck.random() < 0.5:
                return dict.fromkeys(SPECIALISTS, verdicts)
            careful = self.luck.choice(SPECIALISTS)
            return {careful: verdicts, HASTY: [ACCEPT] * len(verdicts), LEAD: verdicts}
        if all(each == ACCEPT for each in verdicts) and self.luck.random() < 0.2:
            return {HASTY: verdicts}
        return {self.luck.choice([REVIEWER, REVIEWER, *SPECIALISTS]): verdicts}


def _weight(slip: Slip, is_mended: bool) -> float:
    """The new prompt tells the helpdesk to state every condition."""
    return slip.weight / 8 if is_mended and slip.reason == Reason.CONDITION_OMITTED else slip.weight

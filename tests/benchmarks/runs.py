"""A run of 10,000 cases, each with a question of its own and a new answer of two claims."""

from collections import Counter
from typing import NamedTuple

import orjson
from django.core.files.uploadedfile import SimpleUploadedFile

from evalset.cases import CaseFilter
from evalset.runs.models import Run
from evalset.runs.waiting import judge_answers
from evalset.snapshots.freezing import freeze
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import submit_answers
from tests import workspace
from tests.benchmarks.exporting import fetching, reject_all, timed
from tests.benchmarks.invented import Writer

DOCUMENTS, RULES_EACH = 20, 500

RULE = "The {subject} must {deed} within {days} days."
REWORDED = "Within {days} days, the {subject} has to {deed}."
# Right or wrong, in the case's own words or in others.
NEW_ANSWERS = [(RULE, 0), (RULE, 0), (REWORDED, 0), (RULE, 5), (REWORDED, 5)]


class Rule(NamedTuple):
    document: str
    subject: str
    deed: str
    days: int

    def said(self, form=RULE, days_more=0):
        return form.format(subject=self.subject, deed=self.deed, days=self.days + days_more)

    def claim(self, *how):
        return workspace.claim(self.said(*how), workspace.quoting(self.said(), self.document))

    def answer(self, *claims):
        return {"question": f"When must the {self.subject} {self.deed}?", "claims": claims}


def run(options):
    lead, rules = fill(Writer(seed=1))
    fetching(lead.api, "/api/v1/snapshots")()  # A first request imports every page.
    file = SimpleUploadedFile("answers.jsonl", new_answers(rules))
    form = {"snapshot": "v1", "file": file, "background": True}
    print(f"{len(rules):,} cases. Seconds (of which this process's CPU):")
    upload = timed(lambda: lead.api.post("/api/v1/runs/upload", form, HTTP_HOST="localhost"))
    made = Run.objects.get()
    print(f"{'Upload':<18} {upload}")
    print(f"{'Judging':<18} {timed(lambda: judge_answers(str(made.id)))}")
    print(dict(Counter(made.results.values_list("judged", flat=True))))
    for name, path in {"Page": "", "Compared": f"?baseline={made.id}", "XML": "junit/"}.items():
        print(f"{name:<18} {timed(fetching(lead.pages, f'/runs/{made.id}/{path}'))}")


def fill(writer):
    sender, lead = workspace.assistant("helpdesk").actor, workspace.person("lead", "lead")
    rules = []
    for number in range(DOCUMENTS):
        key = f"policy-{number}"
        own = [
            Rule(key, writer.phrase(2, 4), writer.phrase(4, 8), writer.random.randint(2, 90))
            for _ in range(RULES_EACH)
        ]
        workspace.document(key, "\n\n".join(rule.said() for rule in own))
        batch = [AnswerIn(**rule.answer(rule.claim(RULE, 5))) for rule in own]
        submit_answers(actor=sender, assistant=sender, batch=batch)
        rules += own
    reject_all(lead, (rule.said() for rule in rules))
    freeze(actor=lead.actor, name="v1", wanted=CaseFilter())
    return lead, rules


def new_answers(rules):
    answers = (
        rule.answer(rule.claim(*NEW_ANSWERS[at % len(NEW_ANSWERS)]), rules[at - 1].claim())
        for at, rule in enumerate(rules)
    )
    return b"\n".join(map(orjson.dumps, answers))

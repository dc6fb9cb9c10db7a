"""The impact page of a long policy that many approved claims cite. It needs the corpus."""

import os
from io import BytesIO
from pathlib import Path
from random import Random

from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.answers.models import Answer, Claim
from reviewer.intake.importing import import_answers
from reviewer.intake.inputs import AnswerIn
from reviewer.jobs import outbox
from reviewer.library.uploads.staging import stage_file
from reviewer.review.models import Decision, Lane, Verdict
from reviewer.review.state import restate_all
from spans.facts import new_id
from tests import workspace
from tests.benchmarks.timing import server, signed_in

CLAIMS_EACH = 5


def add_arguments(parser):
    parser.add_argument("--claims", type=int, default=10_000)


def run(options):
    files = Path(os.environ["CLAIMDESK_CORPUS"], "files")
    old, new = ((files / f"fpki-common-policy-{x}.pdf").read_bytes() for x in ("v2.0", "v2.2"))
    lead = workspace.person("lead", "lead")
    librarian = workspace.person("librarian", "librarian")
    cite(workspace.document("policy", old, suffix=".pdf"), options.claims)
    approve_everything(lead.actor)

    staged = stage_file(actor=lead.actor, filename="policy.pdf", file=BytesIO(new))
    outbox.run_due()
    fetch({"Preview": (lead, f"/library/add/files/{staged.pk}/changes/")})
    workspace.document("policy", new, suffix=".pdf")
    path = "/library/policy/versions/2/changes/"
    fetch({"Impact, for a lead": (lead, path), "Impact, for a librarian": (librarian, path)})


def cite(version, claims):
    chance, sender = Random(1), workspace.assistant("helpdesk")
    spans = list(version.spans.exclude(kind="heading"))

    def answer():
        chosen = chance.sample(spans, CLAIMS_EACH)
        claims = [workspace.claim(x.text[:200], {"span": str(x.id)}) for x in chosen]
        return AnswerIn(question="What does the policy require?", claims=claims)

    answers = (answer() for _ in range(claims // CLAIMS_EACH))
    reports = import_answers(actor=OPERATOR, assistant=sender.actor, lines=enumerate(answers))
    assert {report.result for report in reports} == {"queued"}


def approve_everything(person):
    """In bulk and off the ledger, as deciding one by one would take minutes."""
    now = timezone.now()
    same = {"reviewer": person, "leased_at": now, "decided_at": now, "shown": [], "number": 1}
    same |= {"lane": Lane.NEW, "verdict": Verdict.ACCEPT}
    Decision.objects.bulk_create(
        Decision(claim_id=claim, answer_id=answer, lease=new_id(), **same)
        for claim, answer in Claim.objects.values_list("pk", "answer")
    )
    restate_all(Answer.objects.all())


def fetch(pages):
    with server() as port:
        for name, (member, path) in pages.items():
            watch = signed_in(port, member)
            for _ in range(22):
                watch.request("GET", path)
            print(f"{name}: the first took {watch.milliseconds[0]:.0f} ms")
            watch.report(name, warm_up=4)

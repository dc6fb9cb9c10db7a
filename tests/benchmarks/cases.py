"""Reading and browsing cases, when one claim in ten was rejected. It needs PostgreSQL."""

import time
import tracemalloc
from itertools import islice

from django.db import connection
from django.db.models import UUIDField
from django.utils import timezone

from reviewer.answers.models import Answer, AnswerState, Citation, Claim, ClaimState
from reviewer.jobs import outbox
from reviewer.review.models import Decision, Lane, Reason, Verdict
from reviewer.review.state import restate_all
from spans import bulk
from spans.facts import new_id
from tests import workspace
from tests.benchmarks import review
from tests.benchmarks.invented import Writer
from tests.benchmarks.timing import rate, server

ORIGINALS, REVISED = 10_000, 10
OWN_IDS = {"id", "answer_id", "claim_id", "decision_id", "lease"}
PAGES = ["", "?q=must", "?q=nothing+like+it", "?reason=contradicted", "?document=policy-7"]
PAGES += ["?stale=true", "?tag=none", "?days=7&assistant=helpdesk", "stale/", "stale/count/"]


def run(options):
    from evalset.catalogue.updating import catch_up

    lead = fill(options.claims)
    with rate("Catalogue them all", options.claims // 10, "cases"):
        catch_up()
    with server() as port:
        read(lead)
        for path in PAGES:
            review.fetch(review.signed_in(port, lead), f"/cases/{path}")
        for path in ("", "?q=nothing+like+it", "?grouped=true", "/stale", "/tags"):
            review.fetch(review.with_token(port, lead), f"/api/v1/cases{path}")


def fill(claims):
    """Off the ledger, as deciding one by one would take hours. Some documents are revised."""
    library, _ = review.fill(Writer(seed=1), ORIGINALS)
    same_writer = Writer(seed=1)
    texts = [same_writer.policy(20)[0] for _ in range(REVISED)]
    lead = workspace.person("lead", "lead", groups=["compliance", *review.GROUPS])
    decide_everything(lead.actor)
    for number in range(REVISED):
        key = f"policy-{number}"
        text = texts[number]
        for sentence in library[key][::20]:
            text = text.replace(sentence, sentence.replace(" must ", " may "))
        workspace.document(key, text, groups=[review.GROUPS[number]], indexed=False)
    outbox.run_due()
    for model in (Answer, AnswerState, Claim, ClaimState, Citation, Decision):
        multiply(model, claims // ORIGINALS)
    return lead


def decide_everything(person):
    now = timezone.now()
    same = {"reviewer": person, "leased_at": now, "decided_at": now, "shown": [], "number": 1}
    wrong = {"verdict": Verdict.REJECT, "reason": Reason.CONTRADICTED, "correction": "Not so."}
    bulk.insert(
        Decision(claim_id=claim, answer_id=answer, lease=new_id(), lane=Lane.NEW, **same, **verdict)
        for at, (claim, answer) in enumerate(
            Claim.objects.order_by("pk").values_list("pk", "answer")
        )
        for verdict in [{"verdict": Verdict.ACCEPT} if at % 10 else wrong]
    )
    restate_all(Answer.objects.all())


def multiply(model, times):
    """Each copy's ids begin with its number. Its questions are those of one other copy."""

    def copied(field):
        column = f'"{field.column}"'
        if field.column in OWN_IDS and isinstance(getattr(field, "target_field", field), UUIDField):
            return f"overlay({column}::text placing lpad(to_hex(n), 4, '0') from 1)::uuid"
        ending = {"question": "n / 2", "external_id": "n"}.get(field.column)
        return f"{column} || ' ' || {ending}" if ending else column

    fields, table = model._meta.fields, model._meta.db_table
    names = ", ".join(f'"{field.column}"' for field in fields)
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")  # No checks of foreign keys.
        cursor.execute(
            f"INSERT INTO {table} ({names}) SELECT {', '.join(map(copied, fields))} "
            f"FROM generate_series(1, {times - 1}) n, {table} ORDER BY n"
        )
        cursor.execute("RESET session_replication_role")


def read(lead):
    from evalset.cases import CaseFilter, exportable_cases, rejections

    def cases():
        return exportable_cases(rejections(lead.actor, CaseFilter()))

    for _ in range(3):
        began = time.process_time()
        with rate("Read the first 10,000 cases", 10_000, "cases"):
            sum(1 for _ in islice(cases(), 10_000))
        print(f"  of which in Python: {time.process_time() - began:.2f} s")
    tracemalloc.start()
    count = sum(1 for _ in cases())
    print(f"Read {count:,} cases in at most {tracemalloc.get_traced_memory()[1] >> 20} MB")
    tracemalloc.stop()

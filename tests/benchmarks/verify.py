"""`verify` on a history of imports, decisions and releases: the chain, with its facts, and all."""

import time
import tracemalloc
from unittest.mock import patch

from django.db import connection, transaction

from reviewer.accounts.actors import OPERATOR
from reviewer.answers.models import Answer
from reviewer.intake.importing import import_answers
from reviewer.intake.inputs import AnswerIn
from reviewer.jobs import outbox
from reviewer.ledger import registry, triggers, verification
from reviewer.ledger.models import Event
from reviewer.review import seen
from reviewer.review.dockets import Docket, in_batches, lock_answers
from reviewer.review.events import CLAIM_DECIDED
from reviewer.review.models import Decision, Lane
from reviewer.review.state import restate
from spans.facts import new_id
from tests import workspace
from tests.benchmarks.invented import GROUPS, Writer
from tests.benchmarks.timing import rate

DECIDED, REJECTED = 0.9, 0.05  # Shares of the answers, and of their claims.
DOCUMENTS, CLAIMS_EACH, RUNS = 200, 5, 3


def run(options):
    make_history(options.claims)
    report()


def make_history(claims):
    writer = Writer(seed=1)
    fill(writer, claims)
    outbox.run_due()
    person = workspace.person("wide", "reviewer", groups=["compliance", *GROUPS]).actor
    for ids in in_batches(Answer.objects.all()):
        with transaction.atomic():
            docket = lock_answers(ids[: int(len(ids) * DECIDED)])
            for dossier in docket.dossiers:
                decide_all(writer, person, Docket([dossier], docket.history, docket.slots))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As autovacuum would have, over a slower filling.


def fill(writer, claims):
    """Documents of 20 KB, and one in a hundred of 1 MB, each open to one of twenty groups."""
    library = {}
    for number in range(DOCUMENTS):
        text, sentences = writer.policy(1000 if number % 100 == 99 else 20)
        workspace.document(f"policy-{number}", text, groups=[GROUPS[number % len(GROUPS)]])
        library[f"policy-{number}"] = sentences
    sender = workspace.assistant("helpdesk", groups=GROUPS, user_groups=GROUPS)
    answers = (AnswerIn(**answer(writer, library)) for _ in range(claims // CLAIMS_EACH))
    with rate(f"Import {claims:,} claims", claims, "claims"):
        reports = import_answers(actor=OPERATOR, assistant=sender.actor, lines=enumerate(answers))
        assert {report.result for report in reports} == {"queued"}
    return library, sender


def answer(writer, library):
    key = f"policy-{writer.random.randrange(DOCUMENTS)}"
    quotes = writer.random.sample(library[key], CLAIMS_EACH)
    claims = [workspace.claim(writer.sentence(), workspace.quoting(each, key)) for each in quotes]
    return {"question": f"What about {writer.phrase(3, 8)}?", "claims": claims}


def decide_all(writer, person, docket):
    """The rows and events that deciding an answer's claims leaves, without the leases."""
    dossier, decisions = docket.dossier, []
    for entry in dossier.entries:
        decision = Decision(
            answer_id=dossier.answer.id,
            claim_id=entry.claim.id,
            number=1,
            reviewer=person,
            lease=new_id(),
            digest=seen.fingerprint(entry.claim.text),
            lane=Lane.NEW,
            shown=seen.shown(dossier, entry.evidence),
            leased_at=dossier.as_of,
            decided_at=dossier.as_of,
            verdict="accept",
        )
        if writer.random.random() < REJECTED:
            decision.verdict, decision.reason = "reject", "contradicted"
            decision.correction = writer.sentence()
        Decision.undo.related.set_cached_value(decision, None)
        docket.history[entry.claim.id].append(decision)
        decisions.append(decision)
    Decision.objects.bulk_create(decisions)
    restate(person, docket, {CLAIM_DECIDED: {each.id: [each] for each in decisions}})


def report():
    events = Event.objects.count()
    facts = sum(model.objects.count() for model in triggers.fact_models())
    print(f"{events:,} events cover {facts:,} facts. The best of {RUNS} runs:")
    for name, check in [
        ("The chain", chain_only),
        ("The chain and its facts", without_state),
        ("All of verify", verification.verify),
    ]:
        wall, cpu = map(min, zip(*(timed(check) for _ in range(RUNS)), strict=True))
        print(
            f"{name:<26}{wall:6.2f} s, {events / wall:9,.0f} events a second;"
            f" CPU of this process {cpu:6.2f} s, {events / cpu:9,.0f} a second"
        )
    tracemalloc.start()
    verification.verify()
    print(f"Python's memory peaked at {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB")
    tracemalloc.stop()


def timed(check):
    wall, cpu = time.perf_counter(), time.process_time()
    check()
    return time.perf_counter() - wall, time.process_time() - cpu


def chain_only():
    for before, links in verification.links_in_batches():
        assert not list(verification.broken_links(before, links))


def without_state():
    with patch.object(registry, "state_checks", []):
        verification.verify()

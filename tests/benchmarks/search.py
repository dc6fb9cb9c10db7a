"""Search: how often it finds the right rule, and how fast it is among a million spans."""

import json
import os
from pathlib import Path
from urllib.parse import urlencode

from spans.models import Span
from tests import workspace
from tests.benchmarks.invented import GROUPS, Writer
from tests.benchmarks.timing import rate, server, with_token

SECTIONS, SPANS_EACH = 50, 520


def run(options):
    if corpus := os.environ.get("CLAIMDESK_CORPUS"):
        find_rules(Path(corpus) / "retrieval")
    if options.spans:
        time_queries(options.spans)


def find_rules(folder):
    rules, questions = (
        [json.loads(line) for line in (folder / name).read_text().splitlines()]
        for name in ("rules.jsonl", "rule-questions.jsonl")
    )
    for rule in rules:
        workspace.document(rule["id"], rule["text"], groups=["rules"])
    reader = workspace.person("asker", "reader", groups=["rules"])
    among_documents = among_results = 0
    with server() as port:
        watch = with_token(port, reader)
        for each in questions:
            found = [result["document"] for result in ask(watch, each["question"], limit=20)]
            among_documents += each["rule"] in list(dict.fromkeys(found))[:5]
            among_results += each["rule"] in found[:5]
    print(f"Right rule among the first five documents: {among_documents / len(questions):.1%}")
    print(f"Right rule among the first five spans:     {among_results / len(questions):.1%}")
    watch.report(f"{len(questions):,} questions on {len(rules)} rules")


def time_queries(spans):
    writer, sample = Writer(seed=2), {}
    with rate(f"Ingest about {spans:,} spans", spans, "spans"):
        for number in range(spans // SPANS_EACH):
            text, sentences = writer.policy(SECTIONS)
            workspace.document(f"policy-{number}", text, groups=[GROUPS[number % len(GROUPS)]])
            sample[f"policy-{number}"] = writer.random.choice(sentences)
    print(f"The library has {Span.objects.count():,} spans")
    wide = workspace.person("wide", "reader", groups=GROUPS)
    narrow = workspace.person("narrow", "reader", groups=GROUPS[:1])
    with server() as port:
        for name, reader in (("everything", wide), ("5%", narrow)):
            watch = with_token(port, reader)
            for _ in range(300):
                ask(watch, writer.phrase(1, 10))
            watch.report(f"Search, 1 to 10 words, for one who may read {name}", warm_up=10)
        watch, keys = with_token(port, wide), writer.random.choices(list(sample), k=200)
        found = sum(key in [r["document"] for r in ask(watch, sample[key])[:5]] for key in keys)
        watch.report(f"Search for a whole sentence (found {found} of {len(keys)})")


def ask(watch, query, limit=10):
    reply = watch.request("GET", f"/api/v1/search?{urlencode({'q': query, 'limit': limit})}")
    return json.loads(reply)["results"]

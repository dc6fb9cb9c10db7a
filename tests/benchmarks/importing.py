"""Importing a file of answers: reading it, the gate, the queue and the ledger."""

import json
import resource
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewer.accounts.actors import OPERATOR
from reviewer.intake.formats import reader_for
from reviewer.intake.importing import import_answers
from tests import workspace
from tests.benchmarks.invented import Writer
from tests.benchmarks.timing import rate

CLAIMS_EACH = 5


def add_arguments(parser):
    parser.add_argument("--documents", type=int, default=200)


def run(options):
    writer, library = Writer(seed=1), {}
    for key in (f"policy-{number}" for number in range(options.documents)):
        text, library[key] = writer.policy(20)
        workspace.document(key, text)
    kinds = {
        "quotes from the library": lambda key, quotes: quoted(writer, key, quotes),
        "passages that are in the library": lambda key, quotes: sent(writer, quotes),
        "passages from outside": lambda *_: sent(writer, [writer.sentence() for _ in range(5)]),
    }
    for name, make in kinds.items():
        keys = writer.random.choices(list(library), k=options.claims // CLAIMS_EACH)
        answers = (make(key, writer.random.sample(library[key], CLAIMS_EACH)) for key in keys)
        time_import(name, answers, options.claims)


def quoted(writer, key, quotes):
    claims = [workspace.claim(writer.sentence(), workspace.quoting(each, key)) for each in quotes]
    return {"question": f"What about {writer.phrase(3, 8)}?", "claims": claims}


def sent(writer, passages):
    sources = [{"id": str(number), "text": text} for number, text in enumerate(passages)]
    claims = [workspace.claim(writer.sentence(), {"source": each["id"]}) for each in sources]
    return {"question": f"What about {writer.phrase(3, 8)}?", "claims": claims, "sources": sources}


def time_import(name, answers, claims):
    assistant = workspace.assistant(name).actor
    with TemporaryDirectory() as folder:
        path = Path(folder, "answers.jsonl")
        with path.open("w") as file:
            file.writelines(f"{json.dumps(each)}\n" for each in answers)
        began = time.process_time()
        with path.open("rb") as file, rate(f"{claims:,} claims, {name}", claims, "claims"):
            lines = reader_for(path.name)(file)
            reports = import_answers(actor=OPERATOR, assistant=assistant, lines=lines)
            assert {report.result for report in reports} == {"queued"}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"  Python's share: {time.process_time() - began:.1f} s. Peak memory so far: {peak} MB")

"""Ask with no model: how often it quotes the right rule, and declines when there is none."""

import json
import os
import sys
import time
from pathlib import Path

from reviewer.accounts.models import Declines
from reviewer.intake.asking.quoting import best_fitting
from reviewer.intake.asking.retrieval import find_passages, weigh
from spans.models import Document
from tests import workspace

# A rule is taken away by asking as someone who may not read its fifth of the library.
PARTS = [f"part-{number}" for number in range(5)]

# Invented: what staff might ask, and rules about benefits, tax and trade should not answer.
OFF_TOPIC = """\
How do I reset my laptop password?
What is the wifi code for guests?
Can I bring my dog to the office?
Who won the football match last night?
What time does the canteen close?
How long should I boil an egg?
Is there a dress code on Fridays?
Where can I park my bicycle?
What is the capital of Australia?
Can I install my own software on a company phone?
How do I book a meeting room?
Will it rain tomorrow?
Who approves a press release?
Can I accept a gift from a supplier?
How often are the fire alarms tested?
Which font should I use in presentations?
Do I need a badge to enter the server room?
Can I use a personal email account for client files?
How do I order a standing desk?
What is the speed of light?
Am I allowed to post about work on social media?
When is the summer party?
How do I report a broken printer?
Can I fly business class to a conference?
Is alcohol reimbursed at team dinners?
How many moons does Jupiter have?
Must I encrypt a memory stick?
Can my children visit the factory floor?
How long are chat messages retained?
Write me a poem about autumn.""".splitlines()


def run(options):
    if not (corpus := os.environ.get("CLAIMDESK_CORPUS")):
        sys.exit("Set CLAIMDESK_CORPUS.")
    rules, questions, contracts = (
        [json.loads(line) for line in (Path(corpus) / "retrieval" / name).read_text().splitlines()]
        for name in ("rules.jsonl", "rule-questions.jsonl", "contracts.jsonl")
    )
    print(" " * 44 + "".join(f"{declines:>10}" for declines in Declines))
    ask_about_contracts(contracts)
    ask_about_rules(rules, questions)


def ask_about_rules(rules, questions):
    """The questions were written from the rules, and so share their words."""
    part_of = {rule["id"]: PARTS[number % len(PARTS)] for number, rule in enumerate(rules)}
    for rule in rules:
        workspace.document(rule["id"], rule["text"], groups=[part_of[rule["id"]]])
    start = time.process_time()
    present = [(quoted(each["question"], PARTS), each["rule"]) for each in questions]
    milliseconds = 1000 * (time.process_time() - start) / len(questions)
    absent = [quoted(each["question"], set(PARTS) - {part_of[each["rule"]]}) for each in questions]
    print(f"{len(rules)} rules, {milliseconds:.0f} ms of CPU time a question")
    found("Rule present", present, lambda passage, key: passage.document.key == key)
    declined("Rule absent", absent)
    declined("Off the topic", [quoted(question, PARTS) for question in OFF_TOPIC])


def ask_about_contracts(contracts):
    """The same statements are put to each contract, whatever words it uses."""
    present, absent = [], []
    for contract in contracts:
        key = contract["id"]
        workspace.document(key, contract["text"], groups=[key], suffix=".txt")
        for each in contract["claims"]:
            if each["evidence"]:
                present.append((quoted(each["claim"], [key]), each["evidence"]))
            else:
                absent.append(quoted(each["claim"], [key]))
    print(f"{len(contracts)} contracts")
    found("Clause present", present, overlaps)
    declined("Clause absent", absent)


def overlaps(passage, evidence):
    return any(x.start < end and start < x.end for x in passage.lines for start, end in evidence)


def quoted(question, groups):
    """The passages quoted at each setting. One search serves them all."""
    documents = Document.objects.readable_by(groups)
    passages, weighed = find_passages(question, documents), weigh(question, documents)
    return [best_fitting(weighed, passages, declines) for declines in Declines]


def found(what, cases, is_right):
    rows = [[any(is_right(x, key) for x in each) for each in quotes] for quotes, key in cases]
    report(f"{what}: quoted", rows)
    declined(what, [quotes for quotes, _ in cases])


def declined(what, cases):
    report(f"{what}: declined", [[not each for each in quotes] for quotes in cases])


def report(what, rows):
    shares = "".join(f"{sum(column) / len(rows):10.1%}" for column in zip(*rows, strict=True))
    print(f"  {what:32}{len(rows):10,}{shares}")

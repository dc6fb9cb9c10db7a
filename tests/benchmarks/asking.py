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
    rules, questions = (
        [json.loads(line) for line in (Path(corpus) / "retrieval" / name).read_text().splitlines()]
        for name in ("rules.jsonl", "rule-questions.jsonl")
    )
    part_of = {rule["id"]: PARTS[number % len(PARTS)] for number, rule in enumerate(rules)}
    for rule in rules:
        workspace.document(rule["id"], rule["text"], groups=[part_of[rule["id"]]])
    print(f"{len(questions):,} questions on {len(rules)} rules; {len(OFF_TOPIC)} off the topic")
    start = time.process_time()
    present = [quoted(each["question"], PARTS) for each in questions]
    absent = [quoted(each["question"], set(PARTS) - {part_of[each["rule"]]}) for each in questions]
    off_topic = [quoted(question, PARTS) for question in OFF_TOPIC]
    milliseconds = 1000 * (time.process_time() - start) / len(present + absent + off_topic)
    for declines in Declines:
        print(f"\nDeclines {declines}")
        pairs = zip(questions, present, strict=True)
        share("Rule present: it is quoted", [x["rule"] in keys[declines] for x, keys in pairs])
        share("Rule present: declined", [not keys[declines] for keys in present])
        share("Rule absent: declined", [not keys[declines] for keys in absent])
        share("Off the topic: declined", [not keys[declines] for keys in off_topic])
    print(f"\n{milliseconds:.0f} ms of this process's CPU time a question, for all the settings")


def quoted(question, groups):
    """The keys of the documents quoted at each setting. One search serves them all."""
    documents = Document.objects.readable_by(groups)
    passages, weighed = find_passages(question, documents), weigh(question, documents)
    return {
        declines: [each.document.key for each in best_fitting(weighed, passages, declines)]
        for declines in Declines
    }


def share(what, outcomes):
    print(f"  {what:28} {sum(outcomes) / len(outcomes):6.1%}")

"""Plain words for what the outbox knows by function and exception names."""

import re

from reviewer.jobs.outages import Outage
from reviewer.jobs.outbox import WORKER_STOPPED

TITLES = {
    "ask_questions": "Ask an evaluation run's questions",
    "assess_answers": "Check whether evidence supports new claims",
    "assess_low_risk": "Check whether evidence supports new low-risk claims",
    "catch_up": "Bring the lists of evaluation cases up to date",
    "deliver": "Send webhook notices",
    "finish_document": "Finish purging a document",
    "follow_document": "Follow a revision to the answers that cite it",
    "follow_if_unread": "Hold answers whose new source is still unread",
    "index_version": "Read a document",
    "judge_answers": "Judge an evaluation run's answers",
    "keep_up": "Bring the figures in Insights up to date",
    "match_for_assistant": "Match an assistant's passages to the library",
    "match_sources": "Match sent passages to the library",
    "match_version": "Match sent passages to a new document",
    "prune": "Clear out the old webhook log",
    "purge_what_is_due": "Purge what has passed its retention period",
    "read_staged": "Read an uploaded file",
    "recheck_release": "Check an assistant's answers after a change",
    "remove_original": "Delete a purged document's file",
    "retire_expired": "Retire answers that have outlived their time",
    "run_import": "Import answers",
    "run_verification": "Verify the ledger",
    "sweep_abandoned": "Clear out abandoned uploads",
    "sweep_imports": "Clear out old imports",
    "tidy": "Clear up after a purge",
}
CAUSES = {
    Outage.DATABASE: "The database was unavailable",
    Outage.DISK: "The disk was full",
    Outage.STORAGE: "The file storage was unavailable",
    WORKER_STOPPED: "The worker kept stopping while it ran. It may need more memory",
    "DamagedOriginal": "A stored file was altered. Put it back from a backup",
    "FileNotFoundError": "A stored file is missing. Every process must share the data folder",
    "MemoryError": "The worker ran out of memory",
    "ModelUnavailable": "The checker's model could not be loaded",
}


def title_of(name: str) -> str:
    function = name.rpartition(".")[2]
    return TITLES.get(function) or function.replace("_", " ").capitalize()


def cause_of(error: str) -> str:
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", error).lower()
    return error and CAUSES.get(error, f"Something unexpected went wrong ({words})")

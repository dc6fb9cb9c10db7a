"""The ledger's two hashes. Stored chains depend on every byte of how they are made."""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256

import orjson

from reviewer.ledger.models import Event
from spans.facts import Fact


def hash_facts(salt: str, facts: Iterable[Fact]) -> str:
    digest = sha256(salt.encode())
    for fact in sorted(facts, key=lambda fact: fact.id):
        # Empty columns are left out, so that a migration can add one without breaking the chain.
        columns = {
            field.attname: value
            for field in fact._meta.fields
            if (value := getattr(fact, field.attname)) is not None and value != ""
        }
        digest.update(_canonical([fact._meta.label_lower, columns]))
    return digest.hexdigest()


def hash_event(previous: str, event: Event) -> str:
    fields = [event.number, event.at, event.actor, event.action, event.subject, event.facts_hash]
    return sha256(_canonical([previous, *fields])).hexdigest()


def _canonical(value: object) -> bytes:
    return orjson.dumps(
        value, default=_in_utc, option=orjson.OPT_SORT_KEYS | orjson.OPT_PASSTHROUGH_DATETIME
    )


def _in_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")

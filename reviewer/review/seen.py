"""`seen`: a signed note of a lease and of what was on screen, returned with the decision."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

import orjson
from django.core import signing

from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.models import Citation
from reviewer.refusals import Conflict


class Seen(NamedTuple):
    lease: UUID
    evidence: str


def shown(dossier: Dossier, citations: Sequence[Citation]) -> list[dict[str, object]]:
    return [
        {
            "citation": str(citation.id),
            "start": citation.start,
            "end": citation.end,
            "freshness": dossier.freshness(citation),
            "version": version.number if (version := dossier.version(citation)) else None,
            "in_force": in_force.number if (in_force := dossier.in_force(citation)) else None,
        }
        for citation in citations
    ]


def fingerprint(value: object) -> str:
    return sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()


def sign(person: Person, lease: UUID, dossier: Dossier, entry: Entry) -> str:
    evidence = fingerprint(shown(dossier, entry.evidence))
    return _signer(person, entry.claim.id).sign(f"{lease.hex}.{evidence}")


def read(person: Person, claim_id: UUID, seen: str) -> Seen:
    try:
        lease, evidence = _signer(person, claim_id).unsign(seen).split(".")
    except signing.BadSignature:
        raise Conflict("This claim was not handed to you like this. Open it again.") from None
    return Seen(UUID(lease), evidence)


def _signer(person: Person, claim_id: UUID) -> signing.Signer:
    return signing.Signer(salt=f"seen:{person.pk}:{claim_id}")

"""The rows and events that uploads leave, written many documents at a time.

One upload with its reading takes some sixty queries, and an upsert for each term of its text.
"""

from collections import Counter
from functools import cache
from io import BytesIO

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.ledger import chain
from reviewer.ledger.snapshots import SETTINGS_CHANGED, Snapshot
from reviewer.library.actions import index_version, readership_of, upload_version
from reviewer.library.audit import VERSION_INDEXED, VERSION_UPLOADED
from reviewer.review.revisions.following import follow_document
from spans import bulk, originals
from spans.indexing import build_index
from spans.models import Document, Mark, SearchEntry, TermCount, Version
from spans.timeline import ALWAYS, FOREVER
from tests.benchmarks.scale import material

FILENAME = "policy.md"


@transaction.atomic
def add_documents(numbers):
    documents, versions, indexes, readership = [], [], [], cache(readership_of)
    for number in numbers:
        data = material.policy(number)[0].encode()
        version = Version(
            number=1, filename=FILENAME, sha256=originals.store(data), uploaded_at=timezone.now()
        )
        index, groups = build_index(version, data), tuple(material.groups_of(number))
        key = material.key_of(number)
        documents.append(Document(key=key, title=index.title, readership=readership(groups)))
        versions.append(version)
        indexes.append(index)
    Document.objects.bulk_create(documents)

    derived, read = [], {}
    for document, version, index in zip(documents, versions, indexes, strict=True):
        version.document_id = document.pk
        read[version.id] = [index.extraction, index.content, *index.spans]
        for entry in index.entries:
            entry.document_id, entry.since, entry.until = document.pk, ALWAYS, FOREVER
        marks = (Mark(value=x, document_id=document.pk, version_id=version.id) for x in index.marks)
        derived += [*index.entries, *marks]
    settings = [
        Snapshot(model="Document", row=each.pk, settings=each.recorded_settings())
        for each in documents
    ]
    bulk.insert([*versions, *settings, *(x for facts in read.values() for x in facts), *derived])
    facts = {
        SETTINGS_CHANGED: {each.id: [each] for each in settings},
        VERSION_UPLOADED: {each.id: [each] for each in versions},
        VERSION_INDEXED: read,
    }
    chain.record_all(OPERATOR, facts)


def revise(number):
    """The long way. An earlier revision is followed again, for the answers added since."""
    key, file = material.key_of(number), BytesIO(material.revision_of(number).encode())
    version = upload_version(actor=OPERATOR, key=key, filename=FILENAME, file=file).version
    index_version(version_id=str(version.id))
    follow_document(document_id=version.document_id)


@transaction.atomic
def count_terms(readership):
    entries = SearchEntry.objects.filter(document__readership=readership)
    passages = entries.values_list("terms", flat=True)
    counts = Counter(term for each in passages for term in {TermCount.ANY, *each.split()})
    TermCount.objects.filter(readership=readership).delete()
    bulk.insert(TermCount(term=x, readership_id=readership, passages=n) for x, n in counts.items())

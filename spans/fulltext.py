"""The one place where the two databases' full-text indexes differ.

Both index the terms that Python made, and neither parses a user's words.
"""

import json
from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db import connection
from django.db.models import BooleanField, Case, QuerySet, When
from django.db.models.expressions import RawSQL

from spans.among import among
from spans.models import Document, SearchEntry

TermSets = Iterable[Iterable[str]]

_INSTALL = {
    "postgresql": [
        # Written inline it would look cheap, and the planner would run it on every row.
        "CREATE OR REPLACE FUNCTION spans_vector(terms text) RETURNS tsvector"
        " LANGUAGE plpgsql IMMUTABLE COST 100"
        " AS $$ BEGIN RETURN array_to_tsvector(string_to_array(btrim(terms), ' ')); END $$",
        "CREATE INDEX IF NOT EXISTS spans_fulltext ON spans_searchentry"
        " USING gin (spans_vector(terms)) WITH (gin_pending_list_limit = 512)",
    ],
    "sqlite": [
        "CREATE VIRTUAL TABLE IF NOT EXISTS spans_fulltext USING fts5"
        " (terms, content=spans_searchentry, content_rowid=id, tokenize=ascii, detail=none)",
        "CREATE TRIGGER IF NOT EXISTS spans_fulltext_add AFTER INSERT ON spans_searchentry BEGIN"
        " INSERT INTO spans_fulltext (rowid, terms) VALUES (new.id, new.terms); END",
        "CREATE TRIGGER IF NOT EXISTS spans_fulltext_remove AFTER DELETE ON spans_searchentry BEGIN"
        " INSERT INTO spans_fulltext (spans_fulltext, rowid, terms)"
        " VALUES ('delete', old.id, old.terms); END",
    ],
}
_EACH = {
    "postgresql": (
        "SELECT number - 1, version_id::text, document_id"
        " FROM json_array_elements_text(%s) WITH ORDINALITY AS search(query, number),"
        " LATERAL (SELECT DISTINCT version_id, document_id FROM spans_searchentry"
        " WHERE spans_vector(terms) @@ query::tsquery) AS found"
    ),
    "sqlite": (
        "SELECT DISTINCT search.key, version_id, document_id FROM json_each(%s) AS search"
        " CROSS JOIN spans_fulltext(search.value) AS found"
        " CROSS JOIN spans_searchentry AS entry ON entry.id = found.rowid"
    ),
}


def install_index() -> None:
    """Runs after each migration, because SQLite drops a table's triggers when it rebuilds it."""
    with connection.cursor() as cursor:
        for statement in _INSTALL[connection.vendor]:
            cursor.execute(statement)


def entries_with(term_sets: TermSets, *, documents: QuerySet[Document]) -> QuerySet[SearchEntry]:
    """Entries of these documents that hold every term of at least one of the sets."""
    # As a CASE it cannot become a join, which would search the index once for each document.
    readable = Case(When(document__in=documents, then=True), default=False)
    return SearchEntry.objects.filter(_has_all_of_any(term_sets), readable)


def versions_with(
    searches: Sequence[TermSets], *, documents: QuerySet[Document]
) -> list[tuple[int, UUID, int]]:
    """The same for many at once: a search's index, a version with such an entry, its document."""
    with connection.cursor() as cursor:
        cursor.execute(_EACH[connection.vendor], [json.dumps(list(map(_query, searches)))])
        found = cursor.fetchall()
    if not found:
        return []
    # Apart, or PostgreSQL would first list every document that may be read.
    named = documents.filter(among("pk", {document for _, _, document in found}))
    readable = set(named.values_list("pk", flat=True))
    return [(index, UUID(pk), document) for index, pk, document in found if document in readable]


def _has_all_of_any(term_sets: TermSets) -> RawSQL:
    if connection.vendor == "postgresql":
        sql = "spans_vector(spans_searchentry.terms) @@ %s::tsquery"
    else:
        sql = "spans_searchentry.id IN (SELECT rowid FROM spans_fulltext(%s))"
    return RawSQL(sql, [_query(term_sets)], output_field=BooleanField())


def _query(term_sets: TermSets) -> str:
    if connection.vendor == "postgresql":
        quoted, both, either = "'{}'", " & ", " | "
    else:
        quoted, both, either = '"{}"', " AND ", " OR "
    return either.join(f"({both.join(map(quoted.format, each))})" for each in term_sets)

"""The one place where the two databases' full-text indexes differ.

Both index the terms that Python made, and neither parses a user's words.
"""

from collections.abc import Iterable

from django.db import connection
from django.db.models import BooleanField, Case, QuerySet, When
from django.db.models.expressions import RawSQL

from spans.models import Document, SearchEntry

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


def install_index() -> None:
    """Runs after each migration, because SQLite drops a table's triggers when it rebuilds it."""
    with connection.cursor() as cursor:
        for statement in _INSTALL[connection.vendor]:
            cursor.execute(statement)


def entries_with(
    term_sets: Iterable[Iterable[str]], *, documents: QuerySet[Document]
) -> QuerySet[SearchEntry]:
    """Entries of these documents that hold every term of at least one of the sets."""
    # As a CASE it cannot become a join, which would search the index once for each document.
    readable = Case(When(document__in=documents, then=True), default=False)
    return SearchEntry.objects.filter(_has_all_of_any(term_sets), readable)


def _has_all_of_any(term_sets: Iterable[Iterable[str]]) -> RawSQL:
    if connection.vendor == "postgresql":
        quoted, both, either = "'{}'", " & ", " | "
        sql = "spans_vector(spans_searchentry.terms) @@ %s::tsquery"
    else:
        quoted, both, either = '"{}"', " AND ", " OR "
        sql = "spans_searchentry.id IN (SELECT rowid FROM spans_fulltext(%s))"
    query = either.join(f"({both.join(map(quoted.format, each))})" for each in term_sets)
    return RawSQL(sql, [query], output_field=BooleanField())

from datetime import UTC, datetime, timedelta, timezone
from hashlib import sha256
from uuid import UUID

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.ledger.hashing import hash_event, hash_facts, layout_of
from reviewer.ledger.models import Snapshot
from reviewer.ledger.rows import plain_rows
from reviewer.review.models import Assessment, Retirement
from tests.ledger.tampering import undone_afterwards

ONE, TWO = UUID(int=1), UUID(int=2)
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
moments = st.datetimes(
    datetime(1900, 1, 1),  # noqa: DTZ001 - the bounds must be naive.
    datetime(3000, 1, 1),  # noqa: DTZ001
    timezones=st.sampled_from([UTC, timezone(timedelta(hours=5, minutes=30))]),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)


def test_the_bytes_that_are_hashed_never_change():
    """Stored chains depend on them. Empty columns are left out, so new ones change nothing."""
    facts = [
        Retirement(id=ONE, answer_id=TWO, person_id=None, at=NOON, reason=""),
        Retirement(id=TWO, answer_id=TWO, person_id=None, at=NOON, reason="Old."),
        Snapshot(id=TWO, model="Café", row=0, settings={"b": None, "a": ""}),
    ]
    salt = sha256(b"salt").hexdigest()
    seal = sha256(f'["salt","{TWO}",{{"reason":"Old."}}]'.encode()).hexdigest()
    hashed = (
        f'{salt}["ledger.snapshot",{{"id":"{TWO}","model":"Café","row":0,'
        '"settings":{"a":"","b":null}}]'
        f'["review.retirement",{{"answer_id":"{TWO}","at":"2026-03-01T12:00:00+00:00",'
        f'"id":"{ONE}"}}]'
        f'["review.retirement",{{"answer_id":"{TWO}","at":"2026-03-01T12:00:00+00:00",'
        f'"id":"{TWO}"}},"{seal}"]'
    )
    assert hash_facts("salt", facts) == sha256(hashed.encode()).hexdigest()

    at = NOON.replace(microsecond=500)
    link = f'["before",7,"2026-03-01T12:00:00.000500+00:00","system","a.b","{ONE}","facts"]'
    expected = sha256(link.encode()).hexdigest()
    assert hash_event("before", 7, at, "system", "a.b", ONE, "facts") == expected


def test_a_stored_row_is_hashed_as_it_was_written(db):
    @settings(max_examples=30)
    @given(st.uuids(), texts, moments, values, st.floats(-1, 1) | st.integers(0, 1))
    def check(pk, text, at, value, number):
        for fact in [
            Snapshot(id=pk, model=text, row=1, settings=[value]),
            Retirement(id=pk, answer_id=ONE, at=at, reason=text),
            Assessment(pk, ONE, ONE, TWO, threshold=number, support=number, findings=[]),
        ]:
            layout, stored = layout_of(type(fact)), type(fact).objects.filter(pk=pk)
            with undone_afterwards():
                fact.save(force_insert=True)
                (row,) = plain_rows(stored, layout.columns)
            assert layout.encode("salt", row) == layout.encode("salt", layout.row_of(fact))

    check()

from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from spans.freshness import Freshness, follow, load_alignments
from spans.models import Document, Readership
from spans.timeline import load_timelines
from tests import workspace

pytestmark = pytest.mark.django_db

MIDNIGHT = datetime(2026, 3, 1, tzinfo=UTC)
JUST_BEFORE = MIDNIGHT - timedelta(microseconds=1)


def day(number):
    return None if number is None else MIDNIGHT + timedelta(days=number)


def add_document(key, days):
    document = Document.objects.create(key=key, readership=Readership.objects.of(["everyone"]))
    for number, its_day in enumerate(days, 1):
        document.versions.create(number=number, uploaded_at=MIDNIGHT, effective_from=day(its_day))
    return document


def freshness(cited, moment=MIDNIGHT):
    timeline = load_timelines([cited.document_id])[cited.document_id]
    alignments = load_alignments({(cited.id, pk) for pk in timeline.by_id})
    return follow(timeline, timeline.by_id[cited.id], (0, 5), moment, alignments).freshness


@settings(max_examples=40)
@given(st.lists(st.lists(st.none() | st.integers(0, 3), min_size=1, max_size=5), max_size=3))
def test_the_latest_due_version_is_in_force_and_the_later_upload_in_a_tie(library):
    with transaction.atomic():
        documents = {add_document(str(key), days).pk: days for key, days in enumerate(library)}
        timelines = load_timelines(documents)
        for today in range(-1, 4):
            for pk, days in documents.items():
                dated = [(-9 if each is None else each, n) for n, each in enumerate(days, 1)]
                _, expected = max((x for x in dated if x[0] <= today), default=(None, None))
                in_force = timelines[pk].in_force(day(today))
                assert (in_force and in_force.number) == expected
        transaction.set_rollback(True)


def test_a_citation_stops_being_good_the_moment_another_text_takes_effect():
    cited = workspace.document("leave", "Leave is 20 days.")
    coming = workspace.document("leave", "Leave is 25 days.", effective="2026-03-01")
    assert freshness(cited, JUST_BEFORE) == freshness(coming) == Freshness.CURRENT
    assert not freshness(cited).is_good
    assert not freshness(coming, JUST_BEFORE).is_good


def test_a_new_file_with_the_same_text_leaves_a_citation_unchanged():
    cited = workspace.document("leave", "Leave is 20 days.")
    workspace.document("leave", "Leave is **20** days.", effective="2026-03-01")
    assert freshness(cited) == Freshness.UNCHANGED


@pytest.mark.parametrize("upload", [{"indexed": False}, {"suffix": ".pdf"}])
def test_a_due_version_that_is_unread_or_failed_leaves_a_citation_checking(upload):
    cited = workspace.document("leave", "Leave is 20 days.")
    workspace.document("leave", "Leave is **20** days.", effective="2026-03-01", **upload)
    assert freshness(cited) == Freshness.CHECKING


def test_a_document_that_is_not_in_force_yet_is_not_good():
    cited = workspace.document("leave", "Leave is 20 days.", effective="2026-03-01")
    assert not freshness(cited, JUST_BEFORE).is_good

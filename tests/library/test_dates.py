from contextlib import suppress
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.library.dates import AmbiguousDate, parse_moment
from reviewer.refusals import Invalid


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14",
        " 2026-3-14 ",
        "2026_03_14",
        "2026/03/14",
        "20260314",
        "14 March 2026",
        "March 14th, 2026",
        "14-Mar-2026",
        "14/03/2026",
        "03/14/2026",
        "14.3.2026",
        "2026-03-14T00:00:00Z",
        "2026-03-14T03:00+03:00",
        "2026-03-14 03:00 UTC+3",
        "13 March 2026 19:00 -0500",
    ],
)
def test_a_date_is_read_as_people_write_it(text):
    assert parse_moment(text) == datetime(2026, 3, 14, tzinfo=UTC)


@given(st.dates(date(1900, 1, 1), date(2999, 12, 31)))
def test_a_date_with_its_year_first_or_its_month_named_is_never_in_doubt(day):
    for text in (day.isoformat(), f"{day:%Y%m%d}", f"{day:%d %B %Y}", f"{day:%b %d, %Y}"):
        assert parse_moment(text).date() == day


def test_a_day_begins_in_the_installations_zone(settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    assert parse_moment("2026-03-14") == datetime(2026, 3, 13, 15, tzinfo=UTC)


def test_a_date_with_two_readings_is_refused_with_both():
    with pytest.raises(AmbiguousDate, match="2026-03-04 or 2026-04-03"):
        parse_moment("03/04/2026")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "soon",
        "2026",
        "March 2026",
        "14 March",
        "14/03/26",
        "2026-02-30",
        "2026-13-01",
        "0001-01-01",
        "2026-03-14 09:00 CST",
        "2026-03-14T09:00+99:00",
        "9" * 400,
    ],
)
def test_what_is_not_one_whole_date_is_refused_and_not_guessed(text):
    with pytest.raises(Invalid):
        parse_moment(text)


@given(st.lists(st.sampled_from([*"-+:/. TZ\0²", "2026", "03", "14", "99", "March", "nan", "1e9"])))
def test_any_text_gives_a_moment_or_a_refusal(parts):
    with suppress(Invalid):
        assert parse_moment("".join(parts)).utcoffset() is not None

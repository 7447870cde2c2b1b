"""Days follow the wall clock and hours elapse, whatever the clocks do in between."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from nucleate.language.times import find_times

NEW_YORK = ZoneInfo("America/New_York")
BEFORE_SPRING = datetime(2025, 3, 8, 12, tzinfo=NEW_YORK)
BEFORE_AUTUMN = datetime(2025, 11, 1, 12, tzinfo=NEW_YORK)


@pytest.mark.parametrize(
    ("text", "now", "start"),
    [
        ("tomorrow at noon", BEFORE_SPRING, "2025-03-09T12:00:00-04:00"),
        ("in 24 hours", BEFORE_SPRING, "2025-03-09T13:00:00-04:00"),
        ("in 24 hours", BEFORE_AUTUMN, "2025-11-02T11:00:00-05:00"),
        ("tomorrow at 2:30am", BEFORE_SPRING, "2025-03-09T03:30:00-04:00"),
        ("tomorrow at 1:30am", BEFORE_AUTUMN, "2025-11-02T01:30:00-04:00"),
        ("at 1:30am", datetime(2025, 11, 2, 1, 45, tzinfo=NEW_YORK), "2025-11-02T01:30:00-05:00"),
        ("in 10 minutes", datetime(2025, 11, 2, 1, 5, fold=1, tzinfo=NEW_YORK), "2025-11-02T01:15:00-05:00"),
        ("in two days", datetime(2024, 2, 27, 9, tzinfo=UTC), "2024-02-29T00:00:00+00:00"),
        ("in a month", datetime(2025, 1, 31, 9, tzinfo=UTC), "2025-02-28T00:00:00+00:00"),
    ],
)
def test_a_time_is_right_across_a_change(text: str, now: datetime, start: str) -> None:
    (mention,) = find_times(text, now)
    assert mention.start.isoformat() == start


def test_the_day_of_a_change_is_23_hours_long() -> None:
    (mention,) = find_times("tomorrow", BEFORE_SPRING)
    assert mention.end.timestamp() - mention.start.timestamp() == 23 * 3600


def test_tomorrow_is_counted_in_the_zone_of_the_space() -> None:
    now = datetime(2025, 6, 9, 20, 30, tzinfo=UTC).astimezone(ZoneInfo("Pacific/Auckland"))
    (mention,) = find_times("remind me tomorrow at 9am to water the beans", now)
    assert mention.start == datetime(2025, 6, 10, 21, tzinfo=UTC)


def test_a_naive_now_is_refused() -> None:
    with pytest.raises(ValueError, match="no zone"):
        find_times("hello", BEFORE_SPRING.replace(tzinfo=None))

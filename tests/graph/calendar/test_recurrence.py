from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.graph.calendar.recurrence.starts import repeats

BERLIN = ZoneInfo("Europe/Berlin")
WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]


def at(text, zone=BERLIN):
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def starts(rule, first, after=None, most=4, shown="%Y-%m-%d"):
    return [start.strftime(shown) for start in islice(repeats(rule, at(first), at(after or first)), most)]


def clocks(rule, first, after=None, most=4):
    return starts(rule, first, after, most, "%d %H:%M%z")


def test_a_rule_keeps_its_wall_clock_when_the_clocks_change():
    assert clocks("FREQ=DAILY", "2026-03-28T09:00", most=2) == ["28 09:00+0100", "29 09:00+0200"]


def test_a_skipped_time_moves_on_by_the_gap():
    assert clocks("FREQ=DAILY", "2026-03-01T02:30", "2026-03-29T03:15", 2) == [
        "29 03:30+0200",
        "30 02:30+0200",
    ]


def test_skipped_times_come_once_and_in_order():
    assert clocks("FREQ=HOURLY", "2026-03-29T01:00", most=3) == [
        "29 01:00+0100",
        "29 03:00+0200",
        "29 04:00+0200",
    ]
    found = starts("FREQ=MINUTELY;INTERVAL=45", "2026-03-29T01:45", shown="%H:%M")
    assert found == ["01:45", "03:15", "03:30", "04:00"]
    found = starts("FREQ=MINUTELY;INTERVAL=25", "2026-03-29T01:45", most=5, shown="%H:%M")
    assert found == ["01:45", "03:00", "03:10", "03:25", "03:35"]


def test_a_repeated_time_is_the_first_of_the_two():
    assert clocks("FREQ=DAILY", "2026-10-01T02:30", "2026-10-25", 2) == ["25 02:30+0200", "26 02:30+0100"]
    assert clocks("FREQ=DAILY", "2026-10-01T02:30", "2026-10-25T02:00+01:00", 1) == ["26 02:30+0100"]


def test_after_is_inclusive():
    assert starts("FREQ=DAILY", "2026-01-01T09:00", "2026-01-05T08:00Z", 1) == ["2026-01-05"]
    assert starts("FREQ=DAILY", "2026-01-01T09:00", "2026-01-05T08:00:00.001Z", 1) == ["2026-01-06"]


def test_a_first_that_does_not_fit_the_rule_is_left_out():
    assert starts("FREQ=WEEKLY;BYDAY=TU;COUNT=2", "2026-06-01") == ["2026-06-02", "2026-06-09"]


@pytest.mark.parametrize(
    "rule", ["FREQ=SECONDLY", "FREQ=MINUTELY;BYDAY=MO", "FREQ=MINUTELY;COUNT=99999999999"]
)
def test_an_old_rule_is_not_walked_from_its_start(rule):
    assert clocks(rule, "1970-01-01", "8026-06-01T12:00", 1) == ["01 12:00+0200"]


def test_a_huge_count_ends_where_it_should():
    first = at("1970-01-01", UTC)
    last = first + timedelta(minutes=29_999_999)
    assert list(repeats("FREQ=MINUTELY;COUNT=30000000", first, last)) == [last]
    last = first + timedelta(minutes=999_999)
    assert list(repeats("FREQ=MINUTELY;BYSECOND=0;COUNT=1000000", first, last)) == [last]


def test_a_count_too_long_to_work_out_is_ignored():
    assert starts("FREQ=DAILY;BYHOUR=9;COUNT=10000", "1970-01-01", "2026-01-01") == []
    assert starts("FREQ=DAILY;BYHOUR=9;COUNT=10001", "1970-01-01", "2026-01-01", 1) == ["2026-01-01"]


@pytest.mark.parametrize(
    ("until", "count"),
    [
        ("20260603", 3),
        ("2026-06-03", 3),
        ("20260603Z", 3),
        ("20260603T090000", 3),
        ("20260603T085959", 2),
        ("20260603T070000Z", 3),
        ("20260603T065959Z", 2),
        ("00010101", 0),
        ("99991231T235959Z", 4),
    ],
)
def test_until_comes_in_any_form(until, count):
    assert len(starts(f"FREQ=DAILY;UNTIL={until}", "2026-06-01T09:00")) == count


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=MONTHLY;BYDAY=53SU",
        "FREQ=YEARLY;BYMONTH=12;BYDAY=53SU",
        "FREQ=SECONDLY;BYSETPOS=2",
        "FREQ=WEEKLY;BYDAY=MO;BYSETPOS=2;COUNT=3",
        "FREQ=SECONDLY;INTERVAL=2;BYSECOND=1",
        "FREQ=DAILY;INTERVAL=7;BYDAY=TU",
        "FREQ=YEARLY;INTERVAL=4;BYMONTH=2;BYMONTHDAY=29",
    ],
)
def test_a_rule_that_never_matches_ends(rule):
    assert starts(rule, "2026-06-01") == []


def test_a_rule_that_seldom_matches_is_followed():
    assert starts("FREQ=YEARLY;BYDAY=53SU", "2024-01-01", most=2) == ["2028-12-31", "2034-12-31"]
    assert starts("FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO", "2073-01-01", most=1) == ["2112-02-29"]
    assert starts("FREQ=YEARLY;INTERVAL=3000", "2026-06-01") == ["2026-06-01", "5026-06-01", "8026-06-01"]


@pytest.mark.parametrize("frequency", ["SECONDLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"])
def test_an_enormous_interval_gives_one_start(frequency):
    assert starts(f"FREQ={frequency};INTERVAL={10**30};BYHOUR=0", "2026-06-01") == ["2026-06-01"]


@pytest.mark.parametrize(
    "rule",
    [
        "",
        "every tuesday",
        "FREQ=OFTEN",
        *(
            f"FREQ=DAILY;{part}"
            for part in (
                "INTERVAL=0",
                "BYSETPOS=400",
                "BYMONTHDAY=0",
                "BYDAY=XX",
                "UNTIL=SOON",
                "RSCALE=HEBREW",
            )
        ),
    ],
)
def test_an_unreadable_rule_gives_just_its_first(rule):
    assert starts(rule, "2026-06-01") == ["2026-06-01"]
    assert starts(rule, "2026-06-01", "2026-06-02") == []


def test_untidy_spelling_is_read():
    assert starts("rrule:freq=weekly; byday=mo, we;x-a=b;count=2;", "2026-06-01") == [
        "2026-06-01",
        "2026-06-03",
    ]


def test_plain_and_numbered_weekdays_add_up():
    assert starts("FREQ=MONTHLY;BYDAY=MO,1TU", "2026-06-01", shown="%d") == ["01", "02", "08", "15"]


def test_a_position_counts_from_the_start_of_the_week_even_in_the_first():
    assert starts("FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2", "2026-06-03", shown="%d") == [
        "03",
        "10",
        "17",
        "24",
    ]


@pytest.mark.parametrize("rule", ["FREQ=DAILY", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU"])
def test_a_rule_ends_with_the_last_year_that_an_event_may_have(rule):
    assert starts(rule, "1000-01-01T12:00", "8999-12-30") == ["8999-12-30", "8999-12-31"]
    assert starts(rule, "2026-06-01", "9999-12-31T23:59-12:00") == []
    assert starts(rule, "2026-06-01", "0001-01-01T00:00+12:00", 1) == ["2026-06-01"]


@st.composite
def rules(draw):
    """Only rules that go on matching, because dateutil takes minutes over the others."""

    def some(name, values):
        return f";{name}=" + ",".join(
            map(str, draw(st.lists(st.sampled_from(values), min_size=1, max_size=3)))
        )

    def maybe(name, values):
        return some(name, values) if draw(st.booleans()) else ""

    reaches = {"YEARLY": 9000, "MONTHLY": 3000, "WEEKLY": 900, "DAILY": 500, "HOURLY": 30, "MINUTELY": 2}
    frequency, reach = draw(st.sampled_from([*reaches.items(), ("SECONDLY", 0.05)]))
    days = ["", some("BYDAY", WEEKDAYS)] if frequency != "SECONDLY" else [""]
    if reach >= reaches["DAILY"]:
        days += [some("BYMONTHDAY", [1, 13, 28, -1, -9]), some("BYDAY", ["1MO", "2TU", "-1FR", "5SU"])]
        days = [part + maybe("BYMONTH", range(1, 13)) for part in days]
    if frequency == "YEARLY":
        days += [some("BYYEARDAY", [1, 60, 366, -1]), some("BYWEEKNO", [1, 20, 52, 53, -1])]
    rule = f"FREQ={frequency};INTERVAL={draw(st.sampled_from([1, 1, 11, 13]))}"
    rule += f";WKST={draw(st.sampled_from(WEEKDAYS))}"
    rule += draw(st.sampled_from(days)) + maybe("BYMINUTE", [0, 20, 59]) + maybe("BYSECOND", [0, 30])
    rule += maybe("BYHOUR", [0, 9, 23]) if frequency != "SECONDLY" else ""
    # dateutil counts the positions of the first week from DTSTART.
    rule += maybe("BYSETPOS", [1, -1]) if frequency != "WEEKLY" else ""
    rule += draw(st.just("") | st.integers(1, 200).map(";COUNT={}".format))
    return rule, timedelta(days=reach * draw(st.integers(-5, 100)) / 100)


@settings(deadline=None, max_examples=200, derandomize=True)
@given(rules(), st.integers(0, 5 * 10**9))
def test_it_agrees_with_dateutil_walking_from_the_start(drawn, seconds):
    rule, later = drawn
    first = at("1970-01-01T00:00+05:30") + timedelta(seconds=seconds)
    walked = rrulestr(rule, dtstart=first).xafter(first + later, count=6, inc=True)
    assert list(islice(repeats(rule, first, first + later), 6)) == list(walked)

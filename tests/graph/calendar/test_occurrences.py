from datetime import UTC, datetime, timedelta, timezone
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from nucleate.graph.calendar.recurrence.occurrence import occurrences
from nucleate.schemas import Calendar

BERLIN = ZoneInfo("Europe/Berlin")
ALWAYS = datetime.min.replace(tzinfo=UTC)


def entry(start=None, **fields):
    return Calendar(space="home", uid="choir", start=start, **fields)


def weekly(**fields):
    return entry("2026-06-01T19:00", end="2026-06-01T21:00", rrule="FREQ=WEEKLY;COUNT=3", **fields)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN)


def found(*versions, since=None, until=None):
    return list(
        islice(occurrences(versions, BERLIN, at(since) if since else ALWAYS, until and at(until)), 10)
    )


def starts(*versions, **span):
    return [f"{one.start:%m-%d %H:%M}" for one in found(*versions, **span)]


def days(*versions, **span):
    return [one.start.day for one in found(*versions, **span)]


def hours(*versions, **span):
    return [(one.end - one.start) / timedelta(hours=1) for one in found(*versions, **span)]


def test_a_single_entry_occurs_once():
    concert = entry("2026-06-01T19:00", end="2026-06-01T21:00")
    start = at("2026-06-01T19:00")
    assert found(concert) == [(concert, start, at("2026-06-01T21:00"), False, start)]


@pytest.mark.parametrize("rule", [None, "FREQ=YEARLY;COUNT=1", "nonsense"])
def test_an_occurrence_counts_while_it_overlaps_the_span(rule):
    concert = entry("2026-06-01T19:00", end="2026-06-01T21:00", rrule=rule)
    assert found(concert, since="2026-06-01T20:00", until="2026-06-01T20:01")
    assert not found(concert, since="2026-06-01T21:00")
    assert not found(concert, until="2026-06-01T19:00")
    assert not found(concert, since="2026-06-01T20:00", until="2026-06-01T20:00")
    assert found(entry("2026-06-01T19:00", rrule=rule), since="2026-06-01T19:00")


@pytest.mark.parametrize(
    ("start", "end", "length"),
    [
        ("2026-06-01T19:00", None, 0),
        ("2026-06-01T19:00", "2026-06-01T18:00", 0),
        ("2026-06-01T19:00", "2026-06-02", 5),
        ("2026-06-01", None, 24),
        ("2026-06-01", "2026-05-01", 24),
        ("2026-06-01", "2026-06-04", 72),
        ("2026-06-01", "2026-06-02T10:00", 48),
        ("2026-06-01", "2026-06-03T00:00Z", 48),
        ("2026-03-29", None, 23),
    ],
)
def test_how_long_an_entry_lasts(start, end, length):
    assert (
        hours(entry(start, end=end)) == hours(entry(start, end=end, rrule="FREQ=DAILY;COUNT=1")) == [length]
    )


def test_floating_times_are_read_in_the_entrys_zone_before_the_spaces():
    (call,) = found(entry("2026-06-01T09:00", zone="America/New_York"))
    assert call.start == at("2026-06-01T15:00")


def test_every_time_has_a_fixed_offset():
    for one in found(weekly(), entry("2026-06-09", recurrence_id="2026-06-08T19:00")):
        assert {type(moment.tzinfo) for moment in (one.start, one.end, one.original)} == {timezone}


def test_a_series_repeats_on_the_clock_of_its_zone():
    call = entry("2026-03-02T14:00Z", zone="America/New_York", rrule="FREQ=WEEKLY;COUNT=2")
    assert [one.start for one in found(call)] == [at("2026-03-02T15:00"), at("2026-03-09T14:00")]


def test_a_bare_offset_follows_the_spaces_clock_only_if_it_agrees_with_it():
    for offset, later in (("+01:00", "+02:00"), ("+09:00", "+09:00")):
        _, second = found(entry(f"2026-03-23T07:00{offset}", rrule="FREQ=WEEKLY;BYDAY=MO;COUNT=2"))
        assert second.start.isoformat() == f"2026-03-30T07:00:00{later}"


def test_a_series_may_begin_at_a_skipped_or_a_repeated_time():
    rule = "FREQ=DAILY;COUNT=2"
    assert starts(entry("2026-03-29T02:30+01:00", rrule=rule)) == ["03-29 03:30", "03-30 02:30"]
    assert starts(entry("2026-10-25T02:30+01:00", rrule=rule)) == ["10-25 02:30", "10-26 02:30"]


def test_times_keep_their_exact_length_and_days_their_midnights():
    rule = "FREQ=DAILY;COUNT=3"
    assert hours(entry("2026-03-27T22:00", end="2026-03-28T06:00", rrule=rule)) == [8, 8, 8]
    assert hours(entry("2026-03-28", rrule=rule)) == [24, 23, 24]


def test_a_stay_that_began_earlier_is_found():
    stay = entry("1970-06-01", end="1970-06-11", rrule="FREQ=YEARLY")
    assert days(stay, since="2026-06-10T23:00", until="2026-07-01") == [1]
    assert days(stay, since="2026-06-11", until="2026-07-01") == []


def test_the_start_counts_even_if_it_does_not_fit_the_rule():
    assert days(entry("2026-06-01", rrule="FREQ=WEEKLY;BYDAY=TU;UNTIL=20260609")) == [1, 2, 9]


def test_a_series_that_ends_before_it_starts_is_empty():
    assert days(entry("2026-06-01", rrule="FREQ=DAILY;UNTIL=20260531")) == []


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Tokyo"])
@pytest.mark.parametrize("until", ["20260602", "20260602T000000Z", "20260602T235959Z"])
def test_an_all_day_series_ends_on_the_day_that_is_written(zone, until):
    assert days(entry("2026-06-01", zone=zone, rrule=f"FREQ=DAILY;UNTIL={until}")) == [1, 2]


def test_an_all_day_entry_occurs_at_most_once_a_day():
    assert days(entry("2026-06-01", rrule="FREQ=SECONDLY"), until="2026-06-04") == [1, 2, 3]


def test_added_dates_take_their_place_in_order_and_once():
    choir = weekly(rdates=["2026-06-10", "2026-06-08T17:00Z", "2026-05-30T10:00"])
    assert starts(choir) == ["05-30 10:00", "06-01 19:00", "06-08 19:00", "06-10 19:00", "06-15 19:00"]


@pytest.mark.parametrize("named", ["2026-06-08", "2026-06-08T19:00", "2026-06-08T17:00Z"])
def test_an_occurrence_is_excluded_or_cancelled_however_it_is_named(named):
    assert days(weekly(exdates=[named])) == [1, 15]
    assert days(weekly(), entry(recurrence_id=named, status="cancelled")) == [1, 15]


@pytest.mark.parametrize("named", ["2026-06-02", "2026-06-02T00:00Z", "2026-06-01T22:00Z"])
def test_a_day_is_excluded_however_it_is_named(named):
    assert days(entry("2026-06-01", rrule="FREQ=DAILY;COUNT=3", exdates=[named])) == [1, 3]


def test_an_excluded_date_takes_the_whole_day():
    pills = entry("2026-06-01T08:00", rrule="FREQ=HOURLY;INTERVAL=12;COUNT=5", exdates=["2026-06-02"])
    assert days(pills) == [1, 1, 3]


def test_a_moved_occurrence_keeps_its_name_and_is_found_at_its_new_time():
    moved = entry("2026-06-20T10:00", recurrence_id="2026-06-08T17:00Z", title="Outdoors")
    assert days(moved, weekly()) == [1, 15, 20]
    assert days(moved, weekly(), since="2026-06-08", until="2026-06-09") == []
    for versions in ([moved, weekly()], [moved]):
        (one,) = found(*versions, since="2026-06-19")
        assert (one.entry, one.original) == (moved, at("2026-06-08T19:00"))


def test_the_newer_of_two_moves_of_one_occurrence_wins():
    older = entry("2026-06-09T19:00", recurrence_id="2026-06-08T17:00Z")
    newer = entry("2026-06-10T19:00", recurrence_id="2026-06-08T19:00", sequence=1)
    assert days(weekly(), older, newer) == days(newer, older, weekly()) == [1, 10, 15]


def test_a_moved_occurrence_goes_when_it_is_excluded_or_its_series_is_cancelled():
    moved = entry("2026-06-20T10:00", recurrence_id="2026-06-08T19:00")
    assert days(weekly(exdates=["2026-06-08T19:00"]), moved) == [1, 15]
    assert days(weekly(status="cancelled"), moved) == []


def test_a_todo_lies_at_its_due_time_or_else_its_start():
    assert starts(entry("2026-06-01T09:00", kind="todo", due="2026-06-03T17:00")) == ["06-03 17:00"]
    assert hours(entry("2026-06-01T09:00", kind="todo", end="2026-06-01T17:00")) == [0]
    assert hours(entry(kind="todo", due="2026-06-03", rrule="FREQ=DAILY;COUNT=2")) == [24, 24]


@pytest.mark.parametrize("start", ["2026-06-01", "2026-06-01T09:00"])
@pytest.mark.parametrize("due", ["2026-06-03", "2026-06-03T17:00"])
def test_a_todo_repeats_from_its_start_and_is_ticked_off_by_it(start, due):
    bins = entry(start, kind="todo", due=due, rrule="FREQ=WEEKLY;BYDAY=MO;COUNT=3")
    done = entry(kind="todo", recurrence_id=start.replace("06-01", "06-08"), status="completed")
    assert days(bins, done, since="2026-06-03T12:00") == [3, 17]


def test_what_is_closed_or_has_no_time_does_not_occur():
    assert not found()
    assert not found(entry(rrule="FREQ=DAILY"))
    assert not found(entry(kind="todo"))
    assert not found(entry("2026-06-01", status="cancelled"))
    assert not found(entry(kind="todo", due="2026-06-01", status="completed"))


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Adak"])
@pytest.mark.parametrize("clock", ["", "T00:00", "T23:59Z"])
def test_the_first_and_last_years_do_not_overflow(zone, clock):
    aeon = entry(f"1000-01-01{clock}", end=f"8999-12-31{clock}", zone=zone, rrule="FREQ=YEARLY;INTERVAL=3500")
    assert len(found(aeon)) == len(found(aeon, since="8999-01-01")) == 3
    assert len(found(entry(f"8999-12-31{clock}", zone=zone, rrule="FREQ=DAILY"))) == 1
    assert not found(entry(f"2026-06-01{clock}", zone=zone, rrule="FREQ=DAILY"), since="9999-12-31T23:59")


def test_nothing_is_searched_for_beyond_the_end_of_the_calendar():
    aeon = entry("1000-01-01T00:00", end="8999-01-01T00:00", rrule="FREQ=MINUTELY")
    assert not found(aeon, since="9999-06-01")

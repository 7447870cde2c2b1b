"""An exception with RANGE=THISANDFUTURE changes its occurrence and all later ones (RFC 5545, 3.8.4.4)."""

from datetime import date

import pytest

from tests.app.importers.calendars import calendar, entry, one
from tests.app.importers.reading import events

OSLO = ";TZID=Europe/Oslo:2025"
CHOIR = entry(
    "UID:choir", "SUMMARY:Choir", f"DTSTART{OSLO}1010T190000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY;COUNT=5"
)
"""Fridays from 10 October. The clocks go back on the 26th."""


def exception(day, *lines, later=True):
    named = f"RECURRENCE-ID{';RANGE=THISANDFUTURE' if later else ''}{OSLO}{day}T190000"
    return entry("UID:choir", "SUMMARY:Altos", named, *lines)


def starting(moment):
    return f"DTSTART{OSLO}{moment}00", "DURATION:PT2H"


def load(memory, *entries):
    found = events(calendar(*entries))
    assert memory.publish(found).rejected == []
    return found


def agenda(memory, start=date(2025, 10, 1)):
    items = memory.agenda("default", start, date(2026, 1, 1))
    return [f"{each.title} {each.start:%d %H}-{each.end:%H}" for each in items]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("exceptions", "expected"),
    [
        (
            [exception("1024", *starting("1027T1800"))],
            ["Choir 17 19-20", "Altos 27 18-20", "Altos 03 18-20", "Altos 10 18-20"],
        ),
        ([exception("1024", "STATUS:CANCELLED")], ["Choir 17 19-20"]),
        (
            [exception("1017", *starting("1016T2000")), exception("1031", *starting("1031T0800"))],
            ["Altos 16 20-22", "Altos 23 20-22", "Altos 31 08-10", "Altos 07 08-10"],
        ),
        (
            [exception("1017", *starting("1017T2000")), exception("1031", "STATUS:CANCELLED", later=False)],
            ["Altos 17 20-22", "Altos 24 20-22", "Altos 07 20-22"],
        ),
    ],
)
def test_later_occurrences_follow_the_exception(memory, order, exceptions, expected):
    load(memory, *[CHOIR, *exceptions][::order])
    assert agenda(memory) == ["Choir 10 19-20", *expected]
    assert agenda(memory, date(2025, 10, 15)) == expected


def test_an_all_day_series_moves_by_days(memory):
    bins = entry("UID:bins", "SUMMARY:Bins", "DTSTART:20251017", "RRULE:FREQ=WEEKLY;COUNT=3")
    moved = entry(
        "UID:bins", "SUMMARY:Bins", "RECURRENCE-ID;RANGE=THISANDFUTURE:20251024", "DTSTART:20251026"
    )
    memory.configure("default", timezone="Europe/Oslo")
    load(memory, bins, moved)
    assert agenda(memory) == ["Bins 17 00-00", "Bins 26 00-00", "Bins 02 00-00"]


def test_a_later_occurrence_clashes_at_its_new_time(memory):
    stamp = "DTSTAMP:20251001T000000Z"
    dentist = entry("UID:dentist", "SUMMARY:Dentist", stamp, *starting("1103T1800"))
    choir = CHOIR.replace("UID:choir", f"UID:choir\r\n{stamp}")
    load(memory, choir, exception("1024", stamp, *starting("1027T1800")), dentist)
    (clash,) = [each for each in memory.signals("default") if each.type == "calendar.clash"]
    assert clash.why.startswith('"Dentist" clashes with "Altos" on 2025-11-03')


def test_forgetting_the_exception_does_not_bring_the_old_times_back(memory):
    _, moved = load(memory, CHOIR, exception("1024", *starting("1027T1800")))
    memory.forget("default", moved.id)
    assert agenda(memory) == ["Choir 10 19-20", "Choir 17 19-20"]


def test_the_range_is_no_part_of_the_id():
    plain, ranged = (one("UID:a", f"RECURRENCE-ID{each}:20251024") for each in ("", ";RANGE=thisandfuture"))
    assert (plain.id, plain.this_and_future, ranged.this_and_future) == (ranged.id, False, True)

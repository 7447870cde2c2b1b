"""A large calendar costs no more an entry than a small one, and its index hides no occurrence."""

import cProfile
import pstats
import random
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.calendars import CALENDARS, COMMON, DAY, FIRST, entry, moved
from nucleate.graph.calendar.entries import Entries, StoredTime, localize, takes_time
from nucleate.schemas import Calendar

DAILY = entry("daily", FIRST, rrule="FREQ=DAILY", title="Dentist")


def days(count):
    return [FIRST + number * DAY for number in range(count)]


def cancelled_under_a_deadline(count):
    task = COMMON | {"type": "chat", "text": "I need to print the forms before the dentist"}
    off = [entry("daily", day, recurrence_id=day.isoformat(), status="cancelled") for day in days(count)]
    return [DAILY, task, *off]


def in_the_gaps_of_a_series(count):
    gaps = DAILY | {"exdates": [day.isoformat() for day in days(count)]}
    return [gaps, *(entry(number, day) for number, day in enumerate(days(count)))]


def moved_and_renamed(count):
    return [each for n, move in enumerate(moved(count)[1:]) for each in (move, DAILY | {"title": f"No. {n}"})]


KINDS = {name: make for name, (make, _) in CALENDARS.items()} | {
    "moved, last first": lambda count: [DAILY, *moved(count)[:0:-1]],
    "moved, without their series": lambda count: moved(count)[1:],
    "moved and renamed": moved_and_renamed,
    "cancelled under a deadline": cancelled_under_a_deadline,
    "in the gaps of a series": in_the_gaps_of_a_series,
    "series that all clash": lambda count: [entry(n, FIRST, rrule="FREQ=WEEKLY") for n in range(count)],
}


def calls(work, *arguments):
    profile = cProfile.Profile()
    profile.runcall(work, *arguments)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("kind", KINDS)
def test_the_last_entries_cost_no_more_than_the_first(memory, kind):
    events = KINDS[kind](60)
    memory.publish(events[:5])
    early = calls(memory.publish, events[5:10])
    memory.publish(events[10:-5])
    assert calls(memory.publish, events[-5:]) < 1.3 * early


def test_the_context_expands_only_the_entries_that_it_shows(memory):
    events, costs = [each | {"at": "2025-06-04T06:00Z"} for each in CALENDARS["daily series"][0](60)], []
    for part in (events[:10], events[10:]):
        memory.publish(part)
        costs.append(calls(memory.context, "ada"))
    assert memory.context("ada").to_prompt().count("Calendar: ") == 8
    assert costs[1] < 2 * costs[0]


RULES = [
    *("DAILY", "WEEKLY", "MONTHLY", "YEARLY", "HOURLY;INTERVAL=7", "MINUTELY;INTERVAL=500"),
    *("DAILY;BYHOUR=1,2,23", "WEEKLY;BYDAY=SA,SU", "MONTHLY;BYDAY=-1SU,1SU", "MONTHLY;BYMONTHDAY=-1,1"),
    *("YEARLY;BYYEARDAY=-277,90", "YEARLY;BYDAY=13SU", "YEARLY;BYMONTH=3;BYDAY=5SU", "YEARLY;BYWEEKNO=14"),
]
ZONES = ["Europe/London", "Australia/Lord_Howe", "America/Santiago", "Pacific/Kiritimati"]
SPRING = datetime.fromisoformat("2025-03-27")
"""The clocks change in three of those zones within twelve days."""


def random_node(chance, number):
    start = SPRING + timedelta(minutes=30 * chance.randrange(12 * 48))
    end = start + timedelta(minutes=chance.choice([0, 30, 90, 1000, 3000, 30_000]))
    fields = {"start": start, "end": end} if chance.random() < 0.8 else {"start": start.date()}
    if chance.random() < 0.25:
        fields["recurrence_id"] = start.date()
    elif chance.random() < 0.8:
        fields["rrule"] = "FREQ=" + chance.choice(RULES) + chance.choice(["", ";COUNT=3", ";UNTIL=20250403"])
        fields["rdates"] = [start + 30 * timedelta(hours=1)] * chance.randrange(2)
    version = Calendar(space="ada", uid=str(chance.randrange(25)), **fields)
    blank = {"kind": "entry", "title": "", "start": None, "end": None, "all_day": False}
    node = StoredTime(id=f"t-{number}", entry=version, revised_at=SPRING.replace(tzinfo=UTC), **blank)
    localize(node, chance.choice(ZONES))
    return node


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_index_finds_what_expanding_every_entry_finds(seed):
    chance, entries, nodes = random.Random(seed), Entries(), {}
    for number in range(50):
        node = random_node(chance, number)
        key = node.entry.uid, node.entry.recurrence_id
        node.id = nodes.get(key, node).id
        nodes[key] = node
        entries.put(node)
    reloaded, clashes = Entries(), 0
    for node in reversed(nodes.values()):
        reloaded.put(node)
    for hours in range(0, 13 * 24, 5):
        start = SPRING.replace(tzinfo=UTC) + timedelta(hours=hours)
        span = start, start + timedelta(hours=5)
        expanded = list(reloaded.between(*span))
        assert list(entries.around(*span)) == expanded
        for ours in filter(takes_time, expanded[-1:]):
            others = (each for each in reloaded.between(ours.start, ours.end) if takes_time(each))
            first = next((each for each in others if each.entry.uid != ours.entry.uid), None)
            assert entries.first_clash(ours) == first
            clashes += bool(first)
    assert clashes

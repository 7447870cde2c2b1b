"""The CPU time of folding a calendar, beside that of a tenth of it."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.figures import Figure, in_new_process
from benchmarks.stream import Event, Stream
from nucleate import Memory

FIRST = datetime.fromisoformat("2025-06-03T09:00")
DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
COMMON = {"type": "calendar", "space": "ada", "at": "2025-06-02T08:00Z", "timezone": "Europe/London"}


def entry(uid: object, start: datetime, minutes: int = 30, **fields: object) -> Event:
    times = {"start": start.isoformat(), "end": (start + minutes * MINUTE).isoformat()}
    return {**COMMON, "uid": str(uid), "title": f"Review {uid}", **times, **fields}


def moved(count: int) -> list[Event]:
    days = [FIRST + number * DAY for number in range(count)]
    moves = [entry("daily", day + 60 * MINUTE, recurrence_id=day.isoformat()) for day in days]
    return [entry("daily", FIRST, rrule="FREQ=DAILY"), *moves]


def series(frequency: str, days: int, count: int) -> list[Event]:
    """Spread over the days of one period. None clashes, since a clash would end the search early."""
    starts = [FIRST + number % days * DAY + number // days * 2 * MINUTE for number in range(count)]
    return [entry(number, start, 2, rrule=f"FREQ={frequency}") for number, start in enumerate(starts)]


def at_once(count: int) -> list[Event]:
    return [entry(number, FIRST) for number in range(count)]


CALENDARS: dict[str, tuple[Callable[[int], list[Event]], int]] = {
    "moved occurrences of one series": (moved, 500),
    "yearly series": (partial(series, "YEARLY", 365), 300),
    "monthly series": (partial(series, "MONTHLY", 25), 300),
    "weekly series": (partial(series, "WEEKLY", 7), 300),
    "daily series": (partial(series, "DAILY", 1), 300),
    "single entries at one time": (at_once, 1000),
}


def measure(_: Stream) -> Iterator[Figure]:
    for name, (make, count) in CALENDARS.items():
        whole, tenth = (in_new_process(partial(cpu_seconds, make(size))) for size in (count, count // 10))
        yield Figure(f"calendar, {count:,} {name}", "s of CPU", whole, tenth, "a tenth of them")


def cpu_seconds(events: list[Event]) -> float:
    with TemporaryDirectory() as folder, Memory(folder) as memory:
        memory.publish(entry("opens the store and the model", FIRST, space="opening"))
        started = process_time()
        accepted = memory.publish(events).accepted
        seconds = process_time() - started
    if len(accepted) != len(events):
        raise SystemExit(f"Nucleate stored {len(accepted)} of {len(events)} entries.")
    return seconds

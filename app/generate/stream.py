"""Stories that begin at random and overlap, as one stream in order of time."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from heapq import heappop, heappush, merge
from itertools import count, islice
from random import Random
from typing import Any

from nucleate.generate.domain import Domain, Story, TemplateFiller, between, load_domain

Event = dict[str, Any]

AROUND = date(2025, 7, 1)
"""About when a stream ends by default. A fixed day, so that a seed always gives the same."""

ROLES = {"me": "user", "assistant": "assistant"}
CHANCES_A_DAY = 4
"""A story has this many chances to begin for each time that it does, so that days differ."""

LATE_START_SECONDS = 3 * 3600
BOOKED_DAYS_AHEAD = (6, 14)
BOOKED_HOURS = (9, 17)
CANCELLED = "cancelled: "


def generate(
    domain: str,
    events: int,
    *,
    seed: int = 1,
    space: str | None = None,
    spaces: int = 1,
    start: date | None = None,
) -> Iterator[Event]:
    """So many events, oldest first. With several spaces, their names end in a number."""
    loaded = load_domain(domain)
    first = start or AROUND - timedelta(days=int(events / spaces / loaded.events_a_day) + 1)
    name = space or domain
    names = [name] if spaces == 1 else [f"{name}-{number}" for number in range(1, spaces + 1)]
    streams = (
        _space_events(
            loaded, each, f"{domain}-{seed}-{first:%Y%m%d}", Random(f"{domain}:{seed}:{number}"), first
        )
        for number, each in enumerate(names)
    )
    return islice(merge(*streams, key=lambda event: event["at"]), events)


def _space_events(domain: Domain, space: str, series: str, rng: Random, first: date) -> Iterator[Event]:
    owner = domain.owner and TemplateFiller(domain.words, rng).fill(domain.owner)
    coming: list[tuple[datetime, int, Event]] = []
    order, numbers = count(), count(1)
    for days in count():
        midnight = datetime.combine(first + timedelta(days), time(), UTC)
        for story, begins in _story_starts(domain, rng, midnight):
            for at, event in _story_events(domain, story, owner, rng, begins):
                heappush(coming, (at, next(order), event))
        while coming and coming[0][0] < midnight + timedelta(1):
            at, _, event = heappop(coming)
            named = {"type": event["type"], "space": space, "id": f"{series}-{next(numbers)}"}
            yield named | {"at": f"{at:%Y-%m-%dT%H:%M:%SZ}"} | event


def _story_starts(domain: Domain, rng: Random, midnight: datetime) -> Iterator[tuple[Story, datetime]]:
    for story in domain.stories if midnight.weekday() < domain.weekdays else ():
        opens, closes = (hour * 3600 for hour in story.hours)
        tries = int(story.a_day * CHANCES_A_DAY) + 1
        for _ in range(tries):
            if rng.random() < story.a_day / tries:
                yield story, midnight + timedelta(seconds=between(rng, opens, closes - 1))


def _story_events(
    domain: Domain, story: Story, owner: str | None, rng: Random, at: datetime
) -> Iterator[tuple[datetime, Event]]:
    filler = TemplateFiller(domain.words, rng)
    entry: Event = {}
    for step in story.steps:
        for _ in range(between(rng, *step.repeats) if rng.random() < step.chance else 0):
            at = _next_active(domain, rng, at + timedelta(seconds=between(rng, *step.pause_seconds)))
            who, text = filler.fill(step.who), filler.fill(step.text).strip()
            if who == "calendar":
                entry = _calendar_entry(entry or {"uid": filler.fill("{*hex}{*hex}")}, text, rng, at)
                yield at, entry
            elif owner:
                said = {"speaker": owner if who == "me" else who.title(), "role": ROLES.get(who, "other")}
                thread = {"thread": filler.fill(story.thread)} if story.thread else {}
                yield at, {"type": "chat", "text": text} | said | thread
            else:
                yield at, {"type": "activity", "source": who, "text": text}


def _next_active(domain: Domain, rng: Random, at: datetime) -> datetime:
    """The moment itself, or else one in the next morning that the domain is active."""
    opens, closes = domain.hours
    while not (opens <= at.hour < closes and at.weekday() < domain.weekdays):
        day = at.date() + timedelta(0 if at.hour < opens else 1)
        at = datetime.combine(day, time(opens), UTC) + timedelta(seconds=between(rng, 0, LATE_START_SECONDS))
    return at


def _calendar_entry(before: Event, title: str, rng: Random, at: datetime) -> Event:
    """A story's first entry, or a later version that moves or cancels it."""
    entry = before | {"type": "calendar", "sequence": before.get("sequence", -1) + 1}
    if title.startswith(CANCELLED):
        return entry | {"status": "cancelled"}
    day = at.date() + timedelta(between(rng, *BOOKED_DAYS_AHEAD))
    day += timedelta(2 if day.weekday() > 4 else 0)
    start = datetime.combine(day, time(between(rng, *BOOKED_HOURS), 30 * between(rng, 0, 1)), UTC)
    end = start + timedelta(minutes=30 * between(rng, 1, 3))
    name, _, rule = title.partition(" @ ")
    times = {"start": start.isoformat(), "end": end.isoformat()}
    return entry | {"title": name} | times | ({"rrule": rule} if rule else {})

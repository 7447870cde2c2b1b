"""Telling a memory a story, in days of the week."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
FIRST_MONDAY = date(2025, 6, 2)


class Story:
    """A time is "mon 09:00", or "mon+2 09:00" two weeks on."""

    def __init__(self, memory, space="ada", zone="Europe/London", monday=FIRST_MONDAY):
        self.memory, self.space, self.zone, self.monday = memory, space, ZoneInfo(zone), monday
        self._numbers = count(1)

    def day(self, name):
        weekday, _, weeks = name.partition("+")
        return self.monday + timedelta(days=WEEKDAYS.index(weekday), weeks=int(weeks or 0))

    def time(self, when):
        day, clock = when.split()
        return datetime.combine(self.day(day), time.fromisoformat(clock), self.zone)

    def happens(self, when, event_type, **fields):
        """Publish an event, and return its id."""
        common = {"space": self.space, "id": f"e{next(self._numbers)}", "timezone": self.zone.key}
        receipt = self.memory.publish(common | {"type": event_type, "at": self.time(when)} | fields)
        assert receipt.rejected == []
        return receipt.accepted[0]

    def says(self, when, text, **fields):
        return self.happens(when, "chat", text=text, **{"speaker": "Ada"} | fields)

    def hears(self, when, text, speaker="Tom", **fields):
        return self.says(when, text, speaker=speaker, role="other", **fields)

    def books(self, when, title, start, **fields):
        start = self.time(start) if " " in start else self.day(start)
        return self.happens(when, "calendar", **{"uid": title, "title": title, "start": start} | fields)

    def waits(self, until):
        return self.memory.advance(self.space, self.time(until)).signals

    def intents(self, status="all"):
        return self.memory.intents(self.space, status=status)

    def concepts(self, status="live"):
        return self.memory.concepts(self.space, status=status)

    def context(self):
        return self.memory.context(self.space)

    def signals(self, kind=""):
        return [signal for signal in self.memory.signals(self.space) if signal.type.startswith(kind)]

    def edges(self, kind):
        edges = self.memory.export(self.space)["edges"]
        return [(edge["source"], edge["target"]) for edge in edges if edge["type"] == kind]

    def nudges(self, until, every=timedelta(minutes=30)):
        """Tick from the space's time on, and return the local time and reason of each nudge."""
        now, sent = self.context().as_of.astimezone(UTC), []
        now -= (now - datetime.min.replace(tzinfo=UTC)) % every
        while (now := now + every) <= self.time(until):
            signals = self.memory.advance(self.space, now).signals
            sent += [(self.when(now), each.nudge.reason) for each in signals if each.nudge]
        return sent

    def when(self, moment):
        local = moment.astimezone(self.zone)
        weeks = (local.date() - self.monday).days // 7
        return f"{WEEKDAYS[local.weekday()]}{f'+{weeks}' if weeks else ''} {local:%H:%M}"

    def judges(self, when, intent, verdict, **fields):
        return self.happens(when, "feedback", intent=intent.id, verdict=verdict, **fields)

    def titles(self, status="all"):
        return sorted(intent.title for intent in self.intents(status))

    def intent(self):
        (only,) = self.intents()
        return only

"""Three weeks in the life of Ines, who is invented, as events."""

from datetime import date, datetime, time, timedelta
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

SPACE = "demo"
ZONE = "Europe/Lisbon"
WEEKS = 3
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
ROLES = {"Ines": "user", "Assistant": "assistant"}
ENTRY_LENGTH = timedelta(hours=1)


def demo_events(today: date, space: str = SPACE, *, story: str = "story") -> list[dict[str, Any]]:
    """The story, ending on the Sunday before `today`. All week, it gives the same events."""
    monday = today - timedelta(days=today.weekday(), weeks=WEEKS)
    lines = files(__package__).joinpath(f"{story}.txt").read_text("utf-8").splitlines()
    events, mark = [], "" if story == "story" else story
    for number, line in enumerate((line for line in lines if line and not line.startswith("#")), 1):
        when, who, *rest = (part.strip() for part in line.split("|"))
        event = {
            "space": space,
            "id": f"w{monday:%V%g}-{mark}{number}",
            "at": _moment(monday, when),
            "timezone": ZONE,
        }
        if who == "calendar":
            title, start = rest[0], _moment(monday, rest[1])
            entry = {"uid": f"{monday}/{title}", "title": title, "start": start, "end": start + ENTRY_LENGTH}
            events.append(event | {"type": "calendar"} | entry)
        else:
            events.append(
                event | {"type": "chat", "speaker": who, "role": ROLES.get(who, "other"), "text": rest[0]}
            )
    return events


def _moment(monday: date, when: str) -> datetime:
    week, weekday, clock = when.split()
    day = monday + timedelta(weeks=int(week) - 1, days=WEEKDAYS.index(weekday))
    return datetime.combine(day, time.fromisoformat(clock), ZoneInfo(ZONE))

"""Small iCalendar files."""

from typing import Any

from tests.app.importers.reading import events


def entry(*lines: str, name: str = "VEVENT") -> str:
    return "\r\n".join([f"BEGIN:{name}", *lines, f"END:{name}"])


def calendar(*parts: str) -> str:
    return entry(*parts, name="VCALENDAR") + "\r\n"


def one(*lines: str, top: str = "VERSION:2.0", name: str = "VEVENT", **options: str) -> Any:
    (event,) = events(calendar(top, entry(*lines, name=name)), **options)
    return event


def zone(
    tzid: str, winter: str, summer: str, spring: str = "3;BYDAY=-1SU", autumn: str = "10;BYDAY=-1SU"
) -> str:
    parts = (
        entry(
            "DTSTART:16010101T020000",
            f"TZOFFSETFROM:{before}",
            f"TZOFFSETTO:{after}",
            f"RRULE:FREQ=YEARLY;BYMONTH={day}",
            name=name,
        )
        for name, before, after, day in (
            ("STANDARD", summer, winter, autumn),
            ("DAYLIGHT", winter, summer, spring),
        )
    )
    return entry(f"TZID:{tzid}", *parts, name="VTIMEZONE")

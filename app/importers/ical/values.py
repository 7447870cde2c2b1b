"""Times, durations and recurrence rules as they are written, before any zone applies."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta

from dateutil.rrule import rrulestr
from icalendar import vDuration, vRecur

from nucleate.graph.calendar.recurrence.rule import parts_of

TIME = re.compile(r"\d{4}-?\d\d-?\d\d(?:[T ]\d\d:?\d\d(?::?\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?")
LEAP_SECOND = re.compile(r"(?<=T\d{4})60")

_read_duration: Callable[[str], timedelta] = vDuration.from_ical


def read_time(text: str) -> date | datetime:
    spelled = text.strip().upper()
    if spelled.endswith(("Z", "T")) and len(spelled) == len("20250609Z"):
        spelled = spelled[:-1]
    if not TIME.fullmatch(spelled):
        raise ValueError(text)
    if len(spelled) <= len("2025-06-09"):
        return date.fromisoformat(spelled)
    return datetime.fromisoformat(LEAP_SECOND.sub("59", spelled))


def as_datetime(moment: date | datetime) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def add_duration(start: date | datetime, text: str) -> date | datetime:
    """Days pass on the wall clock and hours in real time, which differ when the clocks change."""
    spelled = text.upper()
    whole = _read_duration(spelled)
    if not isinstance(start, datetime):
        return start + timedelta(days=-(-whole // timedelta(days=1)))
    if start.tzinfo is None:
        return start + whole
    days = _read_duration(spelled.partition("T")[0])
    return ((start + days).astimezone(UTC) + (whole - days)).astimezone(start.tzinfo)


def read_rule(text: str) -> dict[str, str]:
    """The parts of an RRULE by name. Raises ValueError for a rule that cannot be followed."""
    rule = parts_of("".join(text.upper().replace("\\", "").split()))
    if "FREQ" not in rule or int(rule.get("INTERVAL", 1)) < 1:
        raise ValueError(text)
    endless = {name: value for name, value in rule.items() if name != "UNTIL"}
    vRecur.from_ical(write_rule(endless))
    expand(endless, as_datetime(date(2000, 1, 1)))
    if "UNTIL" in rule:
        until = read_time(rule["UNTIL"])
        if isinstance(until, datetime) and until.tzinfo:
            until = until.astimezone(UTC).replace(microsecond=0)
        rule["UNTIL"] = until.isoformat().replace("+00:00", "Z").replace("-", "").replace(":", "")
    return rule


def write_rule(rule: dict[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in rule.items())


def expand(rule: dict[str, str], start: datetime) -> Iterable[datetime]:
    return rrulestr(write_rule(rule), dtstart=start)

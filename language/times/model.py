"""The date grammar's types: the fields that a phrase fills, and the mention that it resolves to."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

Grain = Literal["time", "part", "day", "week", "month", "year"]
Role = Literal["at", "by", "from"]

Slots = dict[str, Any]
"""Some of the fields of `TimeFields`, by name, while a phrase is still being put together."""


@dataclass(frozen=True, slots=True)
class TimeMention:
    """One expression of time, placed on the calendar of the space's zone."""

    text: str
    span: tuple[int, int]
    start: datetime
    end: datetime
    """Exclusive. It equals `start` for a single clock time."""
    grain: Grain
    dated: bool = True
    """False when only a clock time or a part of the day was said, so the day was assumed."""
    role: Role = "at"
    rule: str | None = None
    """The body of an RFC 5545 RRULE whose first occurrence is `start`."""
    zoned: bool = False
    """The words name a zone, as in "3pm EST"."""


class Duration(NamedTuple):
    """Months and days move the calendar date. Seconds are elapsed time, whatever the clocks do."""

    months: int = 0
    days: int = 0
    workdays: int = 0
    seconds: int = 0


class Reference(NamedTuple):
    """The moment and the direction from which a phrase is resolved."""

    now: datetime
    origin: date
    """Where the search for an undirected day begins: today, or the start of the range it ends."""
    direction: int
    """1 to search forwards, -1 backwards."""


@dataclass(slots=True)
class TimeFields:
    """All that one phrase says about a time."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    end_day: int | None = None
    quarter: int | None = None
    holiday: str | None = None
    weekday: int | None = None
    which: str | None = None
    """this, next, last, coming or past, said of a weekday, a date or a holiday."""
    days: int | None = None
    """Days from today: 1 is "tomorrow"."""
    unit: str | None = None
    shift: int = 0
    """Units from the present one: "next week" is the unit week, shifted by 1."""
    edge: str | None = None
    nth: int | None = None
    nth_of: str | None = None
    """What `nth` counts inside a month, when it is not `weekday`: day, workday, week or weekend."""
    enclosing: str | None = None
    """The "week" in "the week of the 5th"."""
    toward: int | None = None
    """The weekday in "the Friday before Christmas"."""
    length: Duration | None = None
    sign: int = 1
    relative: bool = False
    """The length counts from the time mentioned before it, as in "the day after"."""
    from_now: bool = False
    until_now: bool = False
    keeps_clock: bool = False
    hour: int | None = None
    minute: int = 0
    second: int = 0
    minutes_to: int = 0
    meridiem: str | None = None
    hint: str | None = None
    """The meridiem that words nearby suggest, such as "dinner"."""
    exact: bool = False
    """The hour is on the 24-hour clock."""
    end_hour: int | None = None
    end_minute: int = 0
    end_meridiem: str | None = None
    zone: str | None = None
    zone_sign: str = "+"
    zone_hours: int = 0
    zone_minutes: int = 0
    part: str | None = None
    every: str | None = None
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    role: Role | None = None

    @property
    def has_time_of_day(self) -> bool:
        return self.hour is not None or self.part is not None


def slot_set(names: str) -> frozenset[str]:
    return frozenset(names.split())

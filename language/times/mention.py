"""What the reader returns."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Grain = Literal["time", "part", "day", "week", "month", "year"]
Role = Literal["at", "by", "from"]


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

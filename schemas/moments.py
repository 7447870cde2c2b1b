"""Dates, times and zones as producers spell them."""

import re
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache
from importlib.resources import files
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

FIRST_YEAR, LAST_YEAR = 1000, 8999
"""Room is left on both sides so that no deadline or zone offset overflows a datetime."""

LONGEST_SPELLING = 64
MILLISECONDS_FROM = 1e11
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
UNLIKE_DEFAULTS = (datetime.fromisoformat("2000-01-01T00:00"), datetime.fromisoformat("2004-03-02T01:00"))
"""A text is parsed with each as the default. A field that differs in the results is not in the text."""

CLOCK = re.compile(r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))? ?([ap]m)?")
YEAR_FIRST = re.compile(r"\W*\d{4}")
NAMED_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)", re.IGNORECASE)


def read_moment(value: object) -> date | datetime:
    """Read a date, or a time with or without an offset. A spelling with two readings is refused."""
    if isinstance(value, str):
        moment = _from_text(value.strip())
    elif isinstance(value, date):
        moment = value
    elif isinstance(value, int | float) and not isinstance(value, bool) and 1e8 < value < 1e14:
        moment = EPOCH + timedelta(seconds=value / 1000 if value > MILLISECONDS_FROM else value)
    else:
        raise ValueError("expected a time such as 2025-06-09T20:30:00Z, or seconds since 1970")
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(f"the year must be between {FIRST_YEAR} and {LAST_YEAR}")
    return as_stored(moment) if isinstance(moment, datetime) else moment


def as_stored(moment: datetime) -> datetime:
    """Keep only what JSON keeps, a fixed offset in minutes, so that a replay sees the same value."""
    offset = moment.utcoffset()
    if offset is None:
        return moment
    if offset.total_seconds() % 60:
        return moment.astimezone(UTC)
    return moment if type(moment.tzinfo) is timezone else moment.replace(tzinfo=timezone(offset), fold=0)


def _from_text(text: str) -> date | datetime:
    try:
        return date.fromisoformat(text) if len(text) <= len("2025-06-09") else datetime.fromisoformat(text)
    except ValueError:
        return _from_other_spelling(text)


def _from_other_spelling(text: str) -> date | datetime:
    from dateutil import parser

    unreadable = ValueError(f"cannot read {text[:LONGEST_SPELLING]!r} as a time; write 2025-06-09T20:30:00Z")
    if len(text) > LONGEST_SPELLING or not re.search(r"\d{4}", text):
        raise unreadable
    # dateutil reads "GMT+2" the POSIX way, as two hours behind.
    spelled = NAMED_OFFSET.sub("", text)
    try:
        one, other = (
            parser.parse(spelled, default=default, dayfirst=day_first, tzinfos=_fixed_offset)
            for default, day_first in zip(UNLIKE_DEFAULTS, (False, not YEAR_FIRST.match(text)), strict=True)
        )
    except (ValueError, OverflowError):
        raise unreadable from None
    if (one.month, one.day) == (other.day, other.month) and one.day != one.month:
        raise ValueError(f"{text!r} could be day/month or month/day; write the year first, as in 2025-06-09")
    if one.date() != other.date():
        raise unreadable
    return one if one.hour == other.hour else one.date()


def _fixed_offset(name: str | None, seconds: int | None) -> timezone | None:
    """Stand in for dateutil's lookup, which resolves abbreviations through the host's own zone."""
    if seconds is None and name:
        raise ValueError(name)
    return None if seconds is None else timezone(timedelta(seconds=seconds))


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in files("tzdata").joinpath("zones").read_text("ascii").split()}


def read_zone(name: str) -> str:
    """Return the IANA spelling of a zone's name, given in any letter case."""
    if (known := _zones().get(name.strip().lower())) is None:
        raise ValueError(f"{name[:LONGEST_SPELLING]!r} is not an IANA time zone such as Europe/Lisbon")
    return known


def read_quiet_hours(text: str) -> str:
    """Spell a span of the day as 22:00-07:30, or as "off"."""
    if (spelled := text.strip().lower()) in ("off", "none", ""):
        return "off"
    ends = [CLOCK.fullmatch(end.strip()) for end in re.split(r"-|\u2013|to", spelled[:LONGEST_SPELLING])]
    times = [
        (int(end[1]) % 12 + 12 * (end[3] == "pm") if end[3] else int(end[1]) % 24, end[2] or "00")
        for end in ends
        if end
    ]
    if len(times) != 2 or len(ends) != 2 or times[0] == times[1]:
        raise ValueError(f"{text[:LONGEST_SPELLING]!r} is not a span such as 22:00-07:30, or 'off'")
    return "-".join(f"{hour:02}:{minute}" for hour, minute in times)


QuietHours = Annotated[str, AfterValidator(read_quiet_hours)]
Moment = Annotated[datetime | date, BeforeValidator(read_moment)]
Zone = Annotated[str, AfterValidator(read_zone)]

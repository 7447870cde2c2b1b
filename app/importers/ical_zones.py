"""From a TZID, however it is spelled or defined, to an IANA zone or at least an offset."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from icalendar import Timezone, TimezoneStandard
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from nucleate.importers.ical_components import Component
from nucleate.schemas import InvalidEventError
from nucleate.schemas.moments import read_zone

WINDOWS_ZONES = {name.lower(): zone for name, zone in WINDOWS_TO_OLSON.items()}
USUAL_ZONES = (
    *("Europe/Berlin", "Europe/London", "Europe/Helsinki", "Australia/Sydney", "Pacific/Auckland"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "Asia/Kolkata", "UTC"),
    *(f"Etc/GMT{hours:+}" for hours in range(-14, 13) if hours),
)
"""Among zones whose clocks agree, these are preferred."""

FIRST_YEAR = 1900
SETTLED_YEAR = 2037
"""A year in which every zone follows its latest rules."""

LONGEST_NAME = 256
OFFSET = re.compile(r"\(?(?:UTC|GMT)? ?([+-])([01]?\d):?([0-5]\d)?(?:\).*)?", re.IGNORECASE)
OFFSET_LABEL = re.compile(r"^\((?:UTC|GMT)[^)]*\) *", re.IGNORECASE)
OBSERVANCE = re.compile(r"^BEGIN:(STANDARD|DAYLIGHT)\s*$(?>(?:\n(?!BEGIN:|END:).*)*)\nEND:\1", re.MULTILINE)
COSTLY_RULE = re.compile(r"FREQ=(?!YEARLY)|BY(?:HOUR|MINUTE|SECOND)=\d+,|INTERVAL=(?!0*[1-9])")
"""Clocks change by yearly rules. The library would expand any other from 1601 on, without a limit."""


class CalendarZones:
    """The zones of one VCALENDAR. Nothing is shared between calendars, which reuse names freely."""

    def __init__(self, calendar: Component, definitions: list[Component], fallback: str | None) -> None:
        self._fallback = fallback
        self._components = {each.text("TZID").strip('"').lower(): each for each in definitions}
        self._definition = cache(self._read_definition)
        self._zone = cache(self._find_zone)
        self._offsets = cache(self._daily_offsets)
        self.own = _named(calendar.text("X-WR-TIMEZONE"))
        """The zone that the calendar says it is in."""

    def at(self, tzid: str, wall: datetime) -> tzinfo:
        """The zone in which to read the wall-clock time `wall`."""
        if name := self._zone(tzid, min(max(wall.year, FIRST_YEAR), SETTLED_YEAR)):
            return ZoneInfo(name)
        if definition := self._definition(tzid):
            return timezone(definition.utcoffset(wall) or timedelta())
        if offset := OFFSET.fullmatch(tzid):
            return timezone(
                int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            )
        if self._fallback:
            return ZoneInfo(self._fallback)
        reason = f"the zone {tzid[:60]!r} is unknown and the file does not define it; name it with --timezone"
        raise InvalidEventError("invalid", reason)

    def _read_definition(self, tzid: str) -> tzinfo | None:
        component = self._components.get(tzid.lower())
        if not component or COSTLY_RULE.search(text := component.record.decode(errors="replace").upper()):
            return None
        # dateutil raises IndexError for a weekday that no month has, such as 53SU.
        with suppress(ValueError, OverflowError, IndexError, TypeError):
            # The library would cache a VTIMEZONE that it parses whole, for the life of the process.
            zone = Timezone({"TZID": "defined"})
            for observance in OBSERVANCE.finditer(text):
                zone.add_component(TimezoneStandard.from_ical(observance[0]))
            definition: tzinfo = zone.to_tz(lookup_tzid=False)
            # The rules are expanded lazily, so a broken one raises only now.
            definition.utcoffset(datetime.combine(date(SETTLED_YEAR, 1, 1), time()))
            return definition
        return None

    def _find_zone(self, tzid: str, year: int) -> str | None:
        named = _named(tzid)
        # Files often define only a few years of a zone that they name in full, so such a name wins.
        # An abbreviation does not: "EST" is an IANA zone without summer time, but rarely meant so.
        if named and "/" in named:
            return named
        if not self._definition(tzid):
            return named or next(_cities_in(tzid), None)
        likely = [named, *_cities_in(tzid), self.own, *USUAL_ZONES]
        candidates = dict.fromkeys(filter(None, [*likely, *map(_iana, WINDOWS_ZONES.values())]))
        for years in ((year, year + 1, SETTLED_YEAR), (year, year + 1), (year,)):
            for name in candidates:
                zone = ZoneInfo(name)
                probes = (probe for each in years for probe in self._offsets(tzid, each))
                if all(zone.utcoffset(noon) == offset for noon, offset in probes):
                    return name
        return None

    def _daily_offsets(self, tzid: str, year: int) -> list[tuple[datetime, timedelta | None]]:
        """Zones are compared at noon, because programs often get the hour of a change wrong."""
        noons = (datetime.combine(date(year, 1, 1), time(12)) + timedelta(days) for days in range(365))
        return [(noon, noon.replace(tzinfo=self._definition(tzid)).utcoffset()) for noon in noons]


def _iana(name: str) -> str | None:
    with suppress(ValueError):
        return read_zone(name.replace(" ", "_"))
    return None


def _named(tzid: str) -> str | None:
    """Read an IANA or Windows name, also behind a prefix such as /mozilla.org/20050126_1/."""
    parts = tzid[:LONGEST_NAME].strip('" ').split("/")
    for start in range(len(parts)):
        name = "/".join(parts[start:])
        if zone := _iana(name) or _iana(WINDOWS_ZONES.get(name.lower(), "")):
            return zone
    return None


def _cities_in(tzid: str) -> Iterator[str]:
    """The zones that a display name such as "(UTC+01:00) Amsterdam, Berlin, Rome" mentions."""
    for place in OFFSET_LABEL.sub("", tzid[:LONGEST_NAME]).lower().split(","):
        as_windows = place.strip().removesuffix(" (us & canada)").removesuffix(" time") + " standard time"
        if zone := _by_city().get(place.strip()) or _named(as_windows):
            yield zone


@cache
def _by_city() -> dict[str, str]:
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8")
    names = (row.split("\t")[2] for row in table.splitlines() if not row.startswith("#"))
    return {name.rpartition("/")[2].replace("_", " ").lower(): name for name in names}

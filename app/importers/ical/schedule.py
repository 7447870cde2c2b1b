"""When an entry happens: its start, end and due time, and how it repeats."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from nucleate.importers.ical.components import Component
from nucleate.importers.ical.properties import Property
from nucleate.importers.ical.values import add_duration, as_datetime, read_rule, read_time, write_rule
from nucleate.importers.ical.zones import Zones
from nucleate.schemas import InvalidEventError

STAMPS = ("LAST-MODIFIED", "DTSTAMP", "CREATED")
EARLIEST_STAMP_YEAR = 1971
"""Earlier stamps are programs' ways to write "never"."""

DAY = timedelta(days=1)


class EntryTimes:
    """The times of one entry. `timezone` is the zone of times that name none."""

    def __init__(self, entry: Component, zones: Zones, timezone: str | None) -> None:
        self._entry = entry
        self._zones = zones
        self._timezone = timezone
        self._anchor = entry.first("DTSTART") or entry.first("DUE") or entry.first("RECURRENCE-ID")

    def fields(self) -> dict[str, object]:
        is_todo = self._entry.name == "VTODO"
        replaces = self._single("RECURRENCE-ID")
        start = self._single("DTSTART") or (None if is_todo else replaces)
        due = self._single("DUE") or (self._single("DTEND") or self._after(start) if is_todo else None)
        first = start or due
        return {
            "at": self._changed(),
            "recurrence_id": replaces,
            "start": start,
            "end": self._end(start) if start and not is_todo else None,
            "due": due,
            "zone": self._zone_name(first),
            "rrule": self._rule(),
            "rdates": self._several("RDATE", first),
            "exdates": self._several("EXDATE", first),
        }

    def _changed(self) -> datetime | None:
        for stamp in filter(None, map(self._entry.first, STAMPS)):
            try:
                moment = as_datetime(read_time(stamp.value))
                if moment.tzinfo is None:
                    tzid = stamp.parameter("TZID")
                    moment = moment.replace(tzinfo=self._zones.at(tzid, moment) if tzid else UTC)
                if moment.year >= EARLIEST_STAMP_YEAR:
                    return moment.astimezone(UTC)
            except (ValueError, OverflowError):
                continue
        return None

    def _single(self, name: str) -> date | datetime | None:
        return self._moment(found, found.value) if (found := self._entry.first(name)) else None

    def _several(self, name: str, first: date | datetime | None) -> list[date | datetime]:
        moments = (
            self._moment(found, text.partition("/")[0])
            for found in self._entry.every(name)
            for text in found.texts
        )
        in_order = sorted((self._like(first, moment) for moment in moments), key=lambda one: one.isoformat())
        return list(dict.fromkeys(in_order))

    def _like(self, first: date | datetime | None, moment: date | datetime) -> date | datetime:
        """Make `moment` a date in an all-day series, and a time in any other."""
        if isinstance(first, datetime):
            return (
                moment
                if isinstance(moment, datetime)
                else self._placed(datetime.combine(moment, first.time()), first)
            )
        return moment.date() if first and isinstance(moment, datetime) else moment

    def _placed(self, wall: datetime, first: datetime) -> datetime:
        tzid = self._anchor.parameter("TZID") if self._anchor else ""
        return wall.replace(tzinfo=self._zones.at(tzid, wall) if tzid else first.tzinfo)

    def _moment(self, found: Property, text: str) -> date | datetime:
        try:
            moment = read_time(text)
        except ValueError:
            raise found.error("is not a date or time such as 20250609 or 20250609T203000Z") from None
        if not isinstance(moment, datetime):
            return moment
        if found.parameter("VALUE").upper() == "DATE" and moment.hour == moment.minute == 0:
            return moment.date()
        if moment.tzinfo:
            # Google writes UTC times and means them to repeat on the calendar's own clock.
            return moment.astimezone(ZoneInfo(self._zones.own)) if self._zones.own else moment
        if tzid := found.parameter("TZID") or (self._anchor.parameter("TZID") if self._anchor else ""):
            return moment.replace(tzinfo=self._zones.at(tzid, moment))
        if self._anchor and self._anchor.value.upper().endswith("Z") and not self._zones.own:
            return moment.replace(tzinfo=UTC)
        return moment.replace(tzinfo=ZoneInfo(self._timezone)) if self._timezone else moment

    def _after(self, start: date | datetime | None) -> date | datetime | None:
        if not start or not (duration := self._entry.first("DURATION")):
            return None
        try:
            return add_duration(start, duration.value)
        except ValueError:
            raise duration.error("is not a duration such as PT1H30M") from None

    def _end(self, start: date | datetime) -> date | datetime | None:
        end = self._single("DTEND") or self._after(start)
        if not isinstance(start, datetime):
            if isinstance(end, datetime):
                end = end.date() + (DAY if end.hour or end.minute else timedelta())
            return end if end and end > start else start + DAY
        if end is None:
            return None
        end = as_datetime(end)
        if not (start.tzinfo and end.tzinfo):
            end = end if end.tzinfo else end.replace(tzinfo=start.tzinfo)
            return end if end.replace(tzinfo=start.tzinfo) >= start else None
        return end if end >= start else None

    def _zone_name(self, first: date | datetime | None) -> str | None:
        if not isinstance(first, datetime) or first.tzinfo is None:
            return self._timezone if first else None
        if isinstance(first.tzinfo, ZoneInfo):
            return first.tzinfo.key
        return None if first.utcoffset() else "UTC"

    def _rule(self) -> str | None:
        rules = list({found.value: found for found in self._entry.every("RRULE")}.values())
        if len(rules) > 1 or self._entry.first("EXRULE"):
            raise InvalidEventError("invalid", "an entry has one RRULE and no EXRULE; use RDATE and EXDATE")
        if not rules:
            return None
        try:
            return write_rule(read_rule(rules[0].value))
        except ValueError:
            raise rules[0].error("is not a Gregorian rule such as FREQ=WEEKLY;BYDAY=TU") from None

"""iCalendar (RFC 5545): one `calendar` event for each VEVENT and VTODO."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from hashlib import sha256
from itertools import chain
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from icalendar import vDuration, vRecur

from nucleate.graph.calendar.recurrence.rule import parts_of
from nucleate.importers.ical_components import ENTRIES, Component, Property, split_components
from nucleate.importers.ical_zones import CalendarZones
from nucleate.importers.source import DEFAULT_SPACE, ImportedRecord, Source, split_lines
from nucleate.importers.spool import Spool
from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.decoding import validate
from nucleate.schemas.moments import read_zone

STATUSES = {
    "CONFIRMED": "confirmed",
    "TENTATIVE": "tentative",
    "CANCELLED": "cancelled",
    "CANCELED": "cancelled",
    "NEEDS-ACTION": "needs_action",
    "IN-PROCESS": "in_process",
    "COMPLETED": "completed",
}
IDENTIFYING = ("SUMMARY", "DTSTART", "DTEND", "DURATION", "DUE", "RRULE", "LOCATION", "DESCRIPTION")
"""What tells entries apart when they have no UID."""

HASH_DIGITS = 32
HEADING_CHARACTERS = 4096
ATTENDEES = 1000
SPARE_BYTES = 1024
"""The room that is left beside a description that was cut, for the id and the space's name."""

STAMPS = ("LAST-MODIFIED", "DTSTAMP", "CREATED")
EARLIEST_STAMP_YEAR = 1971
"""Earlier stamps are programs' ways to write "never"."""

DAY = timedelta(days=1)
MAILTO = re.compile(r"^mailto:", re.IGNORECASE)
TIME = re.compile(r"\d{4}-?\d\d-?\d\d(?:[T ]\d\d:?\d\d(?::?\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?")
LEAP_SECOND = re.compile(r"(?<=T\d{4})60")

_parse_duration: Callable[[str], timedelta] = vDuration.from_ical


def read(source: Source) -> Iterator[ImportedRecord]:
    """Each VCALENDAR is read to its end first, because a zone may be defined after its entries."""
    default_zone = read_zone(source.job.timezone) if source.job.timezone else None
    components = split_components(split_lines(source.read_utf8()))
    for index, first in enumerate(components):
        with closing(Spool[Component]()) as entries:
            calendar, definitions = _collect_calendar(chain([first], components), entries)
            if index == 0 and calendar.problem and not any(entry.name in ENTRIES for entry in entries):
                raise source.error("the calendar is cut off before its first entry; copy or export it again")
            zones = CalendarZones(calendar, definitions, default_zone)
            shared = {"space": source.job.space or DEFAULT_SPACE, "timezone": zones.own or default_zone}
            cancels = calendar.text("METHOD").upper() == "CANCEL"
            for entry in entries:
                try:
                    yield source.accept(entry.line, entry.record, _event(entry, zones, shared, cancels))
                except InvalidEventError as error:
                    yield source.reject(entry.line, entry.record, error)


def _collect_calendar(
    components: Iterator[Component], entries: Spool[Component]
) -> tuple[Component, list[Component]]:
    """Return the next VCALENDAR and its zones. Its entries and its broken components go to `entries`."""
    definitions = []
    while (component := next(components)).name != "VCALENDAR":
        if component.name in ENTRIES or component.problem:
            entries.append(component)
        elif component.name == "VTIMEZONE":
            definitions.append(component)
    return component, definitions


def _event(entry: Component, zones: CalendarZones, shared: dict[str, str | None], cancels: bool) -> Event:
    if entry.problem:
        raise InvalidEventError("invalid", entry.problem, shared)
    try:
        times = EntryTimes(entry, zones, shared["timezone"]).fields()
    except OverflowError:
        raise InvalidEventError("invalid", "a time lies outside the years 1000 to 8999", shared) from None
    fields = {
        "type": "calendar",
        "uid": _uid(entry),
        "sequence": _sequence(entry),
        "kind": "todo" if entry.name == "VTODO" else "event",
        "title": entry.text("SUMMARY")[:HEADING_CHARACTERS],
        "status": "cancelled" if cancels else _status(entry),
        "location": entry.text("LOCATION")[:HEADING_CHARACTERS],
        "attendees": _labels(map(_attendee, entry.every("ATTENDEE")), ATTENDEES),
        "tags": _labels((text for found in entry.every("CATEGORIES") for text in found.texts), limits.TAGS),
    }
    event = validate(shared | times | fields)
    # The space is left out of the id and of the room, so that an entry reads alike in every space.
    content = event.model_copy(update={"space": ""}).canonical()
    description = _truncate(
        entry.text("DESCRIPTION"), limits.EVENT_BYTES - len(content.encode()) - SPARE_BYTES
    )
    # The range is left out of the id too, so that the ids of stored and of forgotten exceptions hold.
    replaces = entry.first("RECURRENCE-ID")
    ranged = bool(replaces and replaces.parameter("RANGE").upper() == "THISANDFUTURE")
    rest = {"id": f"ics-{_hash(content, description)}", "description": description, "this_and_future": ranged}
    return validate(dict(event) | rest)


def _hash(*texts: str) -> str:
    return sha256(json.dumps(texts).encode()).hexdigest()[:HASH_DIGITS]


def _uid(entry: Component) -> str:
    if not (uid := entry.text("UID")):
        return f"no-uid-{_hash(entry.name, *map(entry.text, IDENTIFYING))}"
    return uid if len(uid) <= limits.LABEL_CHARACTERS else f"long-uid-{_hash(uid)}"


def _sequence(entry: Component) -> int:
    if not (found := entry.first("SEQUENCE")):
        return 0
    try:
        return max(int(found.value), 0)
    except ValueError:
        raise found.error("is not a whole number") from None


def _status(entry: Component) -> str:
    stated = STATUSES.get(entry.text("STATUS").upper().replace(" ", "-"))
    if entry.name != "VTODO" or stated == "cancelled":
        return stated or "confirmed"
    if entry.first("COMPLETED") or entry.text("PERCENT-COMPLETE") == "100":
        return "completed"
    return stated or "needs_action"


def _attendee(attendee: Property) -> str:
    return attendee.parameter("CN") or MAILTO.sub("", attendee.text)


def _labels(texts: Iterable[str], most: int) -> list[str]:
    return list(dict.fromkeys(text[: limits.LABEL_CHARACTERS] for text in texts if text))[:most]


def _truncate(text: str, room: int) -> str:
    """Shorten `text` until it takes at most `room` bytes as JSON."""
    while text and (size := len(json.dumps(text, ensure_ascii=False).encode())) > room:
        text = text[: len(text) * max(room, 0) // size]
    return text


class EntryTimes:
    """The times of one entry. `timezone` is the zone of times that name none."""

    def __init__(self, entry: Component, zones: CalendarZones, timezone: str | None) -> None:
        self._entry = entry
        self._zones = zones
        self._timezone = timezone
        self._anchor = entry.first("DTSTART") or entry.first("DUE") or entry.first("RECURRENCE-ID")

    def fields(self) -> dict[str, object]:
        is_todo = self._entry.name == "VTODO"
        replaces = self._single("RECURRENCE-ID")
        start = self._single("DTSTART") or (None if is_todo else replaces)
        due = self._single("DUE") or (
            self._single("DTEND") or self._after_duration(start) if is_todo else None
        )
        first = start or due
        return {
            "at": self._modified_at(),
            "recurrence_id": replaces,
            "start": start,
            "end": self._end(start) if start and not is_todo else None,
            "due": due,
            "zone": self._zone_name(first),
            "rrule": self._rule(),
            "rdates": self._several("RDATE", first),
            "exdates": self._several("EXDATE", first),
        }

    def _modified_at(self) -> datetime | None:
        for stamp in filter(None, map(self._entry.first, STAMPS)):
            try:
                moment = _as_datetime(_parse_time(stamp.value))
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
        in_order = sorted(
            (self._same_kind(first, moment) for moment in moments), key=lambda one: one.isoformat()
        )
        return list(dict.fromkeys(in_order))

    def _same_kind(self, first: date | datetime | None, moment: date | datetime) -> date | datetime:
        """Make `moment` a date in an all-day series, and a time in any other."""
        if isinstance(first, datetime):
            return (
                moment
                if isinstance(moment, datetime)
                else self._localize(datetime.combine(moment, first.time()), first)
            )
        return moment.date() if first and isinstance(moment, datetime) else moment

    def _localize(self, wall: datetime, first: datetime) -> datetime:
        tzid = self._anchor.parameter("TZID") if self._anchor else ""
        return wall.replace(tzinfo=self._zones.at(tzid, wall) if tzid else first.tzinfo)

    def _moment(self, found: Property, text: str) -> date | datetime:
        try:
            moment = _parse_time(text)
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

    def _after_duration(self, start: date | datetime | None) -> date | datetime | None:
        if not start or not (duration := self._entry.first("DURATION")):
            return None
        try:
            return _add_duration(start, duration.value)
        except ValueError:
            raise duration.error("is not a duration such as PT1H30M") from None

    def _end(self, start: date | datetime) -> date | datetime | None:
        end = self._single("DTEND") or self._after_duration(start)
        if not isinstance(start, datetime):
            if isinstance(end, datetime):
                end = end.date() + (DAY if end.hour or end.minute else timedelta())
            return end if end and end > start else start + DAY
        if end is None:
            return None
        end = _as_datetime(end)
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
            return _normalize_rule(rules[0].value)
        except ValueError:
            raise rules[0].error("is not a Gregorian rule such as FREQ=WEEKLY;BYDAY=TU") from None


def _parse_time(text: str) -> date | datetime:
    """Unlike icalendar, this takes what people write by hand: dashes, an offset, or no seconds."""
    written = text.strip().upper()
    if written.endswith(("Z", "T")) and len(written) == len("20250609Z"):
        written = written[:-1]
    if not TIME.fullmatch(written):
        raise ValueError(text)
    if len(written) <= len("2025-06-09"):
        return date.fromisoformat(written)
    return datetime.fromisoformat(LEAP_SECOND.sub("59", written))


def _as_datetime(moment: date | datetime) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def _add_duration(start: date | datetime, text: str) -> date | datetime:
    """Days pass on the wall clock and hours in real time, which differ when the clocks change."""
    written = text.upper()
    whole = _parse_duration(written)
    if not isinstance(start, datetime):
        return start + timedelta(days=-(-whole // timedelta(days=1)))
    if start.tzinfo is None:
        return start + whole
    days = _parse_duration(written.partition("T")[0])
    return ((start + days).astimezone(UTC) + (whole - days)).astimezone(start.tzinfo)


def _normalize_rule(text: str) -> str:
    """Raises ValueError for an RRULE that cannot be followed."""
    rule = parts_of("".join(text.upper().replace("\\", "").split()))
    if "FREQ" not in rule or int(rule.get("INTERVAL", 1)) < 1:
        raise ValueError(text)
    endless = ";".join(f"{name}={value}" for name, value in rule.items() if name != "UNTIL")
    vRecur.from_ical(endless)
    rrulestr(endless, dtstart=_as_datetime(date(2000, 1, 1)))
    if "UNTIL" in rule:
        until = _parse_time(rule["UNTIL"])
        if isinstance(until, datetime) and until.tzinfo:
            until = until.astimezone(UTC).replace(microsecond=0)
        rule["UNTIL"] = until.isoformat().replace("+00:00", "Z").replace("-", "").replace(":", "")
    return ";".join(f"{name}={value}" for name, value in rule.items())

"""From a VEVENT or VTODO to a `calendar` event."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import sha256

from nucleate.importers.ical.components import ENTRIES, Component, WholeCalendar, read_calendars
from nucleate.importers.ical.properties import Property
from nucleate.importers.ical.schedule import EntryTimes
from nucleate.importers.ical.zones import Zones
from nucleate.importers.lines import split_lines
from nucleate.importers.source import DEFAULT_SPACE, ImportedRecord, Source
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
"""Left free beside a description that was cut, for the id and the space's name."""

MAILTO = re.compile(r"^mailto:", re.IGNORECASE)


def read_entries(source: Source) -> Iterator[ImportedRecord]:
    flagged = read_zone(source.timezone) if source.timezone else None
    for index, whole in enumerate(read_calendars(split_lines(source.chunks()))):
        calendar = whole.head
        zones = Zones(calendar, flagged)
        shared = {"space": source.space or DEFAULT_SPACE, "timezone": zones.own or flagged}
        cancels = calendar.text("METHOD").upper() == "CANCEL"
        if index == 0 and _is_cut_before_any_entry(whole):
            raise source.error("the calendar is cut off before its first entry; copy or export it again")
        for entry in whole.entries:
            yield source.found(entry.line, entry.record, partial(_event, entry, zones, shared, cancels))


def _is_cut_before_any_entry(calendar: WholeCalendar) -> bool:
    return calendar.head.problem is not None and not any(child.name in ENTRIES for child in calendar.entries)


def _event(entry: Component, zones: Zones, shared: dict[str, str | None], cancels: bool) -> Event:
    # An alarm without its end has swallowed the entry's later properties.
    if problem := next((part.problem for part in (entry, *entry.children) if part.problem), None):
        raise InvalidEventError("invalid", problem, shared)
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
    description = _cut(entry.text("DESCRIPTION"), limits.EVENT_BYTES - len(content.encode()) - SPARE_BYTES)
    return validate(dict(event) | {"id": f"ics-{_hash(content, description)}", "description": description})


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


def _cut(text: str, room: int) -> str:
    """Shorten `text` until it takes at most `room` bytes as JSON."""
    while text and (size := len(json.dumps(text, ensure_ascii=False).encode())) > room:
        text = text[: len(text) * max(room, 0) // size]
    return text

"""Split an iCalendar file into components, whose lines the icalendar library parses.

The library's parser for whole files is not used: it holds the file in memory, keeps no line numbers,
stops at one broken component, and remembers each VTIMEZONE for the life of the process.
"""

import quopri
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from icalendar.parser import Contentline, split_on_unescaped_comma, unescape_backslash

from nucleate.charsets import to_utf8
from nucleate.importers.source import LINE_BYTES, Line
from nucleate.schemas import InvalidEventError, limits

ENTRIES = ("VEVENT", "VTODO")
PROSE = ("SUMMARY", "DESCRIPTION", "LOCATION")
CUT_SHORT = "is missing, so the file is cut off or damaged here; copy or export it again"
SHOWN_CHARACTERS = 60
LONGEST_ZONED_LINE = 2048

BOUNDARY = re.compile(rb"\s*(BEGIN|END)\s*:\s*(V(?:CALENDAR|EVENT|TODO|TIMEZONE|JOURNAL|FREEBUSY))\s*")
ESSENTIAL = re.compile(r"DTSTART|DTEND|DUE|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID|UID|STATUS|SUMMARY")
UNREAD = re.compile(r"(ATTACH|X-ALT-DESC)[;:]", re.IGNORECASE)
"""These properties are often most of a file's size."""

NAME = re.compile(r"\s*+[\w-]++\s*+[;:]", re.ASCII)
UNQUOTED_ZONE = re.compile(r'(.*;TZID=)([^";]*:[^";]*):(\d{8}[\dTZ,/]*\s*)', re.IGNORECASE)
"""Outlook writes TZID=(UTC+01:00) Amsterdam without quotes, so the first colon is not the value's."""

PARAMETER = re.compile(r';\s*+([\w-]++)\s*+=\s*+"?([^";]*)')


@dataclass(slots=True)
class Property:
    name: str
    parameters: dict[str, str]
    value: str

    def parameter(self, name: str) -> str:
        return self.parameters.get(name, "").strip()

    @property
    def text(self) -> str:
        value = self.value
        if self.parameter("ENCODING").upper() == "QUOTED-PRINTABLE":
            value = to_utf8(quopri.decodestring(value.encode())).decode(errors="replace")
        return str(unescape_backslash(value)).strip()

    @property
    def texts(self) -> list[str]:
        return [text for item in split_on_unescaped_comma(self.value) if (text := item.strip())]

    def error(self, problem: str) -> InvalidEventError:
        return InvalidEventError("invalid", f"{self.name} {self.value[:SHOWN_CHARACTERS]!r} {problem}")


@dataclass(slots=True)
class Component:
    """A VCALENDAR, or a component directly inside one. Those nested deeper, like alarms, are skipped."""

    name: str
    line: int
    record: bytes = b""
    """Its first lines, or all the lines of a VTIMEZONE."""

    problem: str | None = None
    properties: list[Property] = field(default_factory=list)
    nested: list[str] = field(default_factory=list)
    """The names of the components inside it that have begun and not ended."""

    def every(self, name: str) -> list[Property]:
        return [found for found in self.properties if found.name == name and found.value]

    def first(self, name: str) -> Property | None:
        return next(iter(self.every(name)), None)

    def text(self, name: str) -> str:
        return found.text if (found := self.first(name)) else ""

    def add_line(self, line: Line) -> None:
        room = limits.EVENT_BYTES if self.name == "VTIMEZONE" else limits.REJECT_EXCERPT_BYTES
        if len(self.record) < room:
            self.record += line.text[:room] + b"\n"
        # An overlong line was cut, perhaps inside a character.
        text = line.text.decode(errors="ignore" if line.overlong else "replace")
        found = parse_property(text)
        if found and found.name == "BEGIN":
            self.nested.append(found.value.upper())
        elif found and found.name == "END":
            if self.nested[-1:] == [found.value.upper()]:
                self.nested.pop()
        elif len(self.nested) > 1:
            return
        elif found:
            self.properties.append(found)
        elif (essential := ESSENTIAL.match(text)) and self.name in ENTRIES:
            self.problem = f"line {line.number} cannot be read; write it as {essential[0]}:value"
        elif self.properties and (last := self.properties[-1]).name in PROSE:
            # This is prose whose line break was not escaped.
            last.value += f"\n{text}" if len(last.value) < limits.EVENT_BYTES else ""

    def finish(self) -> "Component":
        if self.nested:
            self.problem = f"END:{self.nested[-1][:40]} {CUT_SHORT}"
        return self


def split_components(lines: Iterable[Line]) -> Iterator[Component]:
    """Yield each component once it has ended, and so a VCALENDAR after those inside it.

    A broken one has a `problem`, and spoils no other. Components outside any VCALENDAR get an empty one.
    """
    calendar = component = None
    line = Line(0, b"")
    for line in unfold(lines):
        boundary = BOUNDARY.fullmatch(line.text.upper())
        keyword, name = map(bytes.decode, boundary.groups()) if boundary else ("", "")
        if name == "VCALENDAR" and keyword == "BEGIN":
            yield from _finish_calendar(calendar, component, line)
            calendar, component = Component(name, line.number), None
        elif name == "VCALENDAR" and calendar:
            calendar.nested.clear()
            yield from _finish_calendar(calendar, component, line)
            calendar = component = None
        elif keyword == "BEGIN":
            yield from [component.finish()] if component else ()
            calendar, component = (
                calendar or Component("VCALENDAR", line.number),
                Component(name, line.number),
            )
        elif name in ENTRIES and calendar and not component:
            yield Component("", line.number, line.text, f"BEGIN:{name} {CUT_SHORT}")
        if innermost := component or calendar:
            innermost.add_line(line)
        if keyword == "END" and component:
            yield component.finish()
            component = None
    yield from _finish_calendar(calendar, component, line)


def _finish_calendar(
    calendar: Component | None, unended: Component | None, last: Line
) -> Iterator[Component]:
    if unended:
        yield unended.finish()
    if calendar:
        if calendar.finish().problem and not unended:
            yield Component("", last.number, last.text, calendar.problem)
        yield calendar


def unfold(lines: Iterable[Line]) -> Iterator[Line]:
    """Join folded lines as bytes, because a fold may fall inside a character."""
    number, text = 0, bytearray()
    for line in lines:
        if not text or not line.text.startswith((b" ", b"\t")):
            if text:
                yield Line(number, bytes(text))
            number, text = line.number, bytearray(line.text)
        elif len(text) <= LINE_BYTES:
            text += line.text[1:]
    if text:
        yield Line(number, bytes(text))


def parse_property(text: str) -> Property | None:
    """Parse `NAME;PARAMETER=...:value`. None stands for a line of any other form."""
    if unread := UNREAD.match(text):
        return Property(unread[1].upper(), {}, "")
    if not NAME.match(text):
        return None
    if len(text) <= LONGEST_ZONED_LINE and (zoned := UNQUOTED_ZONE.fullmatch(text)):
        text = f'{zoned[1]}"{zoned[2]}":{zoned[3]}'
    line = Contentline(text)  # type: ignore[no-untyped-call]
    if (colon := line.value_separator_index()) < 0:
        return None
    try:
        name, given, _ = line.raw_parts()
        parameters = {key: each if isinstance(each, str) else ",".join(each) for key, each in given.items()}
    except ValueError:
        # The library refuses a whole line for one stray quote or semicolon in any parameter.
        name = text.partition(";")[0]
        parameters = {key.upper(): each for key, each in PARAMETER.findall(text[:colon])}
    # Some programs escape quotes, which the standard and the library do not.
    return Property(name.strip().upper(), parameters, text[colon + 1 :].strip().replace('\\"', '"'))

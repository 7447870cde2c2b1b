"""Split a file into calendars and their components, keeping a broken one from spoiling the next."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from nucleate.importers.ical.properties import Property, decoded, read_property, unfold
from nucleate.importers.lines import Line
from nucleate.importers.spool import Spool
from nucleate.schemas import limits

ENTRIES = ("VEVENT", "VTODO")
TOP_LEVEL = (*ENTRIES, "VTIMEZONE", "VJOURNAL", "VFREEBUSY")
PROSE = ("SUMMARY", "DESCRIPTION", "LOCATION")
UNREAD = ("ATTACH", "X-ALT-DESC")
"""Often most of a file's size."""

ESSENTIAL = re.compile(r"(DTSTART|DTEND|DUE|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID|UID|STATUS|SUMMARY)")
CUT_SHORT = "is missing, so the file is cut off or damaged here; copy or export it again"


@dataclass(slots=True)
class Component:
    name: str
    line: int
    record: bytes = b""
    properties: list[Property] = field(default_factory=list)
    children: list["Component"] = field(default_factory=list)
    problem: str | None = None

    def every(self, name: str) -> list[Property]:
        return [found for found in self.properties if found.name == name and found.value]

    def first(self, name: str) -> Property | None:
        return next((found for found in self.properties if found.name == name and found.value), None)

    def text(self, name: str) -> str:
        return found.text if (found := self.first(name)) else ""


@dataclass
class WholeCalendar:
    head: Component
    """Its properties and its zones."""

    entries: Spool[Component]
    """Its entries and whatever is broken, in the file's order."""


def read_calendars(lines: Iterable[Line]) -> Iterator[WholeCalendar]:
    """Yield each VCALENDAR whole, because a zone may be defined after the entries that use it."""
    nesting = _Nesting()
    last = Line(0, b"")
    for last in unfold(lines):
        nesting.add(last)
        if nesting.finished:
            yield from _handed_over(nesting.finished)
    nesting.break_off(last)
    yield from _handed_over(nesting.finished)


def _handed_over(finished: list[WholeCalendar]) -> Iterator[WholeCalendar]:
    while finished:
        with closing((calendar := finished.pop(0)).entries):
            yield calendar


class _Nesting:
    def __init__(self) -> None:
        self.finished: list[WholeCalendar] = []
        self._entries: Spool[Component] | None = None
        self._zones: list[Component] = []
        self._open: list[Component] = []
        self._wrapped = False

    def add(self, line: Line) -> None:
        text = decoded(line.text)
        found = read_property(text)
        if found and found.name == "BEGIN":
            self._begin(found.value.upper(), line)
        if len(self._open) > 1 and len(self._open[1].record) < limits.REJECT_EXCERPT_BYTES:
            self._open[1].record += line.text[: limits.REJECT_EXCERPT_BYTES] + b"\n"
        if not self._open:
            return
        if not found:
            _add_stray(self._open[-1], text, line.number)
        elif found.name == "END":
            self._end(found.value.upper(), line)
        elif found.name in UNREAD:
            self._open[-1].properties.append(Property(found.name, "", ""))
        elif found.name != "BEGIN":
            self._open[-1].properties.append(found)

    def break_off(self, line: Line) -> None:
        """End the calendar where its own end is missing."""
        if self._open and self._wrapped:
            self._open[0].problem = problem = f"END:VCALENDAR {CUT_SHORT}"
            if len(self._open) == 1:
                self._report(line, problem)
        self._close(0)

    def _begin(self, name: str, line: Line) -> None:
        if name == "VCALENDAR":
            self.break_off(line)
            self._open, self._wrapped = [Component(name, line.number)], True
            return
        if name in TOP_LEVEL:
            self._close(1)
            if not self._open:
                self._open, self._wrapped = [Component("VCALENDAR", line.number)], False
        if 0 < len(self._open) < limits.NESTING_LEVELS:
            self._open[-1].children.append(component := Component(name, line.number))
            self._open.append(component)

    def _end(self, name: str, line: Line) -> None:
        names = [component.name for component in self._open]
        if name in names:
            self._close(names.index(name), ended=True)
        elif name in ENTRIES and names[-1] in ENTRIES:
            self._close(len(names) - 1)
        elif name in ENTRIES:
            self._close(1)
            self._report(line, f"BEGIN:{name} {CUT_SHORT}")

    def _close(self, depth: int, ended: bool = False) -> None:
        """Close what is open from `depth` inwards. `ended` says that the outermost has its END line."""
        for component in self._open[max(depth + ended, 1) :]:
            component.problem = f"END:{component.name[:40]} {CUT_SHORT}"
        if depth <= 1 and self._open:
            entries = self._set_aside(calendar := self._open[0])
            if depth == 0:
                calendar.children, self._zones, self._entries = self._zones, [], None
                self.finished.append(WholeCalendar(calendar, entries))
        del self._open[depth:]

    def _set_aside(self, calendar: Component) -> Spool[Component]:
        """As objects, the entries would take many times the file's size."""
        if self._entries is None:
            self._entries = Spool()
        for child in calendar.children:
            if child.name in ENTRIES or child.problem:
                self._entries.append(child)
            elif child.name == "VTIMEZONE":
                self._zones.append(child)
        calendar.children.clear()
        return self._entries

    def _report(self, line: Line, problem: str) -> None:
        self._open[0].children.append(Component("", line.number, line.text, problem=problem))


def _add_stray(component: Component, text: str, number: int) -> None:
    """Deal with a line that is no property: usually prose whose line break was not escaped."""
    if (essential := ESSENTIAL.match(text)) and component.name in ENTRIES:
        component.problem = f"line {number} cannot be read; write it as {essential[1]}:value"
    elif component.properties and (last := component.properties[-1]).name in PROSE:
        last.value += f"\n{text}" if len(last.value) < limits.EVENT_BYTES else ""

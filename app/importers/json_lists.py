"""Split a JSON list into its records without parsing them, so that a syntax error spoils only one.

A streaming parser would stop at the first error. The price is that the file is read into memory.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from pydantic_core import from_json

from nucleate.importers.source import ImportedRecord, Source
from nucleate.schemas import Event, InvalidEventError, limits

JsonBytes = bytes | bytearray

# A string that is never closed ends with its line.
STRING = rb'"(?>(?:[^"\\\n]++|\\.)*)"?'
UNTIL_BRACKET = re.compile(rb'(?>(?:[^"\[\]{}]++|' + STRING + rb")*)")
SCALAR = re.compile(rb"(?:" + STRING + rb'|.)[^,"\[\]{}\n]*+')
GAP = re.compile(rb"(?>(?:[\s,]++|\xef\xbb\xbf|(?://|#|```)[^{}\n]*+(?![{}])|/\*[^{}]{0,1000}?\*/)*)")
NAME = re.compile(rb'"((?>(?:[^"\\\n]++|\\.)*))"\s*+:\s*+')
OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT = b"[]{}"
SAMPLED_RECORDS = 100
ERROR_LINE = re.compile(r"(?<=at line )\d+(?= column)")


class Span(NamedTuple):
    start: int
    end: int
    closed: bool = True


class DocumentFile:
    """A whole file of JSON in memory, whose records are asked for in order."""

    def __init__(self, source: Source, text: JsonBytes) -> None:
        self.source = source
        self.text = text
        self._position, self._line = 0, 1

    def excerpt(self, span: Span) -> bytes:
        """The span's bytes, up to one more than an event may have."""
        return bytes(self.text[span.start : min(span.end, span.start + limits.EVENT_BYTES + 1)])

    def parsed(self, span: Span) -> object:
        """The span's value, or None if it is broken or large."""
        try:
            return from_json(self.excerpt(span))
        except ValueError:
            return None

    def parse_record(self, span: Span, parse: Callable[[bytes], Event]) -> ImportedRecord:
        line, record = self._line_at(span.start), self.excerpt(span)
        return self.source.parse_record(line, record, partial(_parse_with_file_lines, parse, record, line))

    def reject(self, span: Span, reason: str) -> ImportedRecord:
        error = InvalidEventError("not_json", reason)
        return self.source.reject(self._line_at(span.start), self.excerpt(span), error)

    def _line_at(self, position: int) -> int:
        self._line += self.text.count(b"\n", self._position, position)
        self._position = max(position, self._position)
        return self._line


def _parse_with_file_lines(parse: Callable[[bytes], Event], record: bytes, line: int) -> Event:
    """Make the parser's line numbers, which count from the record, count from the top of the file."""
    try:
        return parse(record)
    except InvalidEventError as error:
        if error.code != "invalid":
            error.args = (ERROR_LINE.sub(lambda number: str(int(number[0]) + line - 1), str(error)),)
        raise


@dataclass(frozen=True)
class JsonDocument:
    """A list of records, and the members of the object around it, if there is one."""

    file: DocumentFile
    records: Span
    members: Mapping[str, Span]

    def label(self, name: str) -> str | None:
        """The member `name`, if it is a string or a whole number."""
        value = self.file.parsed(self.members[name]) if name in self.members else None
        return str(value) if isinstance(value, str | int) and value != "" else None

    @property
    def defaults(self) -> dict[str, str]:
        """The fields for records that lack them: the document's own, and then the caller's."""
        own = {name: value for name in ("space", "timezone") if (value := self.label(name))}
        return self.file.source.defaults | own

    def field_names(self) -> set[str]:
        """The lower-case names that the first records use."""
        sample = map(self.file.parsed, islice(self._spans(), SAMPLED_RECORDS))
        return {name.strip().lower() for record in sample if isinstance(record, dict) for name in record}

    def parse_records(self, parse: Callable[[bytes], Event]) -> Iterator[ImportedRecord]:
        return (self.file.parse_record(span, parse) for span in self._spans())

    def _spans(self) -> Iterator[Span]:
        return elements(self.file.text, self.records.start)


def skip(pattern: re.Pattern[bytes], text: JsonBytes, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def value_at(text: JsonBytes, start: int) -> Span:
    """The value that begins at `start`. A broken object ends where the next one visibly begins."""
    if not text.startswith((b"{", b"["), start):
        return Span(start, skip(SCALAR, text, start))
    opened = bytearray(text[start : start + 1])
    position = start + 1
    while opened:
        previous, position = position, skip(UNTIL_BRACKET, text, position)
        if position == len(text):
            return Span(start, position, closed=False)
        if text[position] == OPEN_OBJECT == opened[-1] and _begins_a_record(text[previous:position]):
            return Span(start, position, closed=False)
        _track(opened, text[position])
        position += 1
    return Span(start, position)


def _begins_a_record(before: JsonBytes) -> bool:
    """Inside an object, a brace can only follow a colon; at the start of a line it is a new record."""
    content = before.rstrip()
    return b"\n" in before[len(content) :] and not content.endswith(b":")


def _track(opened: bytearray, bracket: int) -> None:
    if bracket == CLOSE_OBJECT:
        del opened[max(opened.rfind(OPEN_OBJECT), 0) :]
    elif bracket != CLOSE_LIST:
        opened.append(bracket)
    elif opened[-1] == OPEN_LIST:
        opened.pop()


def elements(text: JsonBytes, start: int) -> Iterator[Span]:
    """The elements of the list that begins at `start`."""
    position = start + 1
    while (position := skip(GAP, text, position)) < len(text) and text[position] != CLOSE_LIST:
        yield (element := value_at(text, position))
        position = element.end


def list_at(text: JsonBytes, start: int) -> Span:
    end = max((element.end for element in elements(text, start)), default=start + 1)
    end = skip(GAP, text, end)
    return Span(start, end + 1) if end < len(text) else Span(start, end, closed=False)


def object_at(text: JsonBytes, start: int) -> tuple[Span, dict[str, Span]]:
    """The object that begins at `start`, and its members by lower-case name, as far as it is whole."""
    members: dict[str, Span] = {}
    position = skip(GAP, text, start + 1)
    while name := NAME.match(text, position):
        value = (list_at if text.startswith(b"[", name.end()) else value_at)(text, name.end())
        if (key := name[1].decode(errors="replace").strip().lower()) in members:
            break
        members[key] = value
        position = skip(GAP, text, value.end)
    closed = text.startswith(b"}", position)
    return Span(start, position + closed, closed), members

"""Split a JSON list into its records without parsing them, so that a syntax error spoils only one.

A streaming parser would stop at the first error. The price is that the file is read into memory.
"""

import re
from collections.abc import Callable, Iterator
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
        try:
            return self.source.accept(line, record, parse(record))
        except InvalidEventError as error:
            if error.code != "invalid":
                # The parser counts lines from the top of the record, and not of the file.
                error.args = (ERROR_LINE.sub(lambda number: str(int(number[0]) + line - 1), str(error)),)
            return self.source.reject(line, record, error)

    def reject(self, span: Span, reason: str) -> ImportedRecord:
        error = InvalidEventError("not_json", reason)
        return self.source.reject(self._line_at(span.start), self.excerpt(span), error)

    def _line_at(self, position: int) -> int:
        self._line += self.text.count(b"\n", self._position, position)
        self._position = max(position, self._position)
        return self._line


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

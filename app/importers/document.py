"""A JSON document that holds a list of records."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

from pydantic_core import from_json

from nucleate.importers.json_spans import Span, Text, elements
from nucleate.importers.source import ImportedRecord, Source
from nucleate.schemas import Event, InvalidEventError, limits

SAMPLED_RECORDS = 100
PLACE = re.compile(r"(?<=at line )\d+(?= column)")


class DocumentFile:
    """A whole file of JSON in memory, whose records are asked for in order."""

    def __init__(self, source: Source, text: Text) -> None:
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

    def found(self, span: Span, read: Callable[[bytes], Event]) -> ImportedRecord:
        line, record = self._line_at(span.start), self.excerpt(span)
        return self.source.found(line, record, partial(_read_in_place, read, record, line))

    def refused(self, span: Span, reason: str) -> ImportedRecord:
        error = InvalidEventError("not_json", reason)
        return self.source.refused(self._line_at(span.start), self.excerpt(span), error)

    def _line_at(self, position: int) -> int:
        self._line += self.text.count(b"\n", self._position, position)
        self._position = max(position, self._position)
        return self._line


def _read_in_place(read: Callable[[bytes], Event], record: bytes, line: int) -> Event:
    """Make the parser's line numbers, which count from the record, count from the top of the file."""
    try:
        return read(record)
    except InvalidEventError as error:
        if error.code != "invalid":
            error.args = (PLACE.sub(lambda number: str(int(number[0]) + line - 1), str(error)),)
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

    def field_names(self) -> set[str]:
        """The lower-case names that the first records use."""
        sample = map(self.file.parsed, islice(self._spans(), SAMPLED_RECORDS))
        return {name.strip().lower() for record in sample if isinstance(record, dict) for name in record}

    def each(self, read: Callable[[bytes], Event]) -> Iterator[ImportedRecord]:
        return (self.file.found(span, read) for span in self._spans())

    def _spans(self) -> Iterator[Span]:
        return elements(self.file.text, self.records.start)

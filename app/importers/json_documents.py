"""JSON that is not one event a line: lists, objects that hold a list, and pretty-printed events."""

import re
from collections.abc import Generator, Iterator
from functools import partial
from itertools import islice
from typing import Protocol

from nucleate.importers import event_list, timeline
from nucleate.importers.document import DocumentFile, JsonDocument
from nucleate.importers.json_lines import is_comment
from nucleate.importers.json_spans import GAP, NAME, Span, Text, elements, list_at, object_at, past, value_at
from nucleate.importers.lines import Line, plain_text
from nucleate.importers.source import HELD_BYTES, ImportedRecord, Source
from nucleate.schemas.decoding import decode

LIST_NAMES = ("events",)
"""The members under which an object may hold its records."""

LIST = re.compile(rb'\[\s*+(?>(?:(?:"[^"]*+"|[\w.+-]++)\s*+,\s*+)*)(?:\{|\Z)|\[\s*+\]')
REST_OF_LINE = re.compile(rb".*")
CUT_SHORT = "the JSON breaks off here, so records may be missing; copy or export the file again"
UNKNOWN = 'unknown format; this JSON holds no events, such as {"type": "chat", "text": "..."}'


class DocumentFormat(Protocol):
    """A module that reads one kind of document."""

    def recognizes(self, document: JsonDocument) -> bool: ...

    def read(self, document: JsonDocument) -> Iterator[ImportedRecord]: ...


SHAPES: tuple[DocumentFormat, ...] = (timeline, event_list)


def starts_at(line: Line, source: Source) -> bool:
    text = line.text.strip()
    following = (later.text.strip() for later in source.opening(after=line) if not is_comment(later.text))
    if LIST.match(text):
        return not _one_event_a_line(following)
    if not text.startswith(b"{"):
        return False
    if _records(text, object_at(text, 0)[1]):
        return True
    return not line.overlong and not value_at(text, 0).closed and bool(NAME.match(next(following, b"")))


def _one_event_a_line(lines: Iterator[bytes]) -> bool:
    """Whether objects follow without commas, so that the bracket above them was a malformed line."""
    first = next(lines, b"")
    if not first.startswith(b"{") or value_at(first, 0) != Span(0, len(first)):
        return False
    return not any(second.startswith((b"]", b",")) for second in islice(lines, 1))


def _records(text: Text, members: dict[str, Span]) -> Span | None:
    if {"type", "text"} <= members.keys():
        return None
    lists = (members[name] for name in LIST_NAMES if name in members)
    return next((span for span in lists if text.startswith(b"[", span.start)), None)


def read(source: Source) -> Iterator[ImportedRecord]:
    text = bytearray()
    for chunk in plain_text(source.chunks(HELD_BYTES)):
        text += chunk
    file = DocumentFile(source, text)
    position = 0
    while (position := past(GAP, text, position)) < len(text):
        position = yield from _read_value(file, position)


def _read_value(file: DocumentFile, start: int) -> Generator[ImportedRecord, None, int]:
    """Read one value at the top level, and return where it ends."""
    text = file.text
    line = Span(start, past(REST_OF_LINE, text, start))
    if text.startswith(b"{", start):
        whole, members = object_at(text, start)
        if not (records := _records(text, members)):
            yield _read_event(file, event := value_at(text, start), members)
            return event.end
    elif LIST.match(text, start, line.end):
        whole = records = list_at(text, start)
        members = {}
    else:
        yield file.refused(line, "not JSON: this text stands outside the document")
        return line.end
    yield from _read_document(JsonDocument(file, records, members))
    if whole.closed:
        return whole.end
    # A record that the cut runs through has been reported already.
    if all(span.closed or span.end < len(text) for span in elements(text, records.start)):
        yield file.refused(Span(min(whole.end, len(text) - 1), len(text)), CUT_SHORT)
    return len(text)


def _read_event(file: DocumentFile, span: Span, members: dict[str, Span]) -> ImportedRecord:
    if past(GAP, file.text, 0) == span.start and past(GAP, file.text, span.end) == len(file.text):
        if not span.closed:
            raise file.source.error("the JSON is cut off before any event ends; copy or export it again")
        if members and members.keys().isdisjoint(event_list.TELLING_FIELDS):
            raise file.source.unknown(UNKNOWN)
    return file.found(span, partial(decode, defaults=file.source.defaults))


def _read_document(document: JsonDocument) -> Iterator[ImportedRecord]:
    for shape in SHAPES:
        if shape.recognizes(document):
            return shape.read(document)
    raise document.file.source.unknown(UNKNOWN)

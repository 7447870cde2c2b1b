"""Nucleate's own events as JSON: one a line, in a list, in an object that holds a list, or pretty-printed."""

import re
from collections.abc import Generator, Iterator
from functools import partial
from itertools import islice

from nucleate.importers import timeline
from nucleate.importers.json_lists import (
    GAP,
    NAME,
    DocumentFile,
    JsonBytes,
    Span,
    elements,
    list_at,
    object_at,
    skip,
    value_at,
)
from nucleate.importers.source import ImportedRecord, Line, Source, is_comment, split_lines
from nucleate.schemas import InvalidEventError
from nucleate.schemas.decoding import decode

DOCUMENT_BYTES = 256 * 1024 * 1024
"""The largest file that is not one event a line, since it is read into memory."""

EVENT_FIELDS = frozenset({"type", "space", "text", "uid"})
"""JSON without any of these is some other program's, not events with a mistake in them."""

SAMPLED_RECORDS = 100

OBJECT = re.compile(rb"""\s*\{\s*["'}]""")
LIST = re.compile(rb'\[\s*+(?>(?:(?:"[^"]*+"|[\w.+-]++)\s*+,\s*+)*)(?:\{|\Z)|\[\s*+\]')
REST_OF_LINE = re.compile(rb".*")
CUT_SHORT = "the JSON breaks off here, so records may be missing; copy or export the file again"
PROSE = InvalidEventError("not_json", "not JSON: each line must hold one event, {...}")
UNKNOWN = 'unknown format; this JSON holds no events, such as {"type": "chat", "text": "..."}'


def starts_lines(line: Line, source: Source) -> bool:
    # What follows an overlong line may lie beyond the opening, and this format recovers best.
    return OBJECT.match(line.text) is not None or (line.overlong and b"\0" not in line.text)


def read_lines(source: Source) -> Iterator[ImportedRecord]:
    """Yield each line's event as soon as the line has arrived."""
    defaults = source.defaults
    for line in split_lines(source.read_utf8(unicode_only=True)):
        if line.overlong or (line.text.strip() and not is_comment(line.text)):
            try:
                yield source.accept(line.number, line.text, decode(line.text, defaults))
            except InvalidEventError as error:
                is_prose = error.code == "not_json" and b"{" not in line.text
                yield source.reject(line.number, line.text, PROSE if is_prose else error)


def starts_document(line: Line, source: Source) -> bool:
    text = line.text.strip()
    following = (
        later.text.strip() for later in source.opening_lines(after=line.number) if not is_comment(later.text)
    )
    if LIST.match(text):
        return not _one_event_a_line(following)
    if not text.startswith(b"{"):
        return False
    if _event_list(text, object_at(text, 0)[1]):
        return True
    return not line.overlong and not value_at(text, 0).closed and bool(NAME.match(next(following, b"")))


def _one_event_a_line(lines: Iterator[bytes]) -> bool:
    """Whether objects follow without commas, so that the bracket above them was a malformed line."""
    first = next(lines, b"")
    if not first.startswith(b"{") or value_at(first, 0) != Span(0, len(first)):
        return False
    return not any(second.startswith((b"]", b",")) for second in islice(lines, 1))


def _event_list(text: JsonBytes, members: dict[str, Span]) -> Span | None:
    """The list under "events", unless the object is itself an event."""
    span = None if {"type", "text"} <= members.keys() else members.get("events")
    return span if span and text.startswith(b"[", span.start) else None


def read_documents(source: Source) -> Iterator[ImportedRecord]:
    text = bytearray()
    for chunk in source.read_utf8(unicode_only=True):
        text += chunk
        if len(text) > DOCUMENT_BYTES:
            raise source.error(
                f"a file in this format is at most {DOCUMENT_BYTES // 2**20} MiB; "
                "split it, or convert it to JSON Lines, which has no limit"
            )
    file = DocumentFile(source, text)
    position = 0
    while (position := skip(GAP, text, position)) < len(text):
        position = yield from _read_value(file, position)


def _read_value(file: DocumentFile, start: int) -> Generator[ImportedRecord, None, int]:
    """Read one value at the top level, and return where it ends."""
    text = file.text
    line = Span(start, skip(REST_OF_LINE, text, start))
    if text.startswith(b"{", start):
        whole, members = object_at(text, start)
        if not (records := _event_list(text, members)):
            yield _read_event(file, event := value_at(text, start), members)
            return event.end
    elif LIST.match(text, start, line.end):
        whole = records = list_at(text, start)
        members = {}
    else:
        yield file.reject(line, "not JSON: this text stands outside the document")
        return line.end
    yield from _read_list(file, records, members)
    if whole.closed:
        return whole.end
    # A record that the cut runs through has been reported already.
    if all(span.closed or span.end < len(text) for span in elements(text, records.start)):
        yield file.reject(Span(min(whole.end, len(text) - 1), len(text)), CUT_SHORT)
    return len(text)


def _read_event(file: DocumentFile, span: Span, members: dict[str, Span]) -> ImportedRecord:
    if skip(GAP, file.text, 0) == span.start and skip(GAP, file.text, span.end) == len(file.text):
        if not span.closed:
            raise file.source.error("the JSON is cut off before any event ends; copy or export it again")
        if members and members.keys().isdisjoint(EVENT_FIELDS):
            raise file.source.unknown_format(UNKNOWN)
    return file.parse_record(span, partial(decode, defaults=file.source.defaults))


def _read_list(file: DocumentFile, records: Span, members: dict[str, Span]) -> Iterator[ImportedRecord]:
    """`members` are those of the object around the list. Its space and zone win over the caller's."""
    sample = map(file.parsed, islice(elements(file.text, records.start), SAMPLED_RECORDS))
    names = {name.strip().lower() for record in sample if isinstance(record, dict) for name in record}
    defaults = file.source.defaults | _labels(file, members, "space", "timezone")
    if timeline.is_timeline(members, names):
        parse = partial(timeline.parse_entry, _labels(file, members, "timeline_id", "source"), defaults)
    elif names and names.isdisjoint(EVENT_FIELDS):
        raise file.source.unknown_format(UNKNOWN)
    else:
        parse = partial(decode, defaults=defaults)
    return (file.parse_record(span, parse) for span in elements(file.text, records.start))


def _labels(file: DocumentFile, members: dict[str, Span], *names: str) -> dict[str, str]:
    """Those of the named members that are strings or whole numbers."""
    values = {name: file.parsed(members[name]) for name in names if name in members}
    return {name: str(each) for name, each in values.items() if isinstance(each, str | int) and each != ""}

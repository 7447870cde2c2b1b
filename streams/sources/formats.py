"""Recognize a file by its content, and hand it to its format."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, Protocol

from nucleate.schemas import InvalidEventError
from nucleate.schemas.decoding import validate
from nucleate.streams.sources import ical, json_documents, json_lines
from nucleate.streams.sources.lines import Line
from nucleate.streams.sources.source import Found, Source

OPENING_LINES = 100
"""How many lines of other text may stand above a format's first line."""

KNOWN = "the formats are JSON Lines, a JSON list of events, a JSON timeline and iCalendar"
PACKED = {b"PK\x03\x04": "zip", b"\x1f\x8b": "gzip", b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd"}


class Format(Protocol):
    """A module that reads one kind of file."""

    def starts_at(self, line: Line, source: Source) -> bool:
        """Whether this line of the opening shows the format."""

    def read(self, source: Source) -> Iterator[Found]: ...


FORMATS: tuple[Format, ...] = (ical, json_documents, json_lines)


def read_events(
    stream: BinaryIO, name: str, *, space: str | None = None, timezone: str | None = None
) -> Iterator[Found]:
    """Yield each record of a file or pipe as an event, or as the reason why it is none.

    `space` and `timezone` are for records that name none. Iterating raises `SourceError` when the
    file cannot be read at all.
    """
    source = Source(stream, name, space, timezone)
    _check_options(source)
    yield from _recognize(source).read(source)


def _check_options(source: Source) -> None:
    for option, value in source.defaults.items():
        try:
            validate({"type": "tick", "space": "any", option: value})
        except InvalidEventError as error:
            raise source.error(f"--{option} cannot be used: {error}") from None


def _recognize(source: Source) -> Format:
    """Ask every format about one line before reading the next, so that none keeps a pipe waiting."""
    binary = has_content = False
    for line in islice(source.opening(), OPENING_LINES):
        for candidate in FORMATS:
            if candidate.starts_at(line, source):
                return candidate
        for magic, packing in PACKED.items():
            if line.number == 1 and line.text.startswith(magic):
                raise source.error(f"this is a {packing} file; unpack it and ingest what it holds")
        binary |= b"\0" in line.text
        has_content |= not json_lines.is_comment(line.text)
    if binary:
        raise source.error(f"this is a binary file, not text; {KNOWN}")
    if has_content:
        raise source.error(f"unknown format; {KNOWN}")
    # Nothing but blank lines and comments so far, which is an empty file unless more follows.
    return json_lines

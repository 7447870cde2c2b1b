"""What every format is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.errors import NucleateError
from nucleate.streams.sources.lines import Line, split_lines

DEFAULT_SPACE = "default"
CHUNK_BYTES = 64 * 1024
OPENING_BYTES = 2 * 1024 * 1024
"""How much may be read to recognize a format."""

HELD_BYTES = 256 * 1024 * 1024
"""The largest file in a format that cannot be read in one pass."""

HINTS = {"'space' is missing": "name one with --space", "has no offset": "--timezone gives one to all"}


class SourceError(NucleateError, ValueError):
    """A file that cannot be read at all."""


@dataclass(frozen=True)
class Found:
    """One record of a file: its event, or why it is none."""

    origin: str
    record: bytes
    event: Event | InvalidEventError


class Source:
    """A stream whose opening can be looked at many times before it is read once."""

    def __init__(self, stream: BinaryIO, name: str, space: str | None, timezone: str | None) -> None:
        self.name = name
        self.space = space
        self.timezone = timezone
        # A buffered `read` waits until it is full; `read1` returns what a pipe has now.
        self._unread = iter(partial(getattr(stream, "read1", stream.read), CHUNK_BYTES), b"")
        self._opening = bytearray()

    @property
    def defaults(self) -> dict[str, str]:
        """The fields for records that lack them."""
        given = {"space": self.space, "timezone": self.timezone}
        return {name: value for name, value in given.items() if value is not None}

    def opening(self, after: Line | None = None) -> Iterator[Line]:
        """Look at the first lines that are not blank, waiting for no more than the caller takes."""
        first = after.number + 1 if after else 1
        return (line for line in split_lines(self._peek()) if line.number >= first and line.text.strip())

    def chunks(self, most_bytes: int | None = None) -> Iterator[bytes]:
        """Read the stream from its first byte. This can be done once."""
        size = len(self._opening)
        yield bytes(self._opening)
        for chunk in self._unread:
            size += len(chunk)
            if most_bytes is not None and size > most_bytes:
                raise self.error(
                    f"a file in this format is at most {most_bytes // 2**20} MiB; "
                    "split it, or convert it to JSON Lines, which has no limit"
                )
            yield chunk

    def found(self, line: int, record: bytes, read: Callable[[], Event]) -> Found:
        """The outcome of `read` for the record that starts on `line`."""
        try:
            return self._found(line, record, read())
        except InvalidEventError as error:
            return self.refused(line, record, error)

    def refused(self, line: int, record: bytes, error: InvalidEventError) -> Found:
        reason = "; ".join([str(error), *(hint for cause, hint in HINTS.items() if cause in str(error))])
        known = {"space": error.space, "id": error.event_id}
        return self._found(line, record, InvalidEventError(error.code, reason, known))

    def error(self, problem: str) -> SourceError:
        return SourceError(f"{self.name}: {problem}")

    def _found(self, line: int, record: bytes, event: Event | InvalidEventError) -> Found:
        return Found(f"{self.name}:{line}", record[: limits.REJECT_EXCERPT_BYTES], event)

    def _peek(self) -> Iterator[bytes]:
        position = 0
        while position < OPENING_BYTES:
            if position == len(self._opening):
                self._opening += next(self._unread, b"")
            if not (chunk := bytes(self._opening[position : position + CHUNK_BYTES])):
                return
            position += len(chunk)
            yield chunk

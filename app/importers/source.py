"""What every format is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cached_property, partial
from pathlib import PurePath
from typing import BinaryIO
from zoneinfo import ZoneInfo

from nucleate.importers.hints import Hints, Home
from nucleate.importers.lines import Line, split_lines
from nucleate.importers.places import Place
from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.moments import read_zone

DEFAULT_SPACE = "default"
CHUNK_BYTES = 64 * 1024
OPENING_BYTES = 2 * 1024 * 1024
"""How much may be read to recognize a format."""

HELD_BYTES = 256 * 1024 * 1024
"""The largest file in a format that cannot be read in one pass."""

RECORD_CHARACTERS = 32 * 1024 * 1024
"""The largest single message of an export, with all that is attached to it."""

WAYS_OUT = {"'space' is missing": "name one with --space", "has no offset": "--timezone gives one to all"}


class SourceError(NucleateError, ValueError):
    """A file that cannot be read at all."""


class UnknownFormatError(SourceError):
    """A file that is no source. In a folder or a zip, such files are expected."""


@dataclass(frozen=True)
class ImportedRecord:
    """One record of a file: its event, or why it is none."""

    origin: str
    record: bytes
    event: Event | InvalidEventError
    exported: bool = False
    """Whether it is another app's message, which a later export may show differently."""


@dataclass
class Import:
    """What all the files of one folder or zip share."""

    name: str
    space: str | None
    timezone: str | None
    hints: Hints
    directories: dict[PurePath, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    """The lists of people and channels that have been read, by their file."""

    @cached_property
    def home(self) -> Home:
        return self.hints.home()

    @cached_property
    def zone(self) -> tzinfo:
        name = self.timezone or self.home.timezone
        if not self.timezone and (not name or self.home.timezone_guessed):
            remark = f"local times are read as {name or 'UTC'}; --timezone names their zone"
            self.hints.on_note(f"{self.name}: {remark}")
        return ZoneInfo(read_zone(name)) if name else UTC


class Source:
    """A stream whose opening can be looked at many times before it is read once."""

    def __init__(self, stream: BinaryIO, name: str, job: Import, place: Place | None = None) -> None:
        self.stream, self.name, self.job, self.place = stream, name, job, place
        self.space, self.timezone, self.hints = job.space, job.timezone, job.hints
        self.path = place.path if place else PurePath(name)
        # A buffered `read` waits until it is full; `read1` returns what a pipe has now.
        self._unread = iter(partial(getattr(stream, "read1", stream.read), CHUNK_BYTES), b"")
        self._opening = bytearray()

    @property
    def home(self) -> Home:
        return self.job.home

    @property
    def defaults(self) -> dict[str, str]:
        """The fields for records that lack them."""
        given = {"space": self.space, "timezone": self.timezone}
        return {name: value for name, value in given.items() if value is not None}

    def opening(self, after: Line | None = None) -> Iterator[Line]:
        """Look at the first lines that are not blank, waiting for no more than the caller takes."""
        first = after.number + 1 if after else 1
        return (line for line in split_lines(self.peek()) if line.number >= first and line.text.strip())

    def peek(self) -> Iterator[bytes]:
        """Look at the first bytes."""
        position = 0
        while position < OPENING_BYTES:
            if position == len(self._opening):
                self._opening += next(self._unread, b"")
            if not (chunk := bytes(self._opening[position : position + CHUNK_BYTES])):
                return
            position += len(chunk)
            yield chunk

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

    def found(self, line: int, record: bytes, read: Callable[[], Event]) -> ImportedRecord:
        """The outcome of `read` for the record that starts on `line`."""
        try:
            return self._found(line, record, read())
        except InvalidEventError as error:
            return self.refused(line, record, error)

    def refused(self, line: int, record: bytes, error: InvalidEventError) -> ImportedRecord:
        reason = "; ".join([str(error), *(way for cause, way in WAYS_OUT.items() if cause in str(error))])
        known = {"space": error.space, "id": error.event_id}
        return self._found(line, record, InvalidEventError(error.code, reason, known))

    def error(self, problem: str) -> SourceError:
        return SourceError(f"{self.name}: {problem}")

    def unknown(self, problem: str) -> UnknownFormatError:
        return UnknownFormatError(f"{self.name}: {problem}")

    def note(self, remark: str) -> None:
        self.hints.on_note(f"{self.name}: {remark}")

    def origin(self, line: int) -> str:
        return f"{self.name}:{line}"

    def placed(self, moment: datetime) -> datetime:
        """The moment, in the import's zone unless it has an offset."""
        return moment if moment.tzinfo else moment.replace(tzinfo=self.job.zone)

    def _found(self, line: int, record: bytes, event: Event | InvalidEventError) -> ImportedRecord:
        return ImportedRecord(self.origin(line), record[: limits.REJECT_EXCERPT_BYTES], event)

"""What the reader of every format is given, a `Source`, and what it gives back, an `ImportedRecord`."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cached_property, partial
from itertools import chain
from pathlib import PurePath
from typing import BinaryIO, Literal, NamedTuple, Protocol
from zoneinfo import ZoneInfo

from nucleate.charsets import CHUNK_BYTES, stream_as_utf8
from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.moments import read_zone

DEFAULT_SPACE = "default"
OPENING_BYTES = 2 * 1024 * 1024
"""How much may be read to recognize a format."""

LINE_BYTES = limits.EVENT_BYTES
RECORD_CHARACTERS = 32 * 1024 * 1024
"""The largest single message of an export, with all that is attached to it."""

ADVICE = {"'space' is missing": "name one with --space", "has no offset": "--timezone gives one to all"}
COMMENT = re.compile(rb"\s*(?:#|//|```)[^{}]*\Z")
"""A line with a brace may be a damaged event, which must not be skipped in silence."""

DateOrder = Literal["day", "month", "year"]
"""The part that a date begins with."""


class SourceError(NucleateError, ValueError):
    """A file that cannot be read at all, or not to its end."""


class UnknownFormatError(SourceError):
    """A file in no known format. In a folder or a zip, such files are expected."""


class ImportedRecord(NamedTuple):
    """One record of a file: its event, or the reason why it was rejected."""

    origin: str
    record: bytes
    event: Event | InvalidEventError
    exported: bool = False
    """Whether it is another app's message, which a later export may show differently."""


class SpaceDefaults(NamedTuple):
    """The settings of the space that is imported into."""

    timezone: str | None = None
    owner: str | None = None
    timezone_guessed: bool = False


class Hints(NamedTuple):
    """What an export does not say, so that the caller has to."""

    me: tuple[str, ...] = ()
    """The names under which the owner writes."""

    date_order: DateOrder | None = None
    load_defaults: Callable[[], SpaceDefaults] = SpaceDefaults
    """Called only when an export needs them, because it loads the space."""

    on_note: Callable[[str], None] = lambda _: None
    """Called with each remark on what was assumed or skipped."""


@dataclass
class ImportJob:
    """What all the files of one folder or zip share."""

    name: str
    space: str | None
    timezone: str | None
    hints: Hints
    directories: dict[PurePath, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    """The lists of people and channels that have been read, by their file."""

    @cached_property
    def space_defaults(self) -> SpaceDefaults:
        return self.hints.load_defaults()

    @cached_property
    def zone(self) -> tzinfo:
        name = self.timezone or self.space_defaults.timezone
        if not self.timezone and (not name or self.space_defaults.timezone_guessed):
            remark = f"local times are read as {name or 'UTC'}; --timezone names their zone"
            self.hints.on_note(f"{self.name}: {remark}")
        return ZoneInfo(read_zone(name)) if name else UTC


class FileLocation(Protocol):
    """Where a file lies, on disk or in a zip. Exports keep names in files beside their messages."""

    name: str
    """What an error message calls the file."""

    path: PurePath
    """The absolute path, in which a zip counts as a folder."""

    def open(self) -> AbstractContextManager[BinaryIO]: ...

    def modified(self) -> datetime:
        """When the file was saved. It has no offset if only the local time is known."""

    def find(self, path: PurePath) -> "FileLocation | None":
        """Another file of the same disk or zip, if it exists."""


class Line(NamedTuple):
    """A line that is not empty, in UTF-8. Of an overlong one, `text` is only the beginning."""

    number: int
    text: bytes

    @property
    def overlong(self) -> bool:
        return len(self.text) > LINE_BYTES


class Peekable:
    """Chunks whose first `OPENING_BYTES` can be looked at many times before all are read once."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._unread = chunks
        self._seen = bytearray()

    def peek(self) -> Iterator[bytes]:
        position = 0
        while position < OPENING_BYTES:
            if position == len(self._seen):
                self._seen += next(filter(None, self._unread), b"")
            if not (chunk := bytes(self._seen[position : position + CHUNK_BYTES])):
                return
            position += len(chunk)
            yield chunk

    def read(self) -> Iterator[bytes]:
        starts = range(0, len(self._seen), CHUNK_BYTES)
        return chain((bytes(self._seen[start : start + CHUNK_BYTES]) for start in starts), self._unread)


class Source:
    """One file or pipe. Recognize it by its `opening`, and then call one of the `read_` methods, once."""

    def __init__(
        self, stream: BinaryIO, name: str, job: ImportJob, location: FileLocation | None = None
    ) -> None:
        self.stream, self.name, self.job, self.location = stream, name, job, location
        self.path = location.path if location else PurePath(name)
        # A buffered `read` waits until it is full; `read1` returns what a pipe has now.
        self.raw = Peekable(iter(partial(getattr(stream, "read1", stream.read), CHUNK_BYTES), b""))
        self.opening = Peekable(stream_as_utf8(self.raw.peek()))

    @property
    def defaults(self) -> dict[str, str]:
        """The fields for records that lack them."""
        given = {"space": self.job.space, "timezone": self.job.timezone}
        return {name: value for name, value in given.items() if value is not None}

    def opening_lines(self, after: int = 0) -> Iterator[Line]:
        """The first lines that are not blank. A pipe is asked for no more than the caller takes."""
        lines = split_lines(self.opening.peek())
        return (line for line in lines if line.number > after and line.text.strip())

    def read_utf8(self, *, unicode_only: bool = False) -> Iterator[bytes]:
        return stream_as_utf8(self.raw.read(), unicode_only=unicode_only)

    def read_lines(self) -> Iterator[str]:
        """Yield every line whole, with its newline if it has one."""
        pending: list[str] = []
        size = 0
        for chunk in codecs.iterdecode(self.read_utf8(), "utf-8", "replace"):
            *ended, rest = chunk.replace("\ufeff", "").split("\n")
            for line in ended:
                yield "".join([*pending, line, "\n"])
                pending, size = [], 0
            pending.append(rest)
            if (size := size + len(rest)) > RECORD_CHARACTERS:
                raise self.error(
                    f"a line has over {RECORD_CHARACTERS:,} characters; break it up or remove it"
                )
        if size:
            yield "".join(pending)

    def accept(self, line: int, record: bytes, event: Event) -> ImportedRecord:
        return ImportedRecord(self.origin(line), record[: limits.REJECT_EXCERPT_BYTES], event)

    def reject(self, line: int, record: bytes, error: InvalidEventError) -> ImportedRecord:
        reason = "; ".join([str(error), *(advice for cause, advice in ADVICE.items() if cause in str(error))])
        error = InvalidEventError(error.code, reason, {"space": error.space, "id": error.event_id})
        return ImportedRecord(self.origin(line), record[: limits.REJECT_EXCERPT_BYTES], error)

    def error(self, problem: str) -> SourceError:
        return SourceError(f"{self.name}: {problem}")

    def unknown_format(self, problem: str) -> UnknownFormatError:
        return UnknownFormatError(f"{self.name}: {problem}")

    def note(self, remark: str) -> None:
        self.job.hints.on_note(f"{self.name}: {remark}")

    def origin(self, line: int) -> str:
        return f"{self.name}:{line}"

    def localize(self, moment: datetime) -> datetime:
        """Give the moment the import's zone, unless it has an offset."""
        return moment if moment.tzinfo else moment.replace(tzinfo=self.job.zone)


def split_lines(utf8: Iterable[bytes]) -> Iterator[Line]:
    """Yield each line once it has ended, or once it is known to be overlong."""
    number, pending, skipping = 1, b"", False
    for chunk in chain(utf8, [b"\n"]):
        *ended, rest = (pending + chunk).split(b"\n")
        for text in ended:
            if not skipping and (text := text.removeprefix(codecs.BOM_UTF8)):
                yield Line(number, text[: LINE_BYTES + 1])
            number, skipping = number + 1, False
        if not skipping and len(text := rest.removeprefix(codecs.BOM_UTF8)) > LINE_BYTES:
            yield Line(number, text[: LINE_BYTES + 1])
            skipping = True
        pending = b"" if skipping else rest


def is_comment(text: bytes) -> bool:
    return COMMENT.match(text) is not None

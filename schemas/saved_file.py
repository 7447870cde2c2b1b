"""The saved file: JSON Lines with a header, a line for each event of the log, and a checksum."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, JsonValue

from nucleate.schemas import limits
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.files import private_file

FORMAT = "nucleate-space"
BACKUP_FORMAT = "nucleate-backup"
VERSION = 2
LINE_BYTES = 16 * limits.EVENT_BYTES
CHECKSUM = b'{"sha256":"%s"}'


class SavedSpaceError(NucleateError):
    """A space cannot be saved or restored as asked."""


class SavedEvent(BaseModel):
    """One event, with all that the log knows of it."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    id: str
    node_id: str
    digest: str
    received: AwareDatetime
    origin: str
    home: tuple[str, int]
    anchors: tuple[str, ...] = Field(default=(), fail_fast=True)
    imported: str | None = None
    event: dict[str, JsonValue]
    reading: JsonValue = None
    recorded: JsonValue = None


EntryCheck = Callable[[SavedEvent, str], object]
"""Takes an entry and the name of its space, and raises a `ValueError` if the log could not hold it."""


def write(stream: BinaryIO, space: str, entries: Iterable[SavedEvent]) -> None:
    header = json.dumps({"format": FORMAT, "version": VERSION, "space": space})
    lines = (each.model_dump_json(exclude_defaults=True) for each in entries)
    write_lines(stream, map(str.encode, chain([header], lines)))


def write_lines(stream: BinaryIO, lines: Iterable[bytes]) -> None:
    """Write the lines, and then their checksum."""
    checksum = sha256()
    for line in lines:
        checksum.update(line)
        stream.write(line + b"\n")
    stream.write(CHECKSUM % checksum.hexdigest().encode() + b"\n")


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    try:
        with private_file(path) as stream:
            yield stream
    except OSError as error:
        raise SavedSpaceError(f"Cannot write {path}: {error.strerror}.") from error


class SavedSpace:
    """A file that has been checked to its end."""

    def __init__(self, path: Path | str, stream: BinaryIO, check: EntryCheck | None) -> None:
        """`path` is only what errors call it. A client has no `check`."""
        self._path, self._stream = path, stream
        self.space, self.version = self._header_in(next(self._lines(), b""))
        seen = set()
        for entry in self.entries(check):
            if entry.node_id in seen:
                raise self._damaged(f"it has the event {entry.id!r} twice")
            seen.add(entry.node_id)

    def entries(self, check: EntryCheck | None = None) -> Iterator[SavedEvent]:
        lines = self._lines()
        checksum = sha256(next(lines))
        for number, line in enumerate(lines, 2):
            if line.startswith(CHECKSUM.partition(b"%")[0]):
                if line != CHECKSUM % checksum.hexdigest().encode() or next(lines, None):
                    raise self._damaged("its checksum does not fit")
                return
            checksum.update(line)
            try:
                entry = SavedEvent.model_validate_json(line)
                if check:
                    check(entry, self.space)
            except ValueError:
                raise self._damaged(f"line {number} is not a saved event") from None
            yield entry
        raise self._damaged("its last line is missing")

    def _lines(self) -> Iterator[bytes]:
        """Without what an editor or a checkout may have added."""
        self._stream.seek(0)
        lines = iter(partial(self._stream.readline, LINE_BYTES), b"")
        return filter(None, (line.removeprefix(codecs.BOM_UTF8).strip() for line in lines))

    def _header_in(self, header: bytes) -> tuple[str, int]:
        try:
            fields = json.loads(header)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict) and fields.get("format") == BACKUP_FORMAT:
            raise SavedSpaceError(f"{self._path} is a backup of every space. `nucleate restore` reads it.")
        if not isinstance(fields, dict) or fields.get("format") != FORMAT:
            raise SavedSpaceError(
                f"{self._path} was not written by `nucleate save`. `nucleate ingest` reads files of events."
            )
        if fields.get("version") not in range(1, VERSION + 1):
            raise SavedSpaceError(
                f"{self._path} has format {fields.get('version')!r}, and this release of Nucleate reads "
                f"formats up to {VERSION}. Upgrade Nucleate to restore it."
            )
        return str(fields.get("space")), int(fields["version"])

    def _damaged(self, how: str) -> SavedSpaceError:
        return SavedSpaceError(f"{self._path} is truncated or damaged: {how}. Copy or save it again.")


@contextmanager
def opened(path: Path, check: EntryCheck | None) -> Iterator[SavedSpace]:
    with ExitStack() as stack:
        try:
            saved = SavedSpace(path, stack.enter_context(path.open("rb")), check)
        except OSError as error:
            raise SavedSpaceError(f"Cannot read {path}: {error.strerror or error}.") from error
        yield saved

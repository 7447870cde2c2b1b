"""The backup file: a header, a line for each part of the store, and a checksum."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json, to_json

from nucleate.graph.store.base import Store
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.saved_file import BACKUP_FORMAT, CHECKSUM, FORMAT

VERSION = 2
HEADER_BYTES = 16 * 1024 * 1024

Kind = Literal["facts", "head", "events", "signals", "rejects"]
"""A part of the kind "head" holds a space's `SpaceMeta` and positions."""


class BackupError(NucleateError):
    """A backup cannot be made or restored as asked."""


class Header(BaseModel):
    """What can be read without the key."""

    format: str = BACKUP_FORMAT
    version: int = VERSION
    began: float = 0
    """Seconds since 1970."""

    sealing: str | None = None
    """The store's encryption fact, under its stored name."""

    topic: str | None = None
    """A cluster's event topic, which had this many `partitions`."""

    partitions: int | None = None
    cursors: dict[str, int] = {}
    """The cursors' offsets before the first space was read."""


class Part(NamedTuple):
    space: str
    kind: Kind
    content: Any

    def line(self, store: Store) -> bytes:
        """The content is encrypted if the store is. JSON has no raw tab or line break."""
        content = store.encrypt(self.space, f"backup {self.kind}", to_json(self.content))
        return to_json([self.space, self.kind]) + b"\t" + content


class Backup:
    """A file that has been checked to its end."""

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self._path, self._stream = path, stream
        first = stream.readline(HEADER_BYTES).rstrip(b"\r\n")
        self.header = self._header_in(first)
        checksum, last = sha256(), first
        for line in stream:
            checksum.update(last)
            last = line.rstrip(b"\r\n")
        if last != CHECKSUM % checksum.hexdigest().encode():
            raise BackupError(f"{path} is truncated or damaged: its checksum does not fit. Use another copy.")

    def parts(self, store: Store) -> Iterator[Part]:
        self._stream.seek(0)
        for line in self._stream:
            label, tab, content = line.rstrip(b"\r\n").partition(b"\t")
            if tab:
                space, kind = from_json(label)
                yield Part(space, kind, from_json(store.decrypt(space, f"backup {kind}", content)))

    def _header_in(self, line: bytes) -> Header:
        try:
            header = Header.model_validate_json(line)
        except ValidationError:
            header = None
        if header is None or header.format != BACKUP_FORMAT or not header.began:
            raise BackupError(f"{self._path} was not written by `nucleate backup` or `nucleate save`.")
        if not 1 <= header.version <= VERSION:
            raise BackupError(
                f"{self._path} has format {header.version}, and this release of Nucleate reads formats "
                f"up to {VERSION}. Upgrade Nucleate to restore it."
            )
        return header


def holds_one_space(path: Path) -> bool:
    """Whether `nucleate save` wrote it."""
    try:
        with path.open("rb") as stream:
            return bool(json.loads(stream.readline(HEADER_BYTES))["format"] == FORMAT)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    with ExitStack() as stack:
        try:
            backup = Backup(path, stack.enter_context(path.open("rb")))
        except OSError as error:
            raise BackupError(f"Cannot read {path}: {error.strerror or error}.") from error
        yield backup

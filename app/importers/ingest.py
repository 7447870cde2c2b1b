"""Feeding files to a log in batches, and keeping count."""

import select
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, cast

from nucleate.backend import Backend
from nucleate.importers import Hints, ImportedRecord, read_events, read_folder
from nucleate.importers.repeats import Repeats
from nucleate.schemas import Event, InvalidEventError, Reject, limits
from nucleate.schemas.files import import_name
from nucleate.streams.core.codec import reject_of
from nucleate.streams.core.log import BATCH_BYTES, Submission

PENDING_EVENTS = 5000
IDLE_SECONDS = 0.02


@dataclass
class Tally:
    accepted: int = 0
    repeated: int = 0
    changed: int = 0
    """Those of the repeated that a later export shows differently."""

    rejected: int = 0
    signals: int = 0
    spaces: set[str] = field(default_factory=set)


class _Watched:
    """A stream that reports what is read from it, and when the next read would have to wait."""

    def __init__(self, stream: BinaryIO, on_read: Callable[[int], None], on_idle: Callable[[], None]) -> None:
        self._stream, self._on_read, self._on_idle = cast("BufferedIOBase", stream), on_read, on_idle

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def read(self, size: int = -1) -> bytes:
        chunk = self._stream.read(size)
        self._on_read(len(chunk))
        return chunk

    def read1(self, size: int) -> bytes:
        if not self._stream.seekable() and not self._is_ready():
            self._on_idle()
        chunk = self._stream.read1(size)
        self._on_read(len(chunk))
        return chunk

    def _is_ready(self) -> bool:
        try:
            return bool(select.select([self._stream], [], [], IDLE_SECONDS)[0])
        except OSError:  # Windows can select only on sockets
            return False


@dataclass(frozen=True)
class Progress:
    """Who is told of each reject, of the bytes that were read, and of the events that were sent."""

    on_reject: Callable[[Reject], None]
    on_read: Callable[[int], None]
    on_sent: Callable[[int], None]


class Ingest:
    """If a file turns out to be unreadable, its events before that point still go in."""

    def __init__(
        self, backend: Backend, progress: Progress, *, space: str | None, timezone: str | None, hints: Hints
    ) -> None:
        self.tally = Tally()
        self._log, self._repeats, self._progress = backend.log, Repeats(backend.store), progress
        self._space, self._timezone, self._hints = space, timezone, hints
        self._pending: list[Submission] = []
        self._pending_bytes = 0
        self._pending_exported = False

    def feed_path(self, path: Path) -> None:
        if path.is_dir():
            found = read_folder(path, space=self._space, timezone=self._timezone, hints=self._hints)
            self._publish(found, import_name(path))
        else:
            with path.open("rb") as stream:
                self.feed(stream, str(path), import_name(path), path)

    def feed(self, stream: BinaryIO, name: str, imported: str, path: Path | None = None) -> None:
        watched = cast("BinaryIO", _Watched(stream, self._progress.on_read, self.flush))
        found = read_events(
            watched, name, space=self._space, timezone=self._timezone, hints=self._hints, path=path
        )
        self._publish(found, imported)

    def flush(self) -> None:
        pending, self._pending, self._pending_bytes = self._pending, [], 0
        new, changed = self._repeats.sift(pending) if pending and self._pending_exported else (pending, 0)
        receipt = self._log.append(new)
        self.tally.accepted += len(receipt.accepted)
        self.tally.repeated += len(receipt.repeated) + len(pending) - len(new)
        self.tally.changed += changed
        self.tally.signals += len(receipt.signals)
        self.tally.spaces.update(sent.event.space for sent in pending)
        self._progress.on_sent(len(pending))
        for reject in receipt.rejected:
            self._reject(reject)

    def _publish(self, records: Iterable[ImportedRecord], imported: str) -> None:
        for found in records:
            if isinstance(found.event, InvalidEventError):
                self._reject(reject_of(found.event, found.record, found.origin, datetime.now(UTC)))
                continue
            if found.exported != self._pending_exported:
                self.flush()
                self._pending_exported = found.exported
            self._pending.append(Submission(found.event, found.origin, imported))
            self._pending_bytes += _size_of(found.record, found.event)
            if len(self._pending) >= PENDING_EVENTS or self._pending_bytes >= BATCH_BYTES:
                self.flush()

    def _reject(self, reject: Reject) -> None:
        self.tally.rejected += 1
        self._progress.on_reject(reject)


def _size_of(excerpt: bytes, event: Event) -> int:
    return len(excerpt) if len(excerpt) < limits.REJECT_EXCERPT_BYTES else len(event.canonical())

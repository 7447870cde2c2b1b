"""Feeding files to a log in batches, and keeping count."""

import select
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BufferedIOBase
from typing import BinaryIO, cast

from nucleate.schemas import InvalidEventError, Reject
from nucleate.streams.codec import reject_of
from nucleate.streams.log import BATCH_BYTES, Log, Sent
from nucleate.streams.sources import read_events

PENDING_EVENTS = 5000
IDLE_SECONDS = 0.02


@dataclass
class Tally:
    accepted: int = 0
    repeated: int = 0
    rejected: int = 0
    signals: int = 0
    spaces: set[str] = field(default_factory=set)


class _Watched:
    """A stream that reports what is read from it, and when the next read would have to wait."""

    def __init__(self, stream: BinaryIO, on_read: Callable[[int], None], on_idle: Callable[[], None]) -> None:
        self._stream, self._on_read, self._on_idle = cast("BufferedIOBase", stream), on_read, on_idle

    def read(self, size: int) -> bytes:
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


class Ingest:
    def __init__(self, log: Log, on_reject: Callable[[Reject], None], on_read: Callable[[int], None]) -> None:
        self.tally = Tally()
        self._log, self._on_reject, self._on_read = log, on_reject, on_read
        self._pending: list[Sent] = []
        self._pending_bytes = 0

    def feed(
        self,
        stream: BinaryIO,
        name: str,
        *,
        space: str | None,
        timezone: str | None,
        imported: str | None = None,
    ) -> None:
        """Publish a file's events. If it turns out to be unreadable, those before that point still go in."""
        watched = cast("BinaryIO", _Watched(stream, self._count, self.flush))
        for found in read_events(watched, name, space=space, timezone=timezone):
            if isinstance(found.event, InvalidEventError):
                self._reject(reject_of(found.event, found.record, found.origin, datetime.now(UTC)))
                continue
            self._pending.append(Sent(found.event, found.origin, imported))
            if len(self._pending) >= PENDING_EVENTS or self._pending_bytes >= BATCH_BYTES:
                self.flush()

    def flush(self) -> None:
        pending, self._pending, self._pending_bytes = self._pending, [], 0
        receipt = self._log.append(pending)
        self.tally.accepted += len(receipt.accepted)
        self.tally.repeated += len(receipt.repeated)
        self.tally.signals += len(receipt.signals)
        self.tally.spaces.update(sent.event.space for sent in pending)
        for reject in receipt.rejected:
            self._reject(reject)

    def _count(self, size: int) -> None:
        self._pending_bytes += size
        self._on_read(size)

    def _reject(self, reject: Reject) -> None:
        self.tally.rejected += 1
        self._on_reject(reject)

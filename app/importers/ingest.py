"""Append the events of files to the log in batches, and count what became of them."""

import select
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, cast

from nucleate.backend import Backend
from nucleate.graph.core.ids import event_node_id, hash_of
from nucleate.graph.store.base import Store
from nucleate.importers import Hints, ImportedRecord, read_events, read_folder
from nucleate.schemas import Event, InvalidEventError, Reject, limits
from nucleate.schemas.files import import_name
from nucleate.streams.core.codec import reject_of
from nucleate.streams.core.log import BATCH_BYTES, Submission
from nucleate.streams.erasure.forgetting import is_undone
from nucleate.streams.erasure.selection import first_part_of

PENDING_EVENTS = 5000
IDLE_SECONDS = 0.02


@dataclass
class IngestCounts:
    accepted: int = 0
    repeated: int = 0
    changed: int = 0
    """How many of the repeated messages a later export shows differently."""

    rejected: int = 0
    signals: int = 0
    spaces: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Progress:
    """The callbacks for each reject, for the bytes that were read, and for the events that were sent."""

    on_reject: Callable[[Reject], None]
    on_read: Callable[[int], None]
    on_sent: Callable[[int], None]


class Ingester:
    """If a file turns out to be unreadable, its events before that point still go in."""

    def __init__(
        self, backend: Backend, progress: Progress, *, space: str | None, timezone: str | None, hints: Hints
    ) -> None:
        self.counts = IngestCounts()
        self._log, self._store, self._progress = backend.log, backend.store, progress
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
        watched = cast("BinaryIO", _WatchedStream(stream, self._progress.on_read, self.flush))
        found = read_events(
            watched, name, space=self._space, timezone=self._timezone, hints=self._hints, path=path
        )
        self._publish(found, imported)

    def flush(self) -> None:
        pending, self._pending, self._pending_bytes = self._pending, [], 0
        new, changed = _drop_repeats(self._store, pending) if self._pending_exported else (pending, 0)
        receipt = self._log.append(new)
        self.counts.accepted += len(receipt.accepted)
        self.counts.repeated += len(receipt.repeated) + len(pending) - len(new)
        self.counts.changed += changed
        self.counts.signals += len(receipt.signals)
        self.counts.spaces.update(sent.event.space for sent in pending)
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
        self.counts.rejected += 1
        self._progress.on_reject(reject)


def _size_of(excerpt: bytes, event: Event) -> int:
    return len(excerpt) if len(excerpt) < limits.REJECT_EXCERPT_BYTES else len(event.canonical())


def _drop_repeats(store: Store, batch: Sequence[Submission]) -> tuple[list[Submission], int]:
    """Return the messages that their space does not have, and how many of the others have changed.

    A later export can show a message differently: edited, or under a contact's new name. The log would
    call that a conflict, so such a message is not sent at all.
    """
    keys = [(sent.event.space, event_node_id(sent.event.id or "")) for sent in batch]
    firsts = {
        key: (sent.event.space, event_node_id(first))
        for key, sent in zip(keys, batch, strict=True)
        if (first := first_part_of(sent.event.id or ""))
    }
    digests = _stored_digests(store, [*keys, *firsts.values()])
    # A forgotten message stays forgotten, even if it has since grown a further part.
    digests |= {key: "" for key, first in firsts.items() if digests.get(first) == ""}
    new, changed = [], 0
    for key, sent in zip(keys, batch, strict=True):
        digest = hash_of(sent.event.canonical())
        if key not in digests:
            digests[key] = digest
            new.append(sent)
        # A forgotten event has no digest.
        elif digests[key] not in ("", digest):
            changed += 1
    return new, changed


def _stored_digests(store: Store, keys: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
    ids = defaultdict(list)
    for space, node_id in keys:
        ids[space].append(node_id)
    # What an unfinished erasure has left behind does not count.
    for meta in store.metas(list(ids)) if ids else ():
        if meta.erasing:
            del ids[meta.name]
    stored = store.known(ids) if ids else {}
    return {key: known.digest or "" for key, known in stored.items() if not is_undone(known)}


class _WatchedStream:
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

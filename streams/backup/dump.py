"""Writing a backup of a store that workers are writing to.

The graph is left out, since the same log gives the same memory. A log only grows until its generation
changes, so a space is locked just long enough to read its meta.
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.records import Recorded
from nucleate.graph.store.base import Store
from nucleate.graph.store.encryption import keys
from nucleate.schemas.saved_file import write_lines, written_whole
from nucleate.streams.backup.backup_file import BackupError, Header, Part
from nucleate.streams.core.log import BATCH_BYTES, BATCH_EVENTS
from nucleate.streams.kafka.address import PARTITIONS_FACT
from nucleate.streams.migration.spaces import as_migrated, with_records

BACKED_UP_FACT = "backed up"
"""The fact that says when the last whole backup began."""

ATTEMPTS = 10
SPOOL_BYTES = 16 * BATCH_BYTES


@dataclass
class BackupResult:
    spaces: int = 0
    events: int = 0
    """Ticks and commands count too."""

    cursors: int = 0


class BackupWriter:
    def __init__(self, store: Store, topic: str | None, path: Path) -> None:
        self._store, self._topic, self._path = store, topic, path
        self._partition_count = int(store.fact(PARTITIONS_FACT.format(topic)) or 0)
        self._result = BackupResult()

    def write(self) -> BackupResult:
        began = time.time()
        with written_whole(self._path) as stream:
            write_lines(stream, self._lines(began))
        self._store.record(BACKED_UP_FACT, str(began), replace=True)
        return self._result

    def _lines(self, began: float) -> Iterator[bytes]:
        store = self._store
        cursors = {each.name: each.offset for each in store.all_cursors()}
        self._result.cursors = len(cursors)
        header = Header(began=began, sealing=store.fact(keys.FACT))
        if self._partition_count:
            header.topic, header.partitions, header.cursors = self._topic, self._partition_count, cursors
        yield header.model_dump_json().encode()
        done: set[str] = set()
        # Listed twice: Neo4j can show a commit's cursor just before the space that it founded.
        for _ in range(2):
            for name in sorted({meta.name for meta in store.metas()} - done):
                done.add(name)
                yield from self._space(name)
        yield Part("", "rejects", store.rejects_of(None)).line(store)
        yield Part("", "facts", store.facts()).line(store)

    def _space(self, name: str) -> Iterator[bytes]:
        for _ in range(ATTEMPTS):
            meta, offset, relayed = self._position(name)
            meta, records = as_migrated(self._store, meta)
            with SpooledTemporaryFile(SPOOL_BYTES, dir=str(self._path.parent)) as spool:
                about = {"head": meta, "offset": offset, "relayed": relayed}
                for part in chain([Part(name, "head", about)], self._rows(meta, records)):
                    spool.write(part.line(self._store) + b"\n")
                if self._store.metas([name])[0].generation == meta.generation:
                    self._result.spaces += not meta.empty
                    self._result.events += meta.position - meta.start
                    spool.seek(0)
                    yield from (line.rstrip(b"\n") for line in spool)
                    return
        raise BackupError(f"{name!r} was refolded during each of {ATTEMPTS} attempts to read it. Try again.")

    def _position(self, name: str) -> tuple[SpaceMeta, int, int]:
        """The space's meta, the offset that was committed with it, and the last `seq` that was relayed."""
        store, partitions = self._store, []
        if self._topic and self._partition_count:
            from nucleate.streams.kafka.routing import home_partition

            partitions = [home_partition(self._topic, self._partition_count, name)]
        with store.reading(name):
            (meta,), cursors = store.metas([name]), store.cursors(partitions)
            relayed = dict(store.pending_outbox(partitions)[0]).get(name, meta.seq)
        return meta, cursors[0].offset if cursors else -1, relayed

    def _rows(self, meta: SpaceMeta, records: Mapping[int, Recorded]) -> Iterator[Part]:
        store, name = self._store, meta.name
        for after in range(meta.start, meta.position, BATCH_EVENTS):
            events = store.events(name, after, min(after + BATCH_EVENTS, meta.position))
            yield Part(name, "events", list(with_records(events, records)))
        # While a space is being erased, every stored signal is one that is about to go.
        after = meta.seq if meta.erasing else 0
        while rows := [row for row in store.signals(name, after, BATCH_EVENTS) if row.seq <= meta.seq]:
            times = store.signal_times(name, after, BATCH_EVENTS)
            yield Part(name, "signals", [(times[row.seq], row) for row in rows if row.seq in times])
            after = rows[-1].seq
        yield Part(name, "rejects", store.rejects_of(name))

"""Migrating one space. It rewrites only the rows that get records, and can be repeated after a kill."""

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from nucleate.graph.core.meta import Rereading, SpaceMeta
from nucleate.graph.core.records import Recorded
from nucleate.graph.intents.tuning import LATE_AFTER
from nucleate.graph.store.base import FORMAT_VERSION, Store
from nucleate.graph.store.rows import Commit, EventRow, SpaceWrite
from nucleate.streams.core.cache import gc_paused
from nucleate.streams.core.pages import signals_after
from nucleate.streams.migration.records import records_from
from nucleate.streams.migration.traces import places_of, traces_in_graph, traces_in_signals

SLICE_ROWS = 1000


def needs_migration(meta: SpaceMeta) -> bool:
    return meta.format < FORMAT_VERSION and meta.position > 0


@gc_paused()
def migrate(store: Store, meta: SpaceMeta, partition: str | None) -> None:
    """Each commit passes the fence, and only the last one marks the space as migrated.

    A space that waits for a refold, as a restored one does, has no graph. Its signals must do, and the
    messages that they do not cover are left for today's reader.
    """
    if meta.refolding:
        records, migrated = _without_graph(store, meta)
    else:
        records = records_from(store, meta.name, traces_in_graph(store, meta))
        migrated = _marked(meta)
    positions, version = list(records), meta.version
    for start in range(0, len(positions) or 1, SLICE_ROWS):
        rows = store.events_at(meta.name, positions[start : start + SLICE_ROWS])
        head = migrated if start + SLICE_ROWS >= len(positions) else meta
        write = SpaceWrite(head.model_copy(update={"version": version}), partition)
        write.rewritten_events = list(with_records(rows, records))
        store.commit(Commit(time.time(), [write]))
        version += 1


def as_migrated(store: Store, meta: SpaceMeta) -> tuple[SpaceMeta, dict[int, Recorded]]:
    """The meta and the records that a migration would store, for a copy that is to go without the graph."""
    if not needs_migration(meta) or meta.refolding:
        return meta, {}
    with store.reading(meta.name):
        (latest,) = store.metas([meta.name])
        traces = traces_in_graph(store, latest) if needs_migration(latest) else {}
        return _marked(meta), records_from(store, meta.name, traces)


def with_records(rows: Iterable[EventRow], records: Mapping[int, Recorded]) -> Iterator[EventRow]:
    for row in rows:
        yield row._replace(recorded=records[row.position].packed()) if row.position in records else row


def _marked(meta: SpaceMeta) -> SpaceMeta:
    return meta.model_copy(update={"format": FORMAT_VERSION, "reader": meta.oldest_reader})


def _without_graph(store: Store, meta: SpaceMeta) -> tuple[dict[int, Recorded], SpaceMeta]:
    records = records_from(store, meta.name, traces_in_signals(store, meta))
    # The generation stays, because annotations that are still in Kafka name it.
    migrated = _marked(meta).unfolded(meta.encoder).model_copy(update={"generation": meta.generation})
    known = _signalled_after(store, meta), meta.announced
    if known != (meta.start, meta.position):
        migrated.rereading = Rereading(meta.position, known)
        for last in store.events_at(meta.name, [meta.position]):
            stale = {"stale_before": datetime.fromisoformat(last.received) - LATE_AFTER}
            records[last.position] = records.get(last.position, Recorded()).model_copy(update=stale)
    return records, migrated


def _signalled_after(store: Store, meta: SpaceMeta) -> int:
    """The position after which every event still has its signals."""
    oldest = store.signals(meta.name, 0, 1)
    unpruned = oldest[0].seq == 1 or oldest[0].type == "space.erased" if oldest else not meta.seq
    # A saved space came without signals. Its events follow the `erase`, if there was one.
    restored = any(row.home for row in store.events(meta.name, meta.start, meta.start + 2))
    if meta.erasing or (unpruned and not restored):
        return meta.start
    for signal in signals_after(store, meta.name, 0):
        if signal.type != "space.erased" and (place := places_of(store, meta.name, [signal.cause])):
            return place[signal.cause].position - 1
    return meta.announced

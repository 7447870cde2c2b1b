"""The store of the embedded mode.

In schema.sql, the column `head` holds a space's `SpaceMeta`, and `lane` the name of a partition.
"""

import json
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from pydantic_core import from_json, to_json

from nucleate.graph.core.ids import EVENT_PREFIX, id_ranges
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import FencedError, ScrubPendingError, StoreUnavailableError
from nucleate.graph.store.rows import (
    Commit,
    Cursor,
    EdgeRow,
    EventRow,
    NodeRow,
    PendingOutbox,
    PublishedOutbox,
    RejectRow,
    SignalRow,
    SpaceRows,
    SpaceWrite,
    StoredDigest,
)
from nucleate.graph.store.sqlite_file import MIB, PAGE_CACHE_BYTES, SqliteFile

LISTED = "IN (SELECT value FROM json_each(?))"
BY_SOURCE = "edges INDEXED BY edges_by_source WHERE space = ?"
EVENT_COLUMNS = ", ".join(EventRow._fields)
EVENT_VALUES = ", ".join("?" for _ in ("space", *EventRow._fields))
EDGE_COLUMNS = ", ".join(EdgeRow._fields)
PREFIXED = "id >= ? AND id < ? || '~'"
UNSCRUBBED = "unscrubbed"
"""A fact that names the latest commit to purge, so that a scrub is still pending after a crash."""

VACUUMED = "vacuumed:"
LOW_DISK_BYTES = 64 * MIB
RETRY_FACTOR = 10
"""After a `VACUUM` fails, readers leave it alone for this many times as long as it ran."""


def _listed(values: Collection[object]) -> str:
    return json.dumps(list(values), ensure_ascii=False)


class SqliteStore(Store):
    def __init__(self, path: Path, page_cache_bytes: int = PAGE_CACHE_BYTES) -> None:
        self._file = SqliteFile(path, page_cache_bytes)
        self._rows, self._each = self._file.rows, self._file.each
        self._purged, self._vacuum_after = False, 0.0

    def close(self) -> None:
        self._file.close()

    def upgrade(self) -> None:
        self._file.upgrade()

    def fact(self, key: str) -> str | None:
        return next((value for (value,) in self._rows("SELECT value FROM facts WHERE key = ?", key)), None)

    def record(self, key: str, value: str, *, replace: bool = False) -> str:
        self._rows(f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO facts VALUES (?, ?)", key, value)
        return self.fact(key) or value

    def facts(self) -> dict[str, str]:
        return dict(self._rows("SELECT key, value FROM facts"))

    def clear(self) -> None:
        with self._file.transaction("IMMEDIATE"):
            for table in ("spaces", "events", "nodes", "edges", "signals", "rejects", "cursors"):
                self._rows(f"DELETE FROM {table}")

    def commit(self, commit: Commit) -> None:
        with self._file.transaction("IMMEDIATE"):
            move = "UPDATE cursors SET offset = ?2, version = ?3 + 1 WHERE name = ?1 AND version = ?3"
            if commit.cursors and self._each(move, commit.cursors) != len(commit.cursors):
                raise FencedError("Another worker has claimed a partition.")
            for write in commit.spaces:
                self._fence(write)
                self._write(write, commit.now)
                if write.purges:
                    self._purged = True
                    self.record(UNSCRUBBED, f"{write.meta.version}:{write.meta.name}", replace=True)
            if commit.removed_rejects:
                self._rows(f"DELETE FROM rejects WHERE id {LISTED}", _listed(commit.removed_rejects))
            if commit.rejects:
                rejects = [(*row, commit.now) for row in commit.rejects]
                self._each("INSERT OR REPLACE INTO rejects VALUES (?, ?, ?, ?, ?)", rejects)

    def _fence(self, write: SpaceWrite) -> None:
        """Write the space's meta, and raise if its version was not the one that the writer last saw."""
        meta = write.meta
        raised = self._rows(
            """INSERT INTO spaces (name, version, head, wake_at, lane) VALUES (?1, 1, ?2, ?3, ?4)
               ON CONFLICT (name) DO UPDATE SET version = version + 1, head = ?2, wake_at = ?3, lane = ?4
               RETURNING version""",
            meta.name,
            meta.model_dump_json(exclude={"version"}),
            meta.wake_at and meta.wake_at.timestamp(),
            write.partition,
        )
        if raised != [(meta.version + 1,)]:
            raise FencedError("Another writer has changed a space.")

    def _write(self, write: SpaceWrite, now: float) -> None:
        nodes = [
            (row.id, row.type, row.fields.get("status"), row.position, to_json(row.fields).decode())
            for row in write.nodes
        ]
        removed = [(node_id,) for node_id in write.removed_nodes]
        for statement, rows in (
            (f"INSERT INTO events VALUES ({EVENT_VALUES})", write.events),
            (f"REPLACE INTO events VALUES ({EVENT_VALUES})", write.rewritten_events),
            ("DELETE FROM events WHERE space = ? AND position = ?", list(zip(write.removed_events))),
            ("DELETE FROM signals WHERE space = ? AND seq = ?", list(zip(write.removed_signals))),
            (
                "UPDATE signals SET type = ?3, body = ?4 WHERE space = ?1 AND seq = ?2",
                [row[1:] for row in write.rewritten_signals],
            ),
            (
                """INSERT INTO nodes VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (space, id)
                   DO UPDATE SET type = ?3, status = ?4, position = ?5, fields = ?6""",
                nodes,
            ),
            ("REPLACE INTO edges VALUES (?, ?, ?, ?, ?, ?)", write.edges),
            (
                "DELETE FROM edges WHERE space = ? AND source = ? AND type = ? AND target = ?",
                write.removed_edges,
            ),
            ("DELETE FROM edges WHERE space = ? AND target = ?", removed),
            (f"DELETE FROM {BY_SOURCE} AND source = ?", removed),
            ("DELETE FROM nodes WHERE space = ? AND id = ?", removed),
            ("INSERT INTO signals VALUES (?, ?, ?, ?, ?)", [(*row[1:], now) for row in write.signals]),
        ):
            if rows:
                self._each(statement, [(write.meta.name, *row) for row in rows])

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        with self._file.transaction("IMMEDIATE"):
            yield
        # People delete when the disk is nearly full, so the slices of a purge must not pile up in the log.
        if self._purged and self._file.free_bytes() < LOW_DISK_BYTES:
            self._file.release_wal()
        self._purged = False

    def prune(self, before: float) -> None:
        self._rows(
            """DELETE FROM signals WHERE stored < ? AND NOT EXISTS
               (SELECT 1 FROM spaces WHERE name = space AND lane IS NOT NULL AND relayed < seq)""",
            before,
        )
        self._rows("DELETE FROM rejects WHERE stored < ? AND lane IS NULL", before)

    def scrub(self, *, wait: bool) -> None:
        """`secure_delete` would not do: it misses the stale copies that rebalancing leaves inside pages."""
        if (pending := self.fact(UNSCRUBBED)) is None:
            return
        try:
            if wait or time.monotonic() >= self._vacuum_after:
                self._scrub(pending, wait=wait)
        except StoreUnavailableError as error:
            if wait:
                raise ScrubPendingError(error) from error

    def _scrub(self, pending: str, *, wait: bool) -> None:
        if not pending.startswith(VACUUMED):
            self._file.require_room_to_vacuum()
            began = time.monotonic()
            try:
                self._file.vacuum()
            except StoreUnavailableError:
                self._vacuum_after = began + RETRY_FACTOR * (time.monotonic() - began)
                raise
            before, pending = pending, VACUUMED + pending
            self._rows("UPDATE facts SET value = ? WHERE key = ? AND value = ?", pending, UNSCRUBBED, before)
        if self._file.empty_wal(wait=wait):
            self._rows("DELETE FROM facts WHERE key = ? AND value = ?", UNSCRUBBED, pending)

    def scrub_needs(self) -> int | None:
        """The free bytes that the scrub needs, if one is pending."""
        return None if self.fact(UNSCRUBBED) is None else self._file.vacuum_needs()

    def reading(self, space: str) -> AbstractContextManager[None]:
        return self._file.transaction("DEFERRED")

    def metas(self, names: Collection[str] | None = None) -> list[SpaceMeta]:
        select = "SELECT version, head FROM spaces"
        if names is None:
            rows = self._rows(select)
        elif len(names) == 1:  # every read asks this, and a list takes SQLite twice as long
            rows = self._rows(f"{select} WHERE name = ?", *names)
        else:
            rows = self._rows(f"{select} WHERE name {LISTED}", _listed(names))
        return [SpaceMeta.model_validate(from_json(meta) | {"version": version}) for version, meta in rows]

    def spaces(self, names: Collection[str]) -> list[SpaceRows]:
        with self._file.transaction("DEFERRED"):
            return list(map(self._space, self.metas(names)))

    def _space(self, meta: SpaceMeta) -> SpaceRows:
        if meta.clearing:
            return SpaceRows(meta, [], [], [])
        name = meta.name
        return SpaceRows(
            meta, self.nodes(name), self.edges(name, of_events=False), self.events_at(name, meta.recent)
        )

    def known(self, ids: Mapping[str, Collection[str]]) -> dict[tuple[str, str], StoredDigest]:
        select = f"SELECT id, digest, origin FROM events WHERE space = ? AND id {LISTED}"
        return {
            (space, node_id): StoredDigest(digest, origin)
            for space, wanted in ids.items()
            for node_id, digest, origin in self._rows(select, space, _listed(wanted))
        }

    def events(self, space: str, after: int, until: int) -> list[EventRow]:
        return self._events(space, "position > ? AND position <= ? ORDER BY position", after, until)

    def events_at(self, space: str, positions: Collection[int]) -> list[EventRow]:
        return self._events(space, f"position {LISTED} ORDER BY position", _listed(positions))

    def events_named(self, space: str, node_ids: Collection[str]) -> list[EventRow]:
        return self._events(space, f"id {LISTED}", _listed(node_ids))

    def _events(self, space: str, where: str, *parameters: object) -> list[EventRow]:
        select = f"SELECT {EVENT_COLUMNS} FROM events WHERE space = ? AND {where}"
        return list(map(EventRow._make, self._rows(select, space, *parameters)))

    def due_spaces(self, until: float) -> list[str]:
        select = "SELECT name FROM spaces WHERE wake_at <= ? ORDER BY wake_at"
        return [name for (name,) in self._rows(select, until)]

    def nodes(self, space: str, prefix: str = "", limit: int | None = None) -> list[NodeRow]:
        select = f"SELECT id, type, position, fields FROM nodes WHERE space = ? AND {PREFIXED} LIMIT ?"
        rows = self._rows(select, space, prefix, prefix, limit or -1)
        return [
            NodeRow(node_id, kind, position, from_json(fields)) for node_id, kind, position, fields in rows
        ]

    def edges(self, space: str, *, of_events: bool) -> list[EdgeRow]:
        select = f"SELECT {EDGE_COLUMNS} FROM {BY_SOURCE} AND source >= ? AND source < ?"
        spans = id_ranges(EVENT_PREFIX if of_events else "")
        return [EdgeRow._make(row) for span in spans for row in self._rows(select, space, *span)]

    def edges_from(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        select = f"SELECT {EDGE_COLUMNS} FROM {BY_SOURCE} AND source {LISTED}"
        return list(map(EdgeRow._make, self._rows(select, space, _listed(node_ids))))

    def edges_to(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        select = f"SELECT {EDGE_COLUMNS} FROM edges WHERE space = ? AND target {LISTED}"
        return list(map(EdgeRow._make, self._rows(select, space, _listed(node_ids))))

    def evidence(self, space: str, node_ids: Collection[str]) -> dict[str, list[tuple[int, str]]]:
        select = f"""SELECT DISTINCT target, events.position, event_id FROM edges
                     CROSS JOIN events ON events.space = edges.space AND events.id = source
                     WHERE edges.space = ? AND target {LISTED} ORDER BY events.position"""
        found: dict[str, list[tuple[int, str]]] = {node_id: [] for node_id in node_ids}
        for target, position, event_id in self._rows(select, space, _listed(node_ids)):
            found[target].append((position, event_id))
        return found

    def count_by_status(self, space: str, prefix: str) -> dict[str, int]:
        select = f"SELECT status, count(*) FROM nodes WHERE space = ? AND {PREFIXED} GROUP BY status"
        return dict(self._rows(select, space, prefix, prefix))

    def signals(self, space: str, after: int, limit: int) -> list[SignalRow]:
        select = "SELECT space, seq, type, body FROM signals WHERE space = ? AND seq > ? ORDER BY seq LIMIT ?"
        return list(map(SignalRow._make, self._rows(select, space, after, limit)))

    def signal_times(self, space: str, after: int, limit: int) -> dict[int, float]:
        select = "SELECT seq, stored FROM signals WHERE space = ? AND seq > ? ORDER BY seq LIMIT ?"
        return dict(self._rows(select, space, after, limit))

    def rejects(self, ids: Collection[str]) -> list[RejectRow]:
        return self._rejects_by("id", ids)

    def rejects_of(self, space: str | None) -> list[RejectRow]:
        select = "SELECT id, space, body, lane FROM rejects WHERE space IS ? ORDER BY stored, id"
        return list(map(RejectRow._make, self._rows(select, space)))

    def _rejects_by(self, column: str, values: Collection[str]) -> list[RejectRow]:
        select = f"SELECT id, space, body, lane FROM rejects WHERE {column} {LISTED} ORDER BY stored, id"
        return list(map(RejectRow._make, self._rows(select, _listed(values))))

    def cursors(self, names: Collection[str], *, claim: bool = False) -> list[Cursor]:
        with self._file.transaction("IMMEDIATE" if claim else "DEFERRED"):
            if claim:
                upsert = (
                    "INSERT INTO cursors VALUES (?, -1, 1) ON CONFLICT DO UPDATE SET version = version + 1"
                )
                self._each(upsert, [(name,) for name in names])
            select = f"SELECT name, offset, version FROM cursors WHERE name {LISTED} ORDER BY name"
            return list(map(Cursor._make, self._rows(select, _listed(names))))

    def all_cursors(self) -> list[Cursor]:
        return list(map(Cursor._make, self._rows("SELECT name, offset, version FROM cursors ORDER BY name")))

    def pending_outbox(self, partitions: Collection[str]) -> tuple[list[PendingOutbox], list[RejectRow]]:
        spaces = self._rows(f"SELECT name, relayed FROM spaces WHERE lane {LISTED}", _listed(partitions))
        return list(map(PendingOutbox._make, spaces)), self._rejects_by("lane", partitions)

    def mark_published(self, spaces: Sequence[PublishedOutbox], reject_ids: Collection[str]) -> None:
        with self._file.transaction("IMMEDIATE"):
            self._each(
                """UPDATE spaces SET relayed = max(relayed, ?2), lane = iif(version = ?3, NULL, lane)
                   WHERE name = ?1""",
                spaces,
            )
            self._rows(f"UPDATE rejects SET lane = NULL WHERE id {LISTED}", _listed(reject_ids))

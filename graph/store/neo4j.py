"""The store of the cluster mode. Its queries are in queries.cypher, which explains the stored names."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from pydantic_core import from_json, to_json

from nucleate.graph.core.ids import EVENT_PREFIX, id_ranges
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import NODE_TYPES
from nucleate.graph.store.base import FORMAT_VERSION, Store, closed_on_error, require_format
from nucleate.graph.store.neo4j_connection import Neo4jAddress, Neo4jConnection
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

PRUNED_AT_ONCE = 10_000

SCALARS = (str, int, float, bool)
SELECTED_IN_META = ("position", "clearing", "recent")


class Neo4jStore(Store):
    def __init__(self, address: Neo4jAddress) -> None:
        self._connection = Neo4jConnection(address)
        self._run = self._connection.run
        with closed_on_error(self):
            if (found := self.fact("format")) is None:
                self._connection.create_schema()
                found = self.record("format", str(FORMAT_VERSION))
            self._format = int(found)
            require_format(self._format, f"The database at {address.url}")

    def close(self) -> None:
        self._connection.close()

    def upgrade(self) -> None:
        """An event's new properties are simply absent from the old ones."""
        if self._format < FORMAT_VERSION:
            self._format = int(self.record("format", str(FORMAT_VERSION), replace=True))

    def fact(self, key: str) -> str | None:
        return self._connection.fact(key)

    def record(self, key: str, value: str, *, replace: bool = False) -> str:
        return str(self._run("record", key=key, value=value, replace=replace))

    def facts(self) -> dict[str, str]:
        return dict(self._run("facts"))

    def clear(self) -> None:
        while self._run("clear", limit=PRUNED_AT_ONCE):
            pass

    def commit(self, commit: Commit) -> None:
        """The `commit` query is the fence: it fails if another worker has claimed a cursor or a space."""
        self._run("commit", **_commit_parameters(commit))

    def write_lock(self) -> AbstractContextManager[None]:
        """Kafka gives each space one writer, and the fence stops a second."""
        return nullcontext()

    def prune(self, before: float) -> None:
        while self._run("prune", before=before, limit=PRUNED_AT_ONCE) == PRUNED_AT_ONCE:
            pass

    def scrub(self, *, wait: bool) -> None:
        """Neo4j gives a client no say over its files."""

    @contextmanager
    def reading(self, space: str) -> Iterator[None]:
        """Neo4j has no snapshots, and a reader can see half a commit. So hold the writer's lock."""
        with self._connection.rolled_back():
            self._run("lock", space=space)
            yield

    def metas(self, names: Collection[str] | None = None) -> list[SpaceMeta]:
        found = self._run("all_metas") if names is None else self._run("metas", names=list(names))
        return list(map(_meta_from, found))

    def spaces(self, names: Collection[str]) -> list[SpaceRows]:
        return [
            SpaceRows(
                _meta_from(meta),
                list(map(_node_row, nodes)),
                list(map(EdgeRow._make, edges)),
                list(map(EventRow._make, recent)),
            )
            for meta, nodes, edges, recent in self._run("spaces", names=sorted(names), ranges=id_ranges(""))
        ]

    def known(self, ids: Mapping[str, Collection[str]]) -> dict[tuple[str, str], StoredDigest]:
        found = self._run("known", ids=[(space, list(wanted)) for space, wanted in ids.items()])
        return {(space, node_id): StoredDigest(digest, origin) for space, node_id, digest, origin in found}

    def events(self, space: str, after: int, until: int) -> list[EventRow]:
        return list(map(EventRow._make, self._run("events", space=space, after=after, until=until)))

    def events_at(self, space: str, positions: Collection[int]) -> list[EventRow]:
        return list(
            map(EventRow._make, self._run("events_at", space=space, positions=sorted(set(positions))))
        )

    def events_named(self, space: str, node_ids: Collection[str]) -> list[EventRow]:
        return list(map(EventRow._make, self._run("events_named", space=space, ids=list(set(node_ids)))))

    def due_spaces(self, until: float) -> list[str]:
        return list(self._run("due_spaces", until=until))

    def nodes(self, space: str, prefix: str = "", limit: int | None = None) -> list[NodeRow]:
        found = self._run("nodes", space=space, ranges=id_ranges(prefix), limit=limit or sys.maxsize)
        return list(map(_node_row, found))

    def edges(self, space: str, *, of_events: bool) -> list[EdgeRow]:
        found = self._run("edges", space=space, ranges=id_ranges(EVENT_PREFIX if of_events else ""))
        return list(map(EdgeRow._make, found))

    def edges_from(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        return list(map(EdgeRow._make, self._run("edges_from", space=space, ids=list(set(node_ids)))))

    def edges_to(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        return list(map(EdgeRow._make, self._run("edges_to", space=space, ids=list(set(node_ids)))))

    def evidence(self, space: str, node_ids: Collection[str]) -> dict[str, list[tuple[int, str]]]:
        found = dict(self._run("evidence", space=space, ids=list(node_ids)))
        return {node_id: list(map(tuple, found.get(node_id, ()))) for node_id in node_ids}

    def count_by_status(self, space: str, prefix: str) -> dict[str, int]:
        return dict(self._run("count_by_status", space=space, ranges=id_ranges(prefix)))

    def signals(self, space: str, after: int, limit: int) -> list[SignalRow]:
        return list(map(SignalRow._make, self._run("signals", space=space, after=after, limit=limit)))

    def signal_times(self, space: str, after: int, limit: int) -> dict[int, float]:
        return dict(self._run("signal_times", space=space, after=after, limit=limit))

    def rejects(self, ids: Collection[str]) -> list[RejectRow]:
        return list(map(RejectRow._make, self._run("rejects", ids=list(ids))))

    def rejects_of(self, space: str | None) -> list[RejectRow]:
        return list(map(RejectRow._make, self._run("rejects_of", owner=space or "")))

    def cursors(self, names: Collection[str], *, claim: bool = False) -> list[Cursor]:
        return list(map(Cursor._make, self._run("claim" if claim else "cursors", names=sorted(names))))

    def all_cursors(self) -> list[Cursor]:
        return list(map(Cursor._make, self._run("all_cursors")))

    def pending_outbox(self, partitions: Collection[str]) -> tuple[list[PendingOutbox], list[RejectRow]]:
        spaces, rejects = self._run("pending_outbox", partitions=list(partitions))
        return list(map(PendingOutbox._make, spaces)), list(map(RejectRow._make, rejects))

    def mark_published(self, spaces: Sequence[PublishedOutbox], reject_ids: Collection[str]) -> None:
        in_lock_order = sorted(spaces, key=lambda each: each.space)
        self._run("mark_published", spaces=_tuples(in_lock_order), rejects=list(reject_ids))


def _commit_parameters(commit: Commit) -> dict[str, Any]:
    """What the `commit` query takes. Cursors and spaces are sorted, so that locks never deadlock."""
    folded = ("metas", "nodes", "events", "unlinked", "edges", "removed", "signals")
    purged = ("rewritten_events", "rewritten_signals", "removed_events", "removed_signals")
    lists: dict[str, list[Any]] = {name: [] for name in (*folded, *purged)}
    for write in sorted(commit.spaces, key=lambda each: each.meta.name):
        space = write.meta.name
        # A new event's edges are made with it: they need no lookup, and replace nothing.
        of_event: dict[str, list[EdgeRow]] = {row.id: [] for row in write.events}
        others: list[EdgeRow] = []
        for edge in write.edges:
            of_event.get(edge.source, others).append(edge)
        lists["metas"].append(_meta_parameters(write))
        lists["nodes"] += [_node_parameters(space, row) for row in write.nodes]
        lists["events"] += [(space, _tuples(of_event[row.id]), *row) for row in write.events]
        lists["unlinked"] += [(space, *edge[:3]) for edge in (*others, *write.removed_edges)]
        lists["edges"] += [(space, *edge) for edge in others]
        lists["removed"] += [(space, node_id) for node_id in write.removed_nodes]
        lists["signals"] += _tuples(write.signals)
        lists["rewritten_events"] += [(space, *row) for row in write.rewritten_events]
        lists["rewritten_signals"] += _tuples(write.rewritten_signals)
        lists["removed_events"] += [(space, position) for position in write.removed_events]
        lists["removed_signals"] += [(space, seq) for seq in write.removed_signals]
    lists["removed_rejects"] = commit.removed_rejects
    cursors = _tuples(sorted(commit.cursors))
    return lists | {"now": commit.now, "cursors": cursors, "rejects": _tuples(commit.rejects)}


def _meta_parameters(write: SpaceWrite) -> dict[str, Any]:
    meta = write.meta
    properties = {name: getattr(meta, name) for name in SELECTED_IN_META} | {
        "head": meta.model_dump_json(exclude={"version"}),
        "lane": write.partition,
        "wake": meta.wake_at and meta.wake_at.timestamp(),
    }
    return {"name": meta.name, "version": meta.version, "properties": properties}


def _node_row(packed: str) -> NodeRow:
    return NodeRow._make(from_json(packed))


def _node_parameters(space: str, row: NodeRow) -> dict[str, Any]:
    """Only `row` is read back, since each property has a cost. The others are for queries by hand."""
    queryable = {
        name: value for name in _queryable_fields(row.type) if type(value := row.fields.get(name)) in SCALARS
    }
    own = {"space": space, "id": row.id, "type": row.type, "row": to_json(tuple(row)).decode()}
    return {"label": _label(row.type), "properties": queryable | own}


@cache
def _queryable_fields(node_type: str) -> tuple[str, ...]:
    """The fields that readers see, and `status`, which `count_by_status` counts by."""
    public = NODE_TYPES[node_type].public if node_type in NODE_TYPES else None
    return ("status", *(public.model_fields if public else ()))


@cache
def _label(node_type: str) -> str:
    return node_type.title().replace("_", "")


def _meta_from(stored: tuple[int, str]) -> SpaceMeta:
    version, packed = stored
    meta = SpaceMeta.model_validate_json(packed)
    meta.version = version
    return meta


def _tuples(rows: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """The driver packs plain tuples, but not named ones."""
    return list(map(tuple, rows))

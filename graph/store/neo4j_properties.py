"""Rows as Neo4j's labels and properties, and back."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic_core import from_json, to_json

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import NODE_TYPES
from nucleate.graph.store.rows import Commit, EdgeRow, NodeRow, SpaceWrite

SCALARS = (str, int, float, bool)
SELECTED_IN_META = ("position", "clearing", "recent")


def node_row(packed: str) -> NodeRow:
    return NodeRow._make(from_json(packed))


def _node(space: str, row: NodeRow) -> dict[str, Any]:
    """Only `row` is read back, since the cost is by the property. The others are for queries by hand."""
    shown = {name: value for name in _shown(row.type) if type(value := row.fields.get(name)) in SCALARS}
    own = {"space": space, "id": row.id, "type": row.type, "row": to_json(tuple(row)).decode()}
    return {"label": _label(row.type), "properties": shown | own}


@cache
def _shown(node_type: str) -> tuple[str, ...]:
    """The fields that readers see, and `status`, which `count_by_status` counts by."""
    public = NODE_TYPES[node_type].public if node_type in NODE_TYPES else None
    return ("status", *(public.model_fields if public else ()))


@cache
def _label(node_type: str) -> str:
    return node_type.title().replace("_", "")


def meta_from(stored: tuple[int, str]) -> SpaceMeta:
    version, packed = stored
    meta = SpaceMeta.model_validate_json(packed)
    meta.version = version
    return meta


def _head(write: SpaceWrite) -> dict[str, Any]:
    meta = write.meta
    properties = {name: getattr(meta, name) for name in SELECTED_IN_META} | {
        "head": meta.model_dump_json(exclude={"version"}),
        "lane": write.partition,
        "wake": meta.wake_at and meta.wake_at.timestamp(),
    }
    return {"name": meta.name, "version": meta.version, "properties": properties}


def plain(rows: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """The driver packs tuples, but not named ones."""
    return list(map(tuple, rows))


def commit_parameters(commit: Commit) -> dict[str, Any]:
    """What the `commit` query takes. Cursors and spaces are sorted, so that locks never deadlock."""
    folded = ("heads", "nodes", "events", "unlinked", "edges", "removed", "signals")
    purged = ("rewritten_events", "rewritten_signals", "removed_events", "removed_signals")
    lists: dict[str, list[Any]] = {name: [] for name in (*folded, *purged)}
    for write in sorted(commit.spaces, key=lambda each: each.meta.name):
        space = write.meta.name
        # A new event's edges are made with it: they need no lookup, and replace nothing.
        of_event: dict[str, list[EdgeRow]] = {row.id: [] for row in write.events}
        others: list[EdgeRow] = []
        for edge in write.edges:
            of_event.get(edge.source, others).append(edge)
        lists["heads"].append(_head(write))
        lists["nodes"] += [_node(space, row) for row in write.nodes]
        lists["events"] += [(space, plain(of_event[row.id]), *row) for row in write.events]
        lists["unlinked"] += [(space, *edge[:3]) for edge in (*others, *write.removed_edges)]
        lists["edges"] += [(space, *edge) for edge in others]
        lists["removed"] += [(space, node_id) for node_id in write.removed_nodes]
        lists["signals"] += plain(write.signals)
        lists["rewritten_events"] += [(space, *row) for row in write.rewritten_events]
        lists["rewritten_signals"] += plain(write.rewritten_signals)
        lists["removed_events"] += [(space, position) for position in write.removed_events]
        lists["removed_signals"] += [(space, seq) for seq in write.removed_signals]
    lists["removed_rejects"] = commit.removed_rejects
    cursors = plain(sorted(commit.cursors))
    return lists | {"now": commit.now, "cursors": cursors, "rejects": plain(commit.rejects)}

"""Rows as Neo4j's labels and properties, and back."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic_core import from_json, to_json

from nucleate.graph.store.rows import Commit, EdgeRow, NodeRow, SpaceWrite

JSON_SUFFIX = "__json"
"""Marks a property that holds JSON, because Neo4j has no maps or mixed lists."""


def node_row(properties: dict[str, Any]) -> NodeRow:
    node_id, kind, position, _ = (properties.pop(name) for name in ("id", "type", "position", "space"))
    fields = {
        name.removesuffix(JSON_SUFFIX): from_json(value) if name.endswith(JSON_SUFFIX) else value
        for name, value in properties.items()
    }
    return NodeRow(node_id, kind, position, fields)


def _node(space: str, row: NodeRow) -> dict[str, Any]:
    properties: dict[str, Any] = {"space": space, "id": row.id, "type": row.type, "position": row.position}
    for name, value in row.fields.items():
        if isinstance(value, dict) or (isinstance(value, list) and not set(map(type, value)) <= {str}):
            properties[name + JSON_SUFFIX] = to_json(value).decode()
        elif value is not None:
            properties[name] = value
    return {"label": _label(row.type), "properties": properties}


@cache
def _label(node_type: str) -> str:
    return node_type.title().replace("_", "")


def _head(write: SpaceWrite) -> dict[str, Any]:
    head = write.head
    indexed = {"lane": write.lane, "wake": head.wake_at and head.wake_at.timestamp()}
    properties = head.model_dump(mode="json", exclude={"name", "version"}) | indexed
    return {"name": head.name, "version": head.version, "properties": properties}


def plain(rows: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """The driver packs tuples, but not named ones."""
    return list(map(tuple, rows))


def commit_parameters(commit: Commit) -> dict[str, Any]:
    """What the `commit` query takes. Cursors and spaces are sorted, so that locks never deadlock."""
    folded = ("heads", "nodes", "events", "unlinked", "edges", "removed", "signals")
    purged = ("rewritten_events", "rewritten_signals", "removed_events", "removed_signals")
    lists: dict[str, list[Any]] = {name: [] for name in (*folded, *purged)}
    for write in sorted(commit.spaces, key=lambda each: each.head.name):
        space = write.head.name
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

"""The nodes that a command names, also after a refold has given them other ids."""

from collections.abc import Sequence

from nucleate.graph.core.derived import merge_target
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Space
from nucleate.graph.entities.entity import StoredEntity, entity_named
from nucleate.schemas import limits


def identifying_events(space: Space, node: StoredNode) -> list[str]:
    """The events that a node can be told by. A speaker may never be named, but has spoken lately."""
    evidence: list[str] = getattr(node, "evidence", [])
    if not (isinstance(node, StoredEntity) and node.speaks):
        return evidence
    own = [
        each.id
        for each in space.recent
        if entity_named(space, getattr(each.event, "speaker", "") or "") is node
    ]
    return list(dict.fromkeys(evidence + own))


def record_anchors(space: Space, logged: LoggedEvent, *node_ids: str | None) -> str | None:
    """Note the marks of each node, in an equal share of the anchors; or say which one the space lacks.

    None leaves its share blank.
    """
    room, anchors = limits.EVIDENCE_IDS // len(node_ids), list[str]()
    for node_id in node_ids:
        node = merge_target(space, node_id)
        if node_id is not None and (node is None or node.public is None):
            return f"the space has no node {node_id!r}"
        marks = identifying_events(space, node)[-room:] if node else []
        anchors += marks + [""] * (room - len(marks)) * (len(node_ids) > 1)
    logged.anchors = tuple(anchors)
    return None


def resolve_nodes(space: Space, logged: LoggedEvent, *node_ids: str) -> list[StoredNode | None]:
    room = limits.EVIDENCE_IDS // len(node_ids)
    return [
        merge_target(space, node_id)
        or _by_marks(space, node_id, logged.anchors[at * room : (at + 1) * room], room)
        for at, node_id in enumerate(node_ids)
    ]


def _by_marks(space: Space, node_id: str, anchors: Sequence[str], room: int) -> StoredNode | None:
    """The one node that fits best. Entities share events, so one must have most of them to be the same."""
    if not (wanted := set(anchors) - {""}):
        return None
    fits: dict[str, tuple[int, int]] = {}
    for node in space.nodes.values():
        if node_id.startswith(node.prefix) and not getattr(node, "merged_into", None):
            marks = set(identifying_events(space, node)[-room:])
            if len(marks & wanted) > isinstance(node, StoredEntity) * len(wanted) / 2:
                fits[node.id] = len(marks & wanted), -len(marks - wanted)
    closest = max(fits.values(), default=None)
    best = [each for each, fit in fits.items() if fit == closest]
    return space.nodes[best[0]] if len(best) == 1 else None

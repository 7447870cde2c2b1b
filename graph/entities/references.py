"""Finding the nodes that a command names, even after a refold has changed their ids.

When a command is admitted, the evidence of each node is stored with it as its anchors. If the id is unknown
in a later fold, the node whose evidence best matches the anchors is taken.
"""

from collections.abc import Sequence

from nucleate.graph.core.derived import merge_target
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Space
from nucleate.graph.entities.entity import StoredEntity, entity_named
from nucleate.schemas import limits


def record_anchors(space: Space, logged: LoggedEvent, *node_ids: str | None) -> str | None:
    """Give each node an equal share of the command's anchors. Return an error if a node is unknown.

    The share of an id that is None stays blank.
    """
    share, anchors = limits.EVIDENCE_IDS // len(node_ids), list[str]()
    for node_id in node_ids:
        node = merge_target(space, node_id)
        if node_id is not None and (node is None or node.public is None):
            return f"the space has no node {node_id!r}"
        event_ids = identifying_events(space, node)[-share:] if node else []
        anchors += event_ids + [""] * (share - len(event_ids)) * (len(node_ids) > 1)
    logged.anchors = tuple(anchors)
    return None


def resolve_nodes(space: Space, logged: LoggedEvent, *node_ids: str) -> list[StoredNode | None]:
    """Return the node that each id means now, or None where there is no such node."""
    share = limits.EVIDENCE_IDS // len(node_ids)
    return [
        merge_target(space, node_id)
        or _best_match(space, node_id, logged.anchors[at * share : (at + 1) * share], share)
        for at, node_id in enumerate(node_ids)
    ]


def identifying_events(space: Space, node: StoredNode) -> list[str]:
    """Return a node's evidence. A speaker may never be named, so their recent messages count too."""
    evidence: list[str] = getattr(node, "evidence", [])
    if not (isinstance(node, StoredEntity) and node.speaks):
        return evidence
    spoken = [
        each.id
        for each in space.recent
        if entity_named(space, getattr(each.event, "speaker", "") or "") is node
    ]
    return list(dict.fromkeys(evidence + spoken))


def _best_match(space: Space, node_id: str, anchors: Sequence[str], share: int) -> StoredNode | None:
    """Return the single best match. Entities share events, so an entity needs most of the anchors."""
    if not (wanted := set(anchors) - {""}):
        return None
    fits: dict[str, tuple[int, int]] = {}
    for node in space.nodes.values():
        if node_id.startswith(node.prefix) and not getattr(node, "merged_into", None):
            event_ids = set(identifying_events(space, node)[-share:])
            if len(event_ids & wanted) > isinstance(node, StoredEntity) * len(wanted) / 2:
                fits[node.id] = len(event_ids & wanted), -len(event_ids - wanted)
    closest = max(fits.values(), default=None)
    best = [each for each, fit in fits.items() if fit == closest]
    return space.nodes[best[0]] if len(best) == 1 else None

"""The nodes that a command names, also after a refold has given them other ids."""

from collections.abc import Sequence

from nucleate.graph.log import LoggedEvent
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.nodes.drawn import heir_of
from nucleate.graph.space import Space
from nucleate.schemas import limits


def anchor(space: Space, logged: LoggedEvent, *node_ids: str) -> str | None:
    """Note the evidence of each node, in an equal share of the anchors; or say which one the space lacks."""
    room, anchors = limits.EVIDENCE_IDS // len(node_ids), list[str]()
    for node_id in node_ids:
        node = heir_of(space, node_id)
        if node is None or node.public is None:
            return f"the space has no node {node_id!r}"
        evidence = getattr(node, "evidence", [])[-room:]
        anchors += evidence + [""] * (room - len(evidence)) * (len(node_ids) > 1)
    logged.anchors = tuple(anchors)
    return None


def named_nodes(space: Space, logged: LoggedEvent, *node_ids: str) -> list[StoredNode | None]:
    room = limits.EVIDENCE_IDS // len(node_ids)
    return [
        heir_of(space, node_id) or _by_evidence(space, node_id, logged.anchors[at * room : (at + 1) * room])
        for at, node_id in enumerate(node_ids)
    ]


def _by_evidence(space: Space, node_id: str, anchors: Sequence[str]) -> StoredNode | None:
    if not (wanted := set(anchors) - {""}):
        return None
    shares = [
        (len(wanted.intersection(getattr(node, "evidence", ()))), node.id)
        for node in space.nodes.values()
        if node_id.startswith(node.prefix)
    ]
    shared, heir = max(shares, default=(0, ""))
    return heir_of(space, heir) if shared else None

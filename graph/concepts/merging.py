"""Merging one cluster or entity into another. `review` decides when two clusters are duplicates."""

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import allocate_slot
from nucleate.graph.core.derived import (
    KEPT_APART,
    Mergeable,
    edges_of,
    merge_target_of_type,
    withdraw_proposal,
)
from nucleate.graph.core.history import record
from nucleate.graph.core.node import EdgeKey
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.quotes import best_of
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.entities.tuning import ACTIVE_SITTINGS
from nucleate.schemas import EdgeType, limits


def merge(step: Step, target: Mergeable, merged: Mergeable, why: str) -> None:
    """Merge a node into `target`. It keeps its id and its events' edges, and the id resolves to `target`."""
    was_visible = merged.caption
    for each in (target, merged):
        withdraw_proposal(step, each)
    _move_edges(step, target, merged)
    merged.merged_into = target.id
    target.extend_span(merged.first_at, merged.last_at)
    target.size += merged.size
    target.evidence = list(dict.fromkeys(merged.evidence + target.evidence))[-limits.EVIDENCE_IDS :]
    target.quotes = best_of(target.quotes, merged.quotes, max(len(target.quotes), len(merged.quotes)))
    merged.quotes = ()
    _move_exclusions(step, target, merged)
    if merged.named and not target.named:
        target.title, target.named = merged.title, True
    if isinstance(target, Cluster) and isinstance(merged, Cluster):
        _merge_clusters(step, target, merged)
    elif isinstance(target, StoredEntity) and isinstance(merged, StoredEntity):
        _merge_entities(step, target, merged)
    step.save(merged)
    step.save(target)
    step.link(target.id, EdgeType.DERIVED_FROM, merged.id)
    record(step, merged.id, "compression", "merged", why, target.id)
    if was_visible:
        step.announce(f"{merged.type}.merged", merged, why)


def _move_exclusions(step: Step, target: Mergeable, merged: Mergeable) -> None:
    """Give `target` the merged node's `apart` and `unlinked`, and update the nodes on the other side."""
    for field in ("apart", "unlinked"):
        for node_id in getattr(merged, field):
            if (excluded := merge_target_of_type(step.space, Mergeable, node_id)) and excluded is not target:
                for one, other in ((target, excluded), (excluded, target)):
                    setattr(one, field, (*getattr(one, field), other.id)[-KEPT_APART:])
                step.save(excluded)


def _move_edges(step: Step, target: Mergeable, merged: Mergeable) -> None:
    for key, weight in edges_of(step.space, merged.id):
        step.set_edge(key, None)
        ends = [target.id if end == merged.id else end for end in (key.source, key.target)]
        if key.type == EdgeType.RELATED_TO and all(
            isinstance(step.space.nodes[end], Mergeable) for end in ends
        ):
            ends.sort()
        if ends[0] != ends[1]:
            moved = EdgeKey(ends[0], key.type, ends[1])
            step.set_edge(
                moved, max(weight, step.space.edges_at(target.id, EdgeType(key.type)).get(moved, 0))
            )
        if (child := step.space.get(Cluster, key.source)) and child.parent == merged.id == key.target:
            child.parent = None if child is target else target.id
            step.save(child)


def _merge_clusters(step: Step, target: Cluster, merged: Cluster) -> None:
    if merged.total:
        target.summed *= bool(target.total)
        target.add_vectors(merged.sum.astype("<f4"), merged.summed)
    when = max(target.mass.as_of, merged.mass.as_of)
    target.mass = target.mass._replace(value=target.mass.at(when) + merged.mass.at(when), as_of=when)
    target.set_emotion(max(target.emotion, merged.emotion), profile_of(step.space).half_life_days)
    if target.status == "forming" and merged.status == "active":
        target.status, target.crystallized_at, target.why = "active", merged.crystallized_at, merged.why
    target.faded, target.words = target.faded and merged.faded, target.words or merged.words
    target.whole |= merged.whole
    target.parent = target.parent or (merged.parent if merged.parent != target.id else None)
    merged.status, merged.slot, merged.parent, merged.total, merged.samples = "merged", None, None, b"", {}
    step.save(merged)
    if target.slot is None and target.total:
        target.slot = allocate_slot(step)


def _merge_entities(step: Step, target: StoredEntity, merged: StoredEntity) -> None:
    names = dict.fromkeys((*target.aliases, merged.title, *merged.aliases))
    target.keys += merged.keys
    target.aliases = tuple(name for name in names if name != target.title)
    target.kind = merged.kind if target.kind == "thing" else target.kind
    target.speaks, target.sittings = target.speaks or merged.speaks, target.sittings + merged.sittings
    target.saga, target.episodes = target.saga or merged.saga, target.episodes or merged.episodes
    if merged.status == "active" or target.sittings >= ACTIVE_SITTINGS:
        target.status = "active"
    for other_id in dict.fromkeys([*merged.bridges, target.id]):
        if (other := step.space.get(StoredEntity, other_id)) and (shared := other.bridges.pop(merged.id, 0)):
            if other is not target:
                other.bridges[target.id] = target.bridges[other.id] = other.bridges.get(target.id, 0) + shared
            step.save(other)
    merged.status, merged.keys, merged.bridges = "merged", (), {}

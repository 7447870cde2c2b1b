"""Compression: making two nodes one, or proposing to."""

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import free_slot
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


def merge(step: Step, survivor: Mergeable, gone: Mergeable, why: str) -> None:
    """`gone` keeps its id and its own events' edges, and resolves to `heir`, which takes over the rest."""
    known = gone.caption
    for each in (survivor, gone):
        withdraw_proposal(step, each)
    _move_edges(step, survivor, gone)
    gone.merged_into = survivor.id
    survivor.extend_span(gone.first_at, gone.last_at)
    survivor.size += gone.size
    survivor.evidence = list(dict.fromkeys(gone.evidence + survivor.evidence))[-limits.EVIDENCE_IDS :]
    survivor.quotes, gone.quotes = (
        best_of(survivor.quotes, gone.quotes, max(len(survivor.quotes), len(gone.quotes))),
        (),
    )
    _hand_over_refusals(step, survivor, gone)
    if gone.named and not survivor.named:
        survivor.title, survivor.named = gone.title, True
    if isinstance(survivor, Cluster) and isinstance(gone, Cluster):
        _merge_clusters(step, survivor, gone)
    elif isinstance(survivor, StoredEntity) and isinstance(gone, StoredEntity):
        _merge_entities(step, survivor, gone)
    step.save(gone)
    step.save(survivor)
    step.link(survivor.id, EdgeType.DERIVED_FROM, gone.id)
    record(step, gone.id, "compression", "merged", why, survivor.id)
    if known:
        step.announce(f"{gone.type}.merged", gone, why)


def _hand_over_refusals(step: Step, survivor: Mergeable, gone: Mergeable) -> None:
    """Both sides of a refusal may be merged into others in turn, so each must name the other's heir."""
    for field in ("apart", "unlinked"):
        for node_id in getattr(gone, field):
            if (far := merge_target_of_type(step.space, Mergeable, node_id)) and far is not survivor:
                for one, other in ((survivor, far), (far, survivor)):
                    setattr(one, field, (*getattr(one, field), other.id)[-KEPT_APART:])
                step.save(far)


def _move_edges(step: Step, survivor: Mergeable, gone: Mergeable) -> None:
    for key, weight in edges_of(step.space, gone.id):
        step.set_edge(key, None)
        ends = [survivor.id if end == gone.id else end for end in (key.source, key.target)]
        if key.type == EdgeType.RELATED_TO and all(
            isinstance(step.space.nodes[end], Mergeable) for end in ends
        ):
            ends.sort()
        if ends[0] != ends[1]:
            moved = EdgeKey(ends[0], key.type, ends[1])
            step.set_edge(
                moved, max(weight, step.space.edges_at(survivor.id, EdgeType(key.type)).get(moved, 0))
            )
        if (child := step.space.get(Cluster, key.source)) and child.parent == gone.id == key.target:
            child.parent = None if child is survivor else survivor.id
            step.save(child)


def _merge_clusters(step: Step, survivor: Cluster, gone: Cluster) -> None:
    if gone.total:
        survivor.summed *= bool(survivor.total)
        survivor.add_vectors(gone.sum.astype("<f4"), gone.summed)
    when = max(survivor.mass.as_of, gone.mass.as_of)
    survivor.mass = survivor.mass._replace(value=survivor.mass.at(when) + gone.mass.at(when), as_of=when)
    survivor.feel(max(survivor.emotion, gone.emotion), profile_of(step.space).half_life_days)
    if survivor.status == "forming" and gone.status == "active":
        survivor.status, survivor.crystallized_at, survivor.why = "active", gone.crystallized_at, gone.why
    survivor.faded, survivor.words = survivor.faded and gone.faded, survivor.words or gone.words
    survivor.whole |= gone.whole
    survivor.parent = survivor.parent or (gone.parent if gone.parent != survivor.id else None)
    gone.status, gone.slot, gone.parent, gone.total, gone.samples = "merged", None, None, b"", {}
    step.save(gone)
    if survivor.slot is None and survivor.total:
        survivor.slot = free_slot(step)


def _merge_entities(step: Step, survivor: StoredEntity, gone: StoredEntity) -> None:
    names = dict.fromkeys((*survivor.aliases, gone.title, *gone.aliases))
    survivor.keys, survivor.aliases = (
        survivor.keys + gone.keys,
        tuple(name for name in names if name != survivor.title),
    )
    survivor.kind = gone.kind if survivor.kind == "thing" else survivor.kind
    survivor.speaks, survivor.sittings = survivor.speaks or gone.speaks, survivor.sittings + gone.sittings
    survivor.saga, survivor.episodes = survivor.saga or gone.saga, survivor.episodes or gone.episodes
    if gone.status == "active" or survivor.sittings >= ACTIVE_SITTINGS:
        survivor.status = "active"
    for other_id in dict.fromkeys([*gone.bridges, survivor.id]):
        if (other := step.space.get(StoredEntity, other_id)) and (shared := other.bridges.pop(gone.id, 0)):
            if other is not survivor:
                other.bridges[survivor.id] = survivor.bridges[other.id] = (
                    other.bridges.get(survivor.id, 0) + shared
                )
            step.save(other)
    gone.status, gone.keys, gone.bridges = "merged", (), {}

"""Compression: making two nodes one, or proposing to."""

from nucleate.graph import tuning
from nucleate.graph.changes import EdgeKey
from nucleate.graph.history import record
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.drawn import Mergeable, live_heir
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.nodes.proposal import StoredProposal
from nucleate.graph.preferences import profile_of
from nucleate.graph.quotes import best_of
from nucleate.graph.step import Step
from nucleate.graph.upkeep.clusters import free_slot
from nucleate.graph.upkeep.linking import edges_of
from nucleate.schemas import EdgeType, limits


def are_apart(one: Mergeable, other: Mergeable) -> bool:
    return other.id in one.apart or one.id in other.apart


def merge(step: Step, heir: Mergeable, gone: Mergeable, why: str) -> None:
    """`gone` keeps its id and its own events' edges, and resolves to `heir`, which takes over the rest."""
    known = gone.caption
    for each in (heir, gone):
        withdraw(step, each)
    _move_edges(step, heir, gone)
    gone.merged_into = heir.id
    heir.span(gone.first_at, gone.last_at)
    heir.size += gone.size
    heir.evidence = list(dict.fromkeys(gone.evidence + heir.evidence))[-limits.EVIDENCE_IDS :]
    heir.quotes, gone.quotes = best_of(heir.quotes, gone.quotes, max(len(heir.quotes), len(gone.quotes))), ()
    _hand_over_refusals(step, heir, gone)
    if gone.named and not heir.named:
        heir.title, heir.named = gone.title, True
    if isinstance(heir, Cluster) and isinstance(gone, Cluster):
        _merge_clusters(step, heir, gone)
    elif isinstance(heir, StoredEntity) and isinstance(gone, StoredEntity):
        _merge_entities(step, heir, gone)
    step.save(gone)
    step.save(heir)
    step.link(heir.id, EdgeType.DERIVED_FROM, gone.id)
    record(step, gone.id, "compression", "merged", why, heir.id)
    if known:
        step.announce(f"{gone.type}.merged", gone, why)


def _hand_over_refusals(step: Step, heir: Mergeable, gone: Mergeable) -> None:
    """Both sides of a refusal may be merged into others in turn, so each must name the other's heir."""
    for field in ("apart", "unlinked"):
        for node_id in getattr(gone, field):
            if (far := live_heir(step.space, Mergeable, node_id)) and far is not heir:
                for one, other in ((heir, far), (far, heir)):
                    setattr(one, field, (*getattr(one, field), other.id)[-tuning.KEPT_APART :])
                step.save(far)


def _move_edges(step: Step, heir: Mergeable, gone: Mergeable) -> None:
    for key, weight in edges_of(step.space, gone.id):
        step.set_edge(key, None)
        ends = [heir.id if end == gone.id else end for end in (key.source, key.target)]
        if key.type == EdgeType.RELATED_TO and all(
            isinstance(step.space.nodes[end], Mergeable) for end in ends
        ):
            ends.sort()
        if ends[0] != ends[1]:
            moved = EdgeKey(ends[0], key.type, ends[1])
            step.set_edge(moved, max(weight, step.space.edges_at(heir.id, EdgeType(key.type)).get(moved, 0)))
        if (child := step.space.get(Cluster, key.source)) and child.parent == gone.id == key.target:
            child.parent = None if child is heir else heir.id
            step.save(child)


def _merge_clusters(step: Step, heir: Cluster, gone: Cluster) -> None:
    if gone.total:
        heir.summed *= bool(heir.total)
        heir.add_vectors(gone.sum.astype("<f4"), gone.summed)
    when = max(heir.mass.as_of, gone.mass.as_of)
    heir.mass = heir.mass._replace(value=heir.mass.at(when) + gone.mass.at(when), as_of=when)
    heir.feel(max(heir.emotion, gone.emotion), profile_of(step.space).half_life_days)
    if heir.status == "forming" and gone.status == "active":
        heir.status, heir.crystallized_at, heir.why = "active", gone.crystallized_at, gone.why
    heir.faded, heir.words = heir.faded and gone.faded, heir.words or gone.words
    heir.whole |= gone.whole
    heir.parent = heir.parent or (gone.parent if gone.parent != heir.id else None)
    gone.status, gone.slot, gone.parent, gone.total, gone.samples = "merged", None, None, b"", {}
    step.save(gone)
    if heir.slot is None and heir.total:
        heir.slot = free_slot(step)


def _merge_entities(step: Step, heir: StoredEntity, gone: StoredEntity) -> None:
    names = dict.fromkeys((*heir.aliases, gone.title, *gone.aliases))
    heir.keys, heir.aliases = heir.keys + gone.keys, tuple(name for name in names if name != heir.title)
    heir.kind = gone.kind if heir.kind == "thing" else heir.kind
    heir.speaks, heir.sittings = heir.speaks or gone.speaks, heir.sittings + gone.sittings
    heir.saga, heir.episodes = heir.saga or gone.saga, heir.episodes or gone.episodes
    if gone.status == "active" or heir.sittings >= tuning.ACTIVE_SITTINGS:
        heir.status = "active"
    for other_id in dict.fromkeys([*gone.bridges, heir.id]):
        if (other := step.space.get(StoredEntity, other_id)) and (shared := other.bridges.pop(gone.id, 0)):
            if other is not heir:
                other.bridges[heir.id] = heir.bridges[other.id] = other.bridges.get(heir.id, 0) + shared
            step.save(other)
    gone.status, gone.keys, gone.bridges = "merged", (), {}


def propose(step: Step, node: Mergeable, other: Mergeable, why: str) -> None:
    """A node is in one proposal at a time."""
    if node.proposal or other.proposal or are_apart(node, other):
        return
    title = f'Merge "{other.title}" into "{node.title}"?'
    proposal = StoredProposal(
        id=step.new_id(StoredProposal), title=title, node=node.id, other=other.id, why=why, last_at=step.at
    )
    step.save(proposal)
    for each in (node, other):
        each.proposal = proposal.id
        step.save(each)
        step.link(proposal.id, EdgeType.DERIVED_FROM, each.id)
    record(step, other.id, "compression", "proposed", why, node.id)
    step.announce("merge.proposed", proposal, why)


def withdraw(step: Step, node: Mergeable) -> None:
    """Drop the proposal that a node is in."""
    if proposal := step.space.get(StoredProposal, node.proposal):
        step.remove(proposal)
        for each in (step.space.nodes[proposal.node], step.space.nodes[proposal.other]):
            assert isinstance(each, Mergeable)
            each.proposal = None
            step.save(each)

"""Nodes that are derived from many events, the edges between them, and proposals to merge two of them."""

from datetime import datetime
from typing import Literal, TypeVar

from nucleate.graph.core.history import record
from nucleate.graph.core.node import EdgeKey, StoredNode
from nucleate.graph.core.quotes import Quotes
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.schemas import EdgeType, Proposal

MAX_EDGES_OF_A_TYPE = 8
KEPT_APART = 32
"""How many ids a node keeps in each of `apart` and `unlinked`."""


class DerivedNode(StoredNode):
    title: str = ""
    named: bool = False
    """The owner chose the title, so no rule changes it."""

    read_from: tuple[str, ...] = ()
    """The events from which a language model wrote the title. While there are any, no rule changes it."""

    first_at: datetime
    last_at: datetime
    evidence: list[str]
    quotes: Quotes = ()

    def extend_span(self, *moments: datetime) -> None:
        """Widen the range from `first_at` to `last_at` so that it includes these moments."""
        for moment in moments:
            if moment > self.last_at:
                self.last_at = moment
            elif moment < self.first_at:
                self.first_at = moment


class Mergeable(DerivedNode):
    size: int = 0
    merged_into: str | None = None
    apart: tuple[str, ...] = ()
    """The nodes that the owner has said must not be merged with this one."""

    unlinked: tuple[str, ...] = ()
    """The nodes that the owner has said must not be linked to this one."""

    proposal: str | None = None


MergeableT = TypeVar("MergeableT", bound=Mergeable)


def merge_target(space: Space, node_id: str | None) -> StoredNode | None:
    """Return the node with this id or, if it was merged, the node that it was merged into."""
    node = space.nodes.get(node_id or "")
    while isinstance(node, Mergeable) and node.merged_into:
        node = space.nodes[node.merged_into]
    return node


def merge_target_of_type(space: Space, kind: type[MergeableT], node_id: str | None) -> MergeableT | None:
    node = merge_target(space, node_id)
    return node if isinstance(node, kind) else None


def edges_of(space: Space, node_id: str) -> list[tuple[EdgeKey, float]]:
    """Return all of a node's edges with other nodes, in a fixed order."""
    return sorted(edge for kind in EdgeType for edge in space.edges_at(node_id, kind).items())


def may_link(one: Mergeable, other: Mergeable) -> bool:
    return one is not other and other.id not in one.unlinked and one.id not in other.unlinked


def connect(step: Step, source: Mergeable, kind: EdgeType, target: Mergeable, why: str) -> None:
    """Add an edge while both ends have room for another of its type. RELATED_TO has no direction."""
    if kind is EdgeType.RELATED_TO and source.id > target.id:
        source, target = target, source
    edges = [step.space.edges_at(each.id, kind) for each in (source, target)]
    known = EdgeKey(source.id, kind, target.id) in edges[0]
    if not known and may_link(source, target) and max(map(len, edges)) < MAX_EDGES_OF_A_TYPE:
        step.link(source.id, kind, target.id)
        record(step, source.id, "completion", "linked", why, target.id)


class StoredProposal(StoredNode, Proposal):
    prefix = "proposal-"
    public = Proposal
    plural = "proposals"

    type: Literal["proposal"] = "proposal"


def are_apart(one: Mergeable, other: Mergeable) -> bool:
    return other.id in one.apart or one.id in other.apart


def propose(step: Step, node: Mergeable, other: Mergeable, why: str) -> None:
    """Propose merging `other` into `node`, unless either is in a proposal already."""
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


def withdraw_proposal(step: Step, node: Mergeable) -> None:
    """Remove the proposal that a node is in, if there is one."""
    if proposal := step.space.get(StoredProposal, node.proposal):
        step.remove(proposal)
        for each in (step.space.nodes[proposal.node], step.space.nodes[proposal.other]):
            assert isinstance(each, Mergeable)
            each.proposal = None
            step.save(each)

"""The owner removes an edge that the graph got wrong."""

from nucleate.graph import tuning
from nucleate.graph.checks import check
from nucleate.graph.history import record
from nucleate.graph.ids import event_node_id
from nucleate.graph.log import LoggedEvent
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.drawn import Drawn, Mergeable, heir_of
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.rules import Stage, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.upkeep.clusters import retitle
from nucleate.graph.upkeep.linking import edges_of
from nucleate.graph.upkeep.naming import anchor, named_nodes
from nucleate.schemas import EdgeType, Unlink, limits

WHY = "The owner unlinked them."


@check(Unlink)
def are_linked(space: Space, logged: LoggedEvent) -> str | None:
    """A loaded space knows only a node's latest events, so an older event's link is taken on trust."""
    command = logged.event
    assert isinstance(command, Unlink)
    node, other = heir_of(space, command.node), heir_of(space, command.other)
    if node and other and not any(other.id in key for key, _ in edges_of(space, node.id)):
        return "no edge joins them"
    if node and not other and _lacks(node, command.other):
        return f"{command.other!r} is no node, and no event of {command.node!r}"
    return anchor(space, logged, command.node, command.other if other else None)


def _lacks(node: StoredNode, event_id: str) -> bool:
    evidence = getattr(node, "evidence", [])
    complete = getattr(node, "size", 0) <= len(evidence) < limits.EVIDENCE_IDS
    return complete and event_id not in evidence


@rule(Stage.FOLLOW, Unlink)
def unlink(step: Step) -> None:
    command = step.event
    assert isinstance(command, Unlink)
    node, other = named_nodes(step.space, step.logged, command.node, command.other)
    if node and other and node is not other:
        _part_nodes(step, node, other)
    elif node:
        _part_event(step, node, command.other)


def _part_nodes(step: Step, node: StoredNode, other: StoredNode) -> None:
    for key, _ in edges_of(step.space, node.id):
        if other.id in key:
            step.set_edge(key, None)
    for one, far in ((node, other), (other, node)):
        if isinstance(one, Mergeable):
            one.unlinked = (*one.unlinked, far.id)[-tuning.KEPT_APART :]
            if isinstance(one, Cluster) and one.parent == far.id:
                one.parent = None
            if isinstance(one, StoredEntity):
                one.bridges.pop(far.id, None)
            step.save(one)
    record(step, node.id, "compression", "unlinked", WHY, other.id)


def _part_event(step: Step, node: StoredNode, event_id: str) -> None:
    """The edge may lead to a node that this one has absorbed."""
    derived = [key.target for key in sorted(step.space.edges_at(node.id, EdgeType.DERIVED_FROM))]
    for target in {node.id, *(each for each in derived if heir_of(step.space, each) is node)}:
        for kind in (EdgeType.GROUNDS, EdgeType.REINFORCES):
            step.unlink(event_node_id(event_id), kind, target)
    if event_id in (evidence := getattr(node, "evidence", [])):
        evidence.remove(event_id)
        if isinstance(node, Mergeable):
            node.size = max(0, node.size - 1)
    if isinstance(node, Drawn):
        node.quotes = tuple(quote for quote in node.quotes if quote.event != event_id)
    if isinstance(node, Cluster):
        node.samples.pop(event_id, None)
        retitle(step, node)
    step.save(node)
    record(step, node.id, "compression", "unlinked", f"The owner unlinked the event {event_id!r}.")

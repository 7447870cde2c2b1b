"""The owner's edits of the graph: merge, separate, rename, alias and unlink."""

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import retitle
from nucleate.graph.concepts.merging import merge
from nucleate.graph.core.derived import (
    KEPT_APART,
    DerivedNode,
    Mergeable,
    edges_of,
    merge_target,
    withdraw_proposal,
)
from nucleate.graph.core.history import record
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import StoredEntity, create_entity, entity_named
from nucleate.graph.entities.references import identifying_events, record_anchors, resolve_nodes
from nucleate.graph.episodes.nodes import StoredThread
from nucleate.language.reader.names import key_of, phrases_in
from nucleate.language.text import READ_CHARACTERS
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Alias, EdgeType, Merge, Rename, Separate, Unlink, limits


def _pair(nodes: list[StoredNode | None]) -> tuple[Mergeable, Mergeable] | None:
    one, other = nodes
    if isinstance(one, Mergeable) and isinstance(other, type(one)) and one is not other:
        return one, other
    return None


def check_merge_or_separate(space: Space, logged: LoggedEvent[Merge | Separate]) -> str | None:
    ids = logged.event.node, logged.event.other
    fits = _pair([merge_target(space, each) for each in ids])
    return record_anchors(space, logged, *ids) or (None if fits else "it takes two concepts, or two entities")


def merge_or_separate(step: Step[Merge | Separate]) -> None:
    command = step.event
    if (pair := _pair(resolve_nodes(step.space, step.logged, command.node, command.other))) is None:
        return
    node, other = pair
    if isinstance(command, Merge):
        if isinstance(node, Cluster):
            node.whole = True
        merge(step, node, other, "The owner merged them.")
        return
    if node.proposal == other.proposal:
        withdraw_proposal(step, node)
    for one, counterpart in (pair, pair[::-1]):
        one.apart = (*one.apart, counterpart.id)[-KEPT_APART:]
        step.save(one)
    record(step, node.id, "compression", "separated", "The owner said that they differ.", other.id)


def _has_title(node: object) -> bool:
    return isinstance(node, DerivedNode) and not isinstance(node, StoredThread)


def check_rename(space: Space, logged: LoggedEvent[Rename]) -> str | None:
    fits = _has_title(merge_target(space, logged.event.node))
    return record_anchors(space, logged, logged.event.node) or (
        None if fits else "it is no concept, entity, episode or saga"
    )


def rename(step: Step[Rename]) -> None:
    (node,) = resolve_nodes(step.space, step.logged, step.event.node)
    if isinstance(node, DerivedNode) and _has_title(node):
        record(step, node.id, "compression", "renamed", f'The owner renamed it from "{node.title}".')
        node.title, node.named = one_line(step.event.title), True
        step.save(node)


def check_alias(space: Space, logged: LoggedEvent[Alias]) -> str | None:
    names = logged.event.name, logged.event.alias
    if not all(key_of(one_line(name)) for name in names):
        return "a name needs a letter or a digit"
    known = [entity for name in names if (entity := entity_named(space, name))]
    logged.anchors = tuple(
        [each for entity in known for each in identifying_events(space, entity)][-limits.EVIDENCE_IDS :]
    )
    return None


def alias(step: Step[Alias]) -> None:
    """Make two names mean one entity. It uses names and not ids, so a refold gives the same result."""
    command = step.event
    if not all(key_of(one_line(name)) for name in (command.name, command.alias)):
        return
    entity, other = (entity_named(step.space, name) for name in (command.name, command.alias))
    if entity and other and entity is not other:
        merge(step, entity, other, "The owner said that both names mean one thing.")
        return
    if (known := entity or other) is None:
        known = create_entity(step, command.name)
        _cite_recent(step, known, known.keys[0])
    for name in map(one_line, (command.name, command.alias)):
        if key_of(name) not in known.keys:
            known.keys, known.aliases = (*known.keys, key_of(name)), (*known.aliases, name)
            record(step, known.id, "compression", "aliased", f'The owner also calls it "{name}".')
            _cite_recent(step, known, key_of(name))
    step.save(known)


def _cite_recent(step: Step, entity: StoredEntity, key: str) -> None:
    """Cite the recent events that used the name before it was known to be a name."""
    for logged in step.space.recent:
        text = logged.event.wording[:READ_CHARACTERS]
        if logged.id not in entity.evidence and key in phrases_in(text, key.count(" ") + 1):
            entity.size += 1
            entity.extend_span(logged.at)
            step.cite(entity, logged.id)


def check_unlink(space: Space, logged: LoggedEvent[Unlink]) -> str | None:
    """A loaded space knows only a node's latest events, so a link to an older event is assumed to exist."""
    command = logged.event
    node, other = merge_target(space, command.node), merge_target(space, command.other)
    if node and other and not any(other.id in key for key, _ in edges_of(space, node.id)):
        return "no edge joins them"
    if node and not other and _lacks(node, command.other):
        return f"{command.other!r} is no node, and no event of {command.node!r}"
    return record_anchors(space, logged, command.node, command.other if other else None)


def _lacks(node: StoredNode, event_id: str) -> bool:
    evidence = getattr(node, "evidence", [])
    complete = getattr(node, "size", 0) <= len(evidence) < limits.EVIDENCE_IDS
    return complete and event_id not in evidence


def unlink(step: Step[Unlink]) -> None:
    node, other = resolve_nodes(step.space, step.logged, step.event.node, step.event.other)
    if node and other and node is not other:
        _unlink_nodes(step, node, other)
    elif node:
        _unlink_event(step, node, step.event.other)


def _unlink_nodes(step: Step, node: StoredNode, other: StoredNode) -> None:
    for key, _ in edges_of(step.space, node.id):
        if other.id in key:
            step.set_edge(key, None)
    for one, counterpart in ((node, other), (other, node)):
        if isinstance(one, Mergeable):
            one.unlinked = (*one.unlinked, counterpart.id)[-KEPT_APART:]
            if isinstance(one, Cluster) and one.parent == counterpart.id:
                one.parent = None
            if isinstance(one, StoredEntity):
                one.bridges.pop(counterpart.id, None)
            step.save(one)
    record(step, node.id, "compression", "unlinked", "The owner unlinked them.", other.id)


def _unlink_event(step: Step, node: StoredNode, event_id: str) -> None:
    """Remove the event's edge to the node, or to any node that was merged into it."""
    derived = [key.target for key in sorted(step.space.edges_at(node.id, EdgeType.DERIVED_FROM))]
    for target in {node.id, *(each for each in derived if merge_target(step.space, each) is node)}:
        step.uncite(target, event_id)
    if event_id in (evidence := getattr(node, "evidence", [])):
        evidence.remove(event_id)
        if isinstance(node, Mergeable):
            node.size = max(0, node.size - 1)
    if isinstance(node, DerivedNode):
        node.quotes = tuple(quote for quote in node.quotes if quote.event != event_id)
    if isinstance(node, Cluster):
        node.samples.pop(event_id, None)
        retitle(step, node)
    step.save(node)
    record(step, node.id, "compression", "unlinked", f"The owner unlinked the event {event_id!r}.")

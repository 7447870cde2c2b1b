"""The owner's own rewrites: merge, separate, rename, unlink and alias."""

from nucleate.graph import tuning
from nucleate.graph.checks import check
from nucleate.graph.history import record
from nucleate.graph.log import LoggedEvent
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.drawn import Drawn, Mergeable, heir_of
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.nodes.thread import StoredThread
from nucleate.graph.rules import Stage, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.upkeep.merging import merge, withdraw
from nucleate.graph.upkeep.names import entity_named, found_entity
from nucleate.graph.upkeep.naming import anchor, marks_of, named_nodes
from nucleate.language.lines import one_line
from nucleate.language.names import key_of, phrases_in
from nucleate.language.words import READ_CHARACTERS
from nucleate.schemas import Alias, Merge, Rename, Separate, limits


def _pair(nodes: list[object]) -> tuple[Mergeable, Mergeable] | None:
    one, other = nodes
    if isinstance(one, Mergeable) and isinstance(other, type(one)) and one is not other:
        return one, other
    return None


@check(Merge)
@check(Separate)
def are_of_a_kind(space: Space, logged: LoggedEvent) -> str | None:
    assert isinstance(logged.event, Merge | Separate)
    ids = logged.event.node, logged.event.other
    unfit = (
        None if _pair([heir_of(space, each) for each in ids]) else "it takes two concepts, or two entities"
    )
    return anchor(space, logged, *ids) or unfit


@rule(Stage.FOLLOW, Merge, Separate)
def merge_or_separate(step: Step) -> None:
    command = step.event
    assert isinstance(command, Merge | Separate)
    if (pair := _pair([*named_nodes(step.space, step.logged, command.node, command.other)])) is None:
        return
    node, other = pair
    if isinstance(command, Merge):
        if isinstance(node, Cluster):
            node.whole = True
        merge(step, node, other, "The owner merged them.")
        return
    if node.proposal == other.proposal:
        withdraw(step, node)
    for one, far in (pair, pair[::-1]):
        one.apart = (*one.apart, far.id)[-tuning.KEPT_APART :]
        step.save(one)
    record(step, node.id, "compression", "separated", "The owner said that they differ.", other.id)


def _has_title(node: object) -> bool:
    return isinstance(node, Drawn) and not isinstance(node, StoredThread)


@check(Rename)
def can_be_renamed(space: Space, logged: LoggedEvent) -> str | None:
    assert isinstance(logged.event, Rename)
    fits = _has_title(heir_of(space, logged.event.node))
    return anchor(space, logged, logged.event.node) or (
        None if fits else "it is no concept, entity, episode or saga"
    )


@rule(Stage.FOLLOW, Rename)
def rename(step: Step) -> None:
    assert isinstance(step.event, Rename)
    (node,) = named_nodes(step.space, step.logged, step.event.node)
    if isinstance(node, Drawn) and _has_title(node):
        record(step, node.id, "compression", "renamed", f'The owner renamed it from "{node.title}".')
        node.title, node.named = one_line(step.event.title), True
        step.save(node)


@check(Alias)
def are_names(space: Space, logged: LoggedEvent) -> str | None:
    assert isinstance(logged.event, Alias)
    names = logged.event.name, logged.event.alias
    if not all(key_of(one_line(name)) for name in names):
        return "a name needs a letter or a digit"
    known = [entity for name in names if (entity := entity_named(space, name))]
    logged.anchors = tuple(
        [each for entity in known for each in marks_of(space, entity)][-limits.EVIDENCE_IDS :]
    )
    return None


@rule(Stage.FOLLOW, Alias)
def alias(step: Step) -> None:
    """It goes by names and not by ids, so it holds in any refold."""
    command = step.event
    assert isinstance(command, Alias)
    if not all(key_of(one_line(name)) for name in (command.name, command.alias)):
        return
    entity, other = (entity_named(step.space, name) for name in (command.name, command.alias))
    if entity and other and entity is not other:
        merge(step, entity, other, "The owner said that both names mean one thing.")
        return
    if (known := entity or other) is None:
        known = found_entity(step, command.name)
        _cite_lately(step, known, known.keys[0])
    for name in map(one_line, (command.name, command.alias)):
        if key_of(name) not in known.keys:
            known.keys, known.aliases = (*known.keys, key_of(name)), (*known.aliases, name)
            record(step, known.id, "compression", "aliased", f'The owner also calls it "{name}".')
            _cite_lately(step, known, key_of(name))
    step.save(known)


def _cite_lately(step: Step, entity: StoredEntity, key: str) -> None:
    """The last few events used the name before it was known to be one."""
    for logged in step.space.recent:
        if logged.id not in entity.evidence and key in phrases_in(
            logged.event.wording[:READ_CHARACTERS], key.count(" ") + 1
        ):
            entity.size += 1
            entity.span(logged.at)
            step.cite(entity.id, entity.evidence, logged.id)

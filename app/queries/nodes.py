"""Looking at nodes by kind, by id, and through their history."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.core.derived import Mergeable, edges_of, merge_target
from nucleate.graph.core.history import StoredRewrite
from nucleate.graph.core.ids import ARCHIVE_PREFIX, is_event
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.pipeline import NODE_TYPES
from nucleate.graph.core.space import Space
from nucleate.graph.entities.entity import entity_named
from nucleate.graph.facts.queries import facts_by_entity, facts_in
from nucleate.graph.recall.activation import evidence_of
from nucleate.graph.recall.retrieval import EVENTS
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.queries.evidence import absorbed_by, fill_evidence
from nucleate.schemas import EdgeType, Entity, Fact, Node, Rewrite
from nucleate.schemas.moments import EPOCH
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.codec import event_from, node_from
from nucleate.streams.core.pages import log_backwards

GROWTH = {
    "GROUNDS": ("founded", "This event began it."),
    "REINFORCES": ("reinforced", "This event added to it."),
}


def kinds() -> dict[str, type[StoredNode]]:
    return {kind.plural: kind for kind in NODE_TYPES.values() if kind.plural}


class NodeQueries:
    def __init__(self, store: Store, cache: SpaceCache) -> None:
        self._store, self._cache = store, cache

    def browse(
        self, name: str, kind: str, entity: str | None, limit: int, offset: int, *, masked: bool = False
    ) -> list[Node]:
        """Latest first. Only the plain list of events is the record itself, and has their secrets."""
        if kind != EVENTS and kind not in kinds():
            raise ValueError(
                f"There is no kind {kind!r}. Choose from {', '.join([EVENTS, *sorted(kinds())])}."
            )
        space = self._cache.current(name)
        about = None if entity is None else merge_target(space, entity) or entity_named(space, entity)
        if entity is not None and about is None:
            return []
        if kind == EVENTS:
            rows = reversed(self._cited(space, about)) if about else log_backwards(self._store, space.meta)
            events = (logged for logged in map(event_from, rows) if about or logged.event.in_graph)
            page = map(space.masked, islice(events, offset, offset + limit))
            return [logged.view(unmasked=not (masked or about)) for logged in page]
        nodes = [node for node in space.every(kinds()[kind]) if not getattr(node, "merged_into", None)]
        nodes.sort(key=lambda node: (getattr(node, "last_at", 0), node.id), reverse=True)
        if about:
            near = self._near(space, about)
            nodes = [node for node in nodes if node.id in near]
        return self._views(space, nodes[offset : offset + limit])

    def node(self, name: str, node_id: str) -> Node | None:
        space = self._cache.current(name)
        node = merge_target(space, node_id) or entity_named(space, node_id)
        return next(iter(self._views(space, [node])), None) if node else None

    def facts(
        self, name: str, as_of: datetime | None, about: str | None, known_to: str | None, by: datetime | None
    ) -> list[Fact]:
        space = self._cache.current(name)
        facts = facts_in(space, as_of, about, known_to, by)
        if known_to is None and by is None:
            views = self._views(space, [*facts])
        else:  # these are copies, which cite only what was known
            views = [view for each in facts if (view := each.view(space.meta.clock or EPOCH))]
        return [view for view in views if isinstance(view, Fact)]

    def _views(self, space: Space, nodes: list[StoredNode]) -> list[Node]:
        now = space.meta.clock or EPOCH
        views = [view for node in nodes if (view := node.view(now))]
        fill_evidence(self._store, space.meta.name, views, _merges(space))
        entities = [view for view in views if isinstance(view, Entity)]
        facts = facts_by_entity(space) if entities else {}
        for entity in entities:
            known = [f"{fact.title}." for fact in facts.get(entity.id, ())]
            entity.profile = " ".join([*known, entity.profile]).strip()
        return views

    def history(self, name: str, node_id: str | None, limit: int) -> list[Rewrite]:
        """The latest, oldest first. A node's includes those of the nodes that it absorbed."""
        space = self._cache.current(name)
        if node_id is None:
            found = list(self._recorded(name, "", limit))
        elif node := merge_target(space, node_id) or entity_named(space, node_id):
            ids = _with_absorbed(space, node)
            found = [
                *self._growth(name, ids, limit),
                *(each for own in ids for each in self._recorded(name, own, limit)),
            ]
            found += _cooling(space, node)
        else:
            found = []
        return sorted(found, key=lambda each: each.position)[-limit:]

    def _recorded(self, name: str, node_id: str, limit: int) -> Iterator[Rewrite]:
        rows = self._store.nodes(name, ARCHIVE_PREFIX + node_id)
        for row in sorted(rows, key=lambda row: (row.position, row.id[-4:], row.id))[-limit:]:
            if isinstance(rewrite := node_from(row), StoredRewrite):
                yield Rewrite(position=row.position, **rewrite.model_dump(exclude={"id", "type"}))

    def _growth(self, name: str, ids: list[str], limit: int) -> Iterator[Rewrite]:
        edges = [
            edge for edge in self._store.edges_to(name, ids) if is_event(edge.source) and edge.type in GROWTH
        ]
        edges = sorted(edges, key=lambda edge: (edge.position, edge.type, edge.source))[-limit:]
        rows = {row.position: row for row in self._store.events_at(name, {edge.position for edge in edges})}
        for edge in edges:
            row, (action, why) = rows[edge.position], GROWTH[edge.type]
            cause = {"at": row.at, "cause": row.event_id, "position": row.position}
            yield Rewrite.model_validate(
                {"node": edge.target, "debt": "accumulation", "action": action, "why": why} | cause
            )

    def _cited(self, space: Space, node: StoredNode) -> list[EventRow]:
        cited = self._store.evidence(space.meta.name, _with_absorbed(space, node)).values()
        return self._store.events_at(space.meta.name, {position for rows in cited for position, _ in rows})

    def _near(self, space: Space, node: StoredNode) -> set[str]:
        """The nodes that share an edge or an event with it."""
        name = space.meta.name
        events = [
            edge.source
            for edge in self._store.edges_to(name, _with_absorbed(space, node))
            if is_event(edge.source)
        ]
        ids = {edge.target for edge in self._store.edges_from(name, events)}
        ids |= {end for key, _ in edges_of(space, node.id) for end in (key.source, key.target)}
        return {target.id for each in ids if (target := merge_target(space, each)) and target is not node}


def _merges(space: Space) -> dict[str, str]:
    return {node.id: node.merged_into for node in space.every(Mergeable) if node.merged_into}


def _with_absorbed(space: Space, node: StoredNode) -> list[str]:
    merged = space.edges_at(node.id, EdgeType.DERIVED_FROM)
    return [node.id, *(absorbed_by(_merges(space)).get(node.id, ()) if merged else ())]


def _cooling(space: Space, node: StoredNode) -> list[Rewrite]:
    """Cooling is read from the clock, and never written."""
    clock = space.meta.clock
    if not (isinstance(node, Cluster) and clock and node.status_at(clock.timestamp()) == "cooling"):
        return []
    at, why = datetime.fromtimestamp(node.cools_at, UTC), "Its density has decayed."
    cause = "".join(evidence_of(node)[-1:])
    return [
        Rewrite(
            node=node.id,
            debt="decay",
            action="cooled",
            why=why,
            at=at,
            cause=cause,
            position=space.meta.folded,
        )
    ]

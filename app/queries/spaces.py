"""The read model. It asks only the store, so it is the same in both modes."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from nucleate.graph.calendar.entries import Entries
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.context.snapshot import snapshot_of
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.preferences import configuration_of
from nucleate.graph.decisions.queries import check, handover, narrative
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.queries import ranked
from nucleate.graph.store.base import Store
from nucleate.queries.evidence import fill_evidence
from nucleate.schemas import (
    AgendaItem,
    Binding,
    Concept,
    Configuration,
    Handover,
    Intent,
    Narrative,
    Node,
    RankedIntent,
    Reject,
    Signal,
    Snapshot,
    SpaceStats,
    limits,
)
from nucleate.schemas.moments import EPOCH
from nucleate.schemas.nodes.base import LIVE_INTENTS
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.codec import event_from, node_from
from nucleate.streams.core.pages import log_of, signals_after

AGENDA_FIELDS = {"uid", "kind", "title", "status", "location", "attendees"}

Evidenced = TypeVar("Evidenced", Concept, Intent)


class SpaceQueries:
    def __init__(self, store: Store, cache: SpaceCache) -> None:
        self._store = store
        self._cache = cache

    def meta(self, space: str) -> SpaceMeta:
        return next(iter(self._store.metas([space])), None) or SpaceMeta(name=space)

    def metas(self) -> list[SpaceMeta]:
        return sorted(self._store.metas(), key=lambda meta: meta.name)

    def stats(self, meta: SpaceMeta) -> SpaceStats:
        concepts, intents = (
            self._store.count_by_status(meta.name, kind.prefix) for kind in (Cluster, StoredIntent)
        )
        return SpaceStats(
            name=meta.name,
            events=meta.events,
            concepts=concepts.get("active", 0),
            intents=sum(intents.values()),
            open_intents=sum(intents.get(status, 0) for status in LIVE_INTENTS),
            signals=meta.seq,
            as_of=meta.clock,
            timezone=meta.timezone,
            generation=meta.generation,
            rules=meta.rules,
            reader=meta.oldest_reader,
            position=meta.position,
            refolding=meta.refolding,
        )

    def concepts(self, space: str, statuses: Collection[str]) -> list[Concept]:
        """Densest first."""
        found = self._with_evidence(space, Cluster, Concept, statuses)
        return sorted(found, key=lambda each: (-each.density, -each.size, each.id))

    def intents(self, space: str, statuses: Collection[str]) -> list[Intent]:
        """Soonest due first, and then the undated, oldest first."""
        found = self._with_evidence(space, StoredIntent, Intent, statuses)
        return sorted(found, key=lambda each: (not each.due, each.due or each.crystallized_at, each.id))

    def _with_evidence(
        self, space: str, kind: type[StoredNode], public: type[Evidenced], statuses: Collection[str]
    ) -> list[Evidenced]:
        with self._store.reading(space):
            views = list(self._views(self.meta(space), kind.prefix))
            found = [view for view in views if isinstance(view, public) and view.status in statuses]
            merges = {view.id: target for view in views if (target := getattr(view, "merged_into", None))}
            fill_evidence(self._store, space, found, merges)
        return found

    def _views(self, meta: SpaceMeta, prefix: str = "") -> Iterator[Node]:
        if meta.clock and not meta.clearing:
            for row in self._store.nodes(meta.name, prefix):
                if view := node_from(row).view(meta.clock):
                    yield view

    def actions(self, space: str) -> list[RankedIntent]:
        """Most pressing first, as of the space's latest event or tick."""
        loaded = self._cache.current(space)
        return ranked(loaded) if loaded.meta.clock else []

    def agenda(self, space: str, start: datetime, end: datetime) -> list[AgendaItem]:
        found = self._cache.current(space).index(Entries).between(start, end)
        items = [
            AgendaItem(
                start=each.start,
                end=each.end,
                all_day=each.all_day,
                **each.entry.model_dump(include=AGENDA_FIELDS),
            )
            for each in islice(found, limits.AGENDA_ITEMS + 1)
        ]
        if len(items) > limits.AGENDA_ITEMS:
            raise ValueError(
                f"That span has over {limits.AGENDA_ITEMS:,} occurrences. Ask for a shorter one."
            )
        return items

    def configuration(self, space: str) -> Configuration:
        return configuration_of(self._cache.current(space))

    def context(self, space: str) -> Snapshot:
        return snapshot_of(self._cache.current(space))

    def handover(self, space: str, topic: str) -> Handover:
        loaded = self._cache.current(space)
        return handover(loaded, topic, loaded.meta.clock or EPOCH)

    def narrative(self, space: str, topic: str) -> Narrative:
        loaded = self._cache.current(space)
        return narrative(loaded, topic, loaded.meta.clock or EPOCH)

    def check(self, space: str, step: str) -> list[Binding]:
        loaded = self._cache.current(space)
        return check(loaded, step, loaded.meta.clock or EPOCH)

    def signals(self, space: str, after: int) -> Iterator[Signal]:
        return signals_after(self._store, space, after)

    def rejects(self, space: str) -> list[Reject]:
        return [Reject.model_validate_json(row.body) for row in self._store.rejects_of(space)]

    def export(self, space: str) -> dict[str, list[dict[str, Any]]]:
        """Events in log order, then the other nodes by id; edges by source, type and target."""
        with self._store.reading(space):
            meta = self.meta(space)
            derived = sorted(self._views(meta), key=lambda node: node.id)
            edges = self._store.edges(space, of_events=True) + self._store.edges(space, of_events=False)
        nodes = [node.model_dump(mode="json") for node in (*self._events(meta), *derived)]
        shown = {node["id"] for node in nodes}
        return {
            "nodes": nodes,
            "edges": [
                {"source": edge.source, "type": edge.type, "target": edge.target, "weight": edge.weight}
                for edge in sorted(edges)
                if edge.source in shown and edge.target in shown
            ],
        }

    def _events(self, meta: SpaceMeta) -> Iterator[Node]:
        logged = map(event_from, log_of(self._store, meta))
        return (each.view(unmasked=True) for each in logged if each.event.in_graph)

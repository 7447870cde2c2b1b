"""The read model. It asks only the store, so it is the same in both modes."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from nucleate.graph.context import snapshot_of
from nucleate.graph.entries import Entries
from nucleate.graph.head import Head
from nucleate.graph.intents.ranking import ranked
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.preferences import configuration_of
from nucleate.graph.store.base import Store
from nucleate.schemas import (
    AgendaItem,
    Concept,
    Configuration,
    Intent,
    Node,
    RankedIntent,
    Reject,
    Signal,
    Snapshot,
    SpaceStats,
    limits,
)
from nucleate.schemas.nodes import LIVE_INTENTS
from nucleate.streams.cache import SpaceCache
from nucleate.streams.codec import event_from, node_from
from nucleate.streams.evidence import fill_evidence
from nucleate.streams.pages import log_of, signals_after

AGENDA_FIELDS = {"uid", "kind", "title", "status", "location", "attendees"}

Evidenced = TypeVar("Evidenced", Concept, Intent)


class Reader:
    def __init__(self, store: Store, cache: SpaceCache) -> None:
        self._store = store
        self._cache = cache

    def head(self, space: str) -> Head:
        return next(iter(self._store.heads([space])), None) or Head(name=space)

    def heads(self) -> list[Head]:
        return sorted(self._store.heads(), key=lambda head: head.name)

    def stats(self, head: Head) -> SpaceStats:
        concepts, intents = (self._store.tally(head.name, kind.prefix) for kind in (Cluster, StoredIntent))
        return SpaceStats(
            name=head.name,
            events=head.events,
            concepts=concepts.get("active", 0),
            intents=sum(intents.values()),
            open_intents=sum(intents.get(status, 0) for status in LIVE_INTENTS),
            signals=head.seq,
            as_of=head.clock,
            timezone=head.timezone,
            generation=head.generation,
            rules=head.rules,
            position=head.position,
            refolding=head.refolding,
        )

    def concepts(self, space: str, wanted: Callable[[str], bool]) -> list[Concept]:
        """Densest first."""
        found = self._with_evidence(space, Cluster, Concept, wanted)
        return sorted(found, key=lambda each: (-each.density, -each.size, each.id))

    def intents(self, space: str, wanted: Callable[[str], bool]) -> list[Intent]:
        """Soonest due first, and then the undated, oldest first."""
        found = self._with_evidence(space, StoredIntent, Intent, wanted)
        return sorted(found, key=lambda each: (not each.due, each.due or each.crystallized_at, each.id))

    def _with_evidence(
        self, space: str, kind: type[StoredNode], public: type[Evidenced], wanted: Callable[[str], bool]
    ) -> list[Evidenced]:
        with self._store.reading(space):
            views = list(self._views(self.head(space), kind.prefix))
            found = [view for view in views if isinstance(view, public) and wanted(view.status)]
            merges = {view.id: heir for view in views if (heir := getattr(view, "merged_into", None))}
            fill_evidence(self._store, space, found, merges)
        return found

    def _views(self, head: Head, prefix: str = "") -> Iterator[Node]:
        if head.clock and not head.clearing:
            for row in self._store.nodes(head.name, prefix):
                if view := node_from(row).view(head.clock):
                    yield view

    def actions(self, space: str) -> list[RankedIntent]:
        """Most pressing first, as of the space's latest event or tick."""
        loaded = self._cache.current(space)
        return ranked(loaded) if loaded.head.clock else []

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

    def signals(self, space: str, after: int) -> Iterator[Signal]:
        return signals_after(self._store, space, after)

    def rejects(self, space: str) -> list[Reject]:
        return [Reject.model_validate_json(row.body) for row in self._store.rejects_of(space)]

    def export(self, space: str) -> dict[str, list[dict[str, Any]]]:
        """Events in log order, then the other nodes by id; edges by source, type and target."""
        with self._store.reading(space):
            head = self.head(space)
            derived = sorted(self._views(head), key=lambda node: node.id)
            edges = self._store.edges(space, of_events=True) + self._store.edges(space, of_events=False)
        nodes = [node.model_dump(mode="json") for node in (*self._events(head), *derived)]
        shown = {node["id"] for node in nodes}
        return {
            "nodes": nodes,
            "edges": [
                {"source": edge.source, "type": edge.type, "target": edge.target, "weight": edge.weight}
                for edge in sorted(edges)
                if edge.source in shown and edge.target in shown
            ],
        }

    def _events(self, head: Head) -> Iterator[Node]:
        logged = map(event_from, log_of(self._store, head))
        return (each.view(whole=True) for each in logged if each.event.in_graph)

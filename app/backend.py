"""What the operations work on: one mode's log, store and read models."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nucleate.graph.store.base import Store
from nucleate.queries.knowledge import KnowledgeQueries
from nucleate.queries.nodes import NodeQueries
from nucleate.queries.search import SearchService
from nucleate.queries.spaces import SpaceQueries
from nucleate.queries.star_map import StarMap
from nucleate.schemas import Pipeline, Receipt, Snapshot
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.log import Log
from nucleate.streams.enrich.consumer import Consumer
from nucleate.streams.enrich.queue import EnrichmentQueue

if TYPE_CHECKING:
    from nucleate.streams.kafka.snapshots import Snapshots


@dataclass(frozen=True)
class Backend:
    """One mode's way to write and to read."""

    log: Log
    reader: SpaceQueries
    search: SearchService
    nodes: NodeQueries
    knowledge: KnowledgeQueries
    backlog: EnrichmentQueue
    consumer: Consumer | None
    cache: SpaceCache
    star_map: StarMap
    pipeline: Callable[[], Pipeline]
    store: Store
    context: Callable[[str], Snapshot]
    wake: Callable[[], Receipt] = Receipt
    """Tick the spaces whose moment has come. On a cluster the workers do."""

    retire_snapshot: Callable[[str], None] = lambda _: None
    """Drop a kept snapshot from before a purge. The embedded mode keeps none."""

    snapshots: "Snapshots | None" = None
    probes: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    """For each server beside the store, a call that raises unless it answers."""

    machine_zone: Callable[[], str | None] = lambda: None
    """The guess for a space that has no zone. A cluster's machines say nothing of where its users are."""

"""What the operations work on: one mode's log, store and read models."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from nucleate.enrichment import EnrichmentService
from nucleate.graph.core.clock import instant
from nucleate.graph.curation.retention import expired
from nucleate.graph.store.base import Store
from nucleate.queries.knowledge import KnowledgeQueries
from nucleate.queries.nodes import NodeQueries
from nucleate.queries.outlook import outlook_of
from nucleate.queries.search import SearchService
from nucleate.queries.spaces import SpaceQueries
from nucleate.queries.star_map import StarMap
from nucleate.queries.vitals import vitals_of
from nucleate.schemas import Outlook, Pipeline, Receipt, Snapshot, Vitals
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.decoding import validate
from nucleate.schemas.moments import read_moment
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.log import Log, Submission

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
    enrichment: EnrichmentService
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

    def command(self, event_type: str, space: str, **fields: object) -> Receipt:
        """Append one event, and return once it is folded."""
        event = validate({"type": event_type, "space": space, **fields})
        return self.log.append([Submission(event, event_type)])

    def prepare_read(self, space: str, *, expire: bool) -> None:
        """Bring the space up to date. Expired messages are forgotten here, as no timer may be running."""
        self.log.catch_up(space)
        if expire:
            self.forget_expired(space, time.time())
        if self.search.outdated.shows_secrets(space):
            self.command("rebuild", space)
            self.search.outdated.mark_safe(space)

    def forget_expired(self, space: str, now: float) -> Receipt:
        """Enforce the space's retention limit as of `now`, in seconds since 1970."""
        receipt = Receipt()
        # A sweep's refold can close an intent, and so release the messages that it had spared.
        while command := expired(self.reader.meta(space), now):
            receipt.add(done := self.log.append([Submission(command, "retention")]))
            if done.rejected:
                raise NucleateError(f"The retention limit cannot be enforced: {done.rejected[0].reason}.")
            self.retire_snapshot(space)
            self.search.drop(space)
        return receipt

    def moment(self, space: str, moment: date) -> datetime:
        """The instant that is meant, with a date or a naive time taken to be in the space's zone."""
        return instant(read_moment(moment), ZoneInfo(self.reader.meta(space).timezone or "UTC"))

    def outlook(self, space: str, limit: int) -> Outlook:
        return outlook_of(self.store, self.cache.current(space), limit)

    def vitals(self, space: str) -> Vitals:
        snapshot = self.snapshots.versions([space]).get(space) if self.snapshots else None
        return vitals_of(self.store, self.reader, space, snapshot, time.time())

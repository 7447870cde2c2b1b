"""What the operations work on: one mode's log, store and read models."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from nucleate.enrichment import EnrichmentService
from nucleate.graph.core.clock import instant
from nucleate.graph.curation.retention import expired
from nucleate.graph.store.base import Store
from nucleate.language.embedding.encoder import Encoder
from nucleate.queries.nodes import NodeQueries
from nucleate.queries.outdated import OutdatedSpaces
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


@dataclass
class Backend:
    """The fields are what the wiring chooses for a mode. The read models are the same in both."""

    store: Store
    cache: SpaceCache
    encoder: Callable[[], Encoder]
    enrichment: EnrichmentService
    log: Log
    pipeline: Callable[[], Pipeline]
    probes: Mapping[str, Callable[[], object]]
    """For each server, a call that raises unless it answers."""

    snapshots: "Snapshots | None" = None
    wake: Callable[[], Receipt] = Receipt
    """Send a tick to each space that has something due. On a cluster the workers do this instead."""

    machine_zone: Callable[[], str | None] = lambda: None
    """The guess for a space that has no zone. A cluster's machines say nothing of where its users are."""

    def __post_init__(self) -> None:
        self.reader = SpaceQueries(self.store, self.cache)
        self.nodes = NodeQueries(self.store, self.cache)
        self.search = SearchService(self.store, self.cache, self.encoder)
        self.star_map = StarMap(self.store, self.cache)
        self.outdated = OutdatedSpaces(self.store)

    def command(self, event_type: str, space: str, **fields: object) -> Receipt:
        """Append one event, and return once it is folded."""
        event = validate({"type": event_type, "space": space, **fields})
        return self.log.append([Submission(event, event_type)])

    def prepare_read(self, space: str, *, expire: bool) -> None:
        """Bring the space up to date. Expired messages are forgotten here, as no timer may be running."""
        self.log.catch_up(space)
        if expire:
            self.forget_expired(space, time.time())
        if self.outdated.shows_secrets(space):
            self.command("rebuild", space)
            self.outdated.mark_safe(space)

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

    def retire_snapshot(self, space: str) -> None:
        """Drop Redis's snapshot from before a purge."""
        if self.snapshots:
            self.snapshots.retire(self.reader.meta(space))

    def context(self, space: str) -> Snapshot:
        kept = self.snapshots.as_new_as(self.reader.meta(space)) if self.snapshots else None
        return kept or self.reader.context(space)

    def moment(self, space: str, moment: date) -> datetime:
        """The instant that is meant, with a date or a naive time taken to be in the space's zone."""
        return instant(read_moment(moment), ZoneInfo(self.reader.meta(space).timezone or "UTC"))

    def outlook(self, space: str, limit: int) -> Outlook:
        return outlook_of(self.store, self.cache.current(space), limit)

    def vitals(self, space: str) -> Vitals:
        snapshot = self.snapshots.versions([space]).get(space) if self.snapshots else None
        return vitals_of(self.store, self.reader, space, snapshot, time.time())

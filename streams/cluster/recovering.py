"""Bringing a restored store level with Kafka, before any worker starts on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nucleate.graph.store.base import Store
from nucleate.streams.backup.file import BackupError, Header
from nucleate.streams.backup.loading import Loaded, finish_refolds
from nucleate.streams.cluster import cursors
from nucleate.streams.cluster.address import PARTITIONS_FACT, KafkaAddress
from nucleate.streams.cluster.admin import ensure_topics
from nucleate.streams.cluster.backlog import Backlog
from nucleate.streams.cluster.offsets import Offsets, spans_of
from nucleate.streams.cluster.reconciling import Reconciler
from nucleate.streams.cluster.routing import Router, home_lane
from nucleate.streams.cluster.scanning import scanning
from nucleate.streams.cluster.sourcing import begin_sources
from nucleate.streams.cluster.store_thread import StoreThread
from nucleate.streams.log import BATCH_EVENTS
from nucleate.streams.mapping.source import TopicSource
from nucleate.streams.processor import Processor

MARGIN_SECONDS = 3600
"""The store learns a moment late of what was forwarded or relayed, and clocks differ."""


@dataclass(frozen=True)
class CaughtUp:
    folded: int = 0
    sent: int = 0
    muted: int = 0


class Recovery:
    def __init__(self, address: KafkaAddress, sources: Sequence[TopicSource], header: Header) -> None:
        self._address, self._sources, self._header = address, sources, header
        self._topic, self._count = address.topics.events, 0
        self._spans: dict[str, range] = {}
        self.gaps: list[cursors.Gap] = []

    async def survey(self, accept_gaps: bool) -> None:
        """Raise, before the store is touched, if Kafka cannot supply what followed the backup."""
        address, header = self._address, self._header
        if header.topic not in (None, self._topic) and not accept_gaps:
            raise BackupError(
                f"The backup's workers read {header.topic}, not {self._topic}. Set NUCLEATE_TOPIC_PREFIX, or "
                "pass --accept-gaps to do without all that followed the backup, forgets included."
            )
        self._count = await ensure_topics(address)
        self._spans = await spans_of(
            address, [*address.topics.inputs, *(each.topic for each in self._sources)]
        )
        # Without a backup, the store needs every record that there ever was.
        self.gaps = cursors.gaps(
            header.cursors if header.began else dict.fromkeys(self._spans, 0), self._spans
        )
        if self.gaps and not accept_gaps:
            raise BackupError(
                f"Kafka no longer has all that the restore needs: {'; '.join(map(str, self.gaps))}. "
                "A forget among those is lost too. Pass --accept-gaps to go on without them."
            )

    async def catch_up(
        self, store: Store, loaded: Loaded, make_processor: Callable[[Callable[[str], str]], Processor]
    ) -> CaughtUp:
        header, router = self._header, Router(self._topic, self._count, self._sources)
        before = (header.topic == self._topic and header.partitions) or self._count
        backlog = Backlog(self._address, store, processor := make_processor(router.lane_of), router, before)
        reconciler, since = Reconciler(self._address, store), header.began - MARGIN_SECONDS
        starts = await self._place_cursors(store)
        if header.topic == self._topic:
            recreated = {gap.partition for gap in self.gaps if gap.skipped is None}
            backlog.reached = {
                space: offset
                for space, offset in loaded.offsets.items()
                if home_lane(self._topic, before, space) not in recreated
            }
        finish_refolds(processor, store.heads())
        async with scanning(self._address) as scanner:
            recent = await scanner.since(await spans_of(self._address, [self._topic]), since)
            await backlog.note_forwards(
                scanner,
                {lane: range(min(span.start, starts[lane]), span.stop) for lane, span in recent.items()},
            )
            await backlog.fold(scanner)
            await reconciler.read_outputs(scanner, since)
        await reconciler.settle(loaded.relayed)
        names = [head.name for head in store.heads()]
        for start in range(0, len(names), BATCH_EVENTS):
            backlog.mark(names[start : start + BATCH_EVENTS])
        store.record(PARTITIONS_FACT.format(self._topic), str(self._count), replace=True)
        return CaughtUp(backlog.folded, reconciler.sent, reconciler.muted)

    async def _place_cursors(self, store: Store) -> dict[str, int]:
        lost = {gap.partition for gap in self.gaps}
        kept = {lane: at for lane, at in self._header.cursors.items() if lane not in lost and at >= 0}
        cursors.move(store, kept)
        thread, offsets = StoreThread(), Offsets(self._address)
        try:
            await begin_sources(self._address, self._sources, store, thread, offsets)
        finally:
            thread.close()
            await offsets.close()
        return {lane: kept.get(lane, span.start) for lane, span in self._spans.items()}

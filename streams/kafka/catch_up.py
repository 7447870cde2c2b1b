"""Folding unread records while no worker runs, for a restore or before partitions are added.

Nothing is relayed: signals stay in the outbox.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, RejectRow, SpaceWrite
from nucleate.streams.backup.loading import finish_refolds
from nucleate.streams.core.processor import Processor
from nucleate.streams.erasure.purge import purges
from nucleate.streams.kafka import cursors
from nucleate.streams.kafka.address import PARTITIONS_FACT, ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import add_partitions, ensure_topics
from nucleate.streams.kafka.consumer import Scanner, scanning, spans_of
from nucleate.streams.kafka.routing import KafkaRecord, Router, RouteResult
from nucleate.streams.kafka.sender import OutgoingRecord, Sender
from nucleate.streams.kafka.source_mapping import TopicSource


class OfflineFolder:
    """Does the workers' folding. `before` is the partition count that the stored cursors were made with."""

    def __init__(
        self, address: KafkaAddress, store: Store, processor: Processor, router: Router, before: int
    ) -> None:
        self._address, self._store, self._processor, self._router = address, store, processor, router
        self._earlier = Router(router.topic, before)
        self.folded = 0
        self.reached: Mapping[str, int] = {}
        """The offset that each restored space had reached. Folding an erased event again would revive it."""

        self._forwarded: dict[tuple[str, str], int] = {}
        """By source and target partition, the offset up to which records have been forwarded."""

    async def note_forwards(self, scanner: Scanner, spans: Mapping[str, range]) -> None:
        """Find what was forwarded already. Forwarded again, a record could outlive a later `erase`."""
        async for records in scanner.batches(spans):
            for record in records:
                source, _, offset = record.first_seen()[0].rpartition(":")
                if source != record.partition and offset.isdecimal():
                    key = source, record.partition
                    self._forwarded[key] = max(int(offset), self._forwarded.get(key, 0))

    async def fold(self, scanner: Scanner) -> None:
        """Fold all that the input topics hold now, and whatever is forwarded on the way."""
        address, topic = self._address, self._router.topic
        others = [each for each in (*address.topics.inputs, *self._router.sources) if each != topic]
        async with aclosing(Sender(address)) as sender:
            spans = await spans_of(address, [topic])
            # A space that has moved has its earlier events on its old partition, so those go first.
            if moved := self._earlier.partition_count != self._router.partition_count:
                await self._fold_old_homes(scanner, spans)
            await self._fold_partitions(scanner, sender, spans, moved)
            for topics in (others, [topic], [topic]):
                await self._fold_partitions(scanner, sender, await spans_of(address, topics), False)

    def mark_pending(self, names: Sequence[str]) -> None:
        """Leave each space's outbox and snapshot to the worker that claims its partition."""
        writes = [SpaceWrite(meta, self._router.partition_of(meta.name)) for meta in self._store.metas(names)]
        self._store.commit(Commit(0, writes))

    def _unread(self, spans: Mapping[str, range]) -> dict[str, range]:
        at = cursors.offsets_in(self._store)
        return {name: range(max(at.get(name, -1), span.start), span.stop) for name, span in spans.items()}

    async def _fold_old_homes(self, scanner: Scanner, spans: Mapping[str, range]) -> None:
        async for records in scanner.batches(self._unread(spans)):
            routed = [(record, self._earlier.route(record)) for record in records]
            self._process([(record, route) for record, route in routed if self._has_moved(record, route)])

    def _has_moved(self, record: KafkaRecord, route: RouteResult) -> bool:
        if not isinstance(route, LoggedEvent):
            return False
        return self._router.partition_of(route.event.space) != record.partition

    async def _fold_partitions(
        self, scanner: Scanner, sender: Sender, spans: Mapping[str, range], old_homes_done: bool
    ) -> None:
        async for records in scanner.batches(self._unread(spans)):
            routed = [(record, self._router.route(record)) for record in records]
            if forwards := [
                route
                for record, route in routed
                if isinstance(route, OutgoingRecord)
                and self._needs_forwarding(record, route.space or "", old_homes_done)
            ]:
                await sender.send(forwards)
            self._process(routed)
            cursors.move(self._store, {records[-1].partition: records[-1].offset + 1})
        cursors.move(self._store, {name: span.stop for name, span in spans.items()})

    def _needs_forwarding(self, record: KafkaRecord, space: str, old_homes_done: bool) -> bool:
        homes = self._earlier.partition_of(space), self._router.partition_of(space)
        if old_homes_done and record.partition == homes[0]:
            return False
        return all(record.offset > self._forwarded.get((record.partition, home), -1) for home in homes)

    def _is_new(self, record: KafkaRecord, space: str | None) -> bool:
        at_home = space is not None and record.partition == self._earlier.partition_of(space)
        return not at_home or record.offset >= self.reached.get(space or "", -1)

    def _process(self, routed: Sequence[tuple[KafkaRecord, RouteResult]]) -> None:
        """Each refold is finished before the next event, which is then judged against the whole graph."""
        events: list[LoggedEvent] = []
        rejects: list[RejectRow] = []
        for number, (record, route) in enumerate(routed, 1):
            if isinstance(route, LoggedEvent) and self._is_new(record, route.event.space):
                events.append(route)
            elif isinstance(route, RejectRow) and self._is_new(record, route.space):
                rejects.append(route)
            if number == len(routed) or (
                events and (purges(events[-1]) or events[-1].event.type == "rebuild")
            ):
                outcome = self._processor.process(events, rejects)
                self.folded += len(outcome.receipt.accepted)
                finish_refolds(self._processor, outcome.metas.values())
                events, rejects = [], []


@dataclass(frozen=True)
class PartitionsAdded:
    topic: str
    before: int
    partitions: int
    folded: int


async def grow_topic(
    address: KafkaAddress,
    sources: Sequence[TopicSource],
    store: Store,
    make_processor: Callable[[Callable[[str], str]], Processor],
    count: int,
) -> PartitionsAdded:
    """Add partitions. The new count is recorded last, so workers refuse to start until a run finishes."""
    topic, actual = address.topics.events, await ensure_topics(address)
    if count < actual:
        raise ClusterError(f"{topic} has {actual} partitions, and Kafka cannot take any away.")
    if (before := store.fact(fact := PARTITIONS_FACT.format(topic))) is None:
        raise ClusterError(f"No worker has read {topic} into this store yet. Start one first.")
    router = Router(topic, count, sources)
    spans = await spans_of(address, [*address.topics.inputs, *router.sources])
    if gaps := cursors.gaps(cursors.offsets_in(store), spans):
        raise ClusterError(f"{gaps[0]}. Run `nucleate cursor reset` first.")
    folder = OfflineFolder(address, store, make_processor(router.partition_of), router, int(before))
    if count > actual:
        await add_partitions(address, count)
    async with scanning(address) as scanner:
        await folder.fold(scanner)
    folder.mark_pending([each.space for each in store.pending_outbox(spans)[0]])
    store.record(fact, str(count), replace=True)
    return PartitionsAdded(topic, int(before), count, folder.folded)

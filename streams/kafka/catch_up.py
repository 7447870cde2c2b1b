"""Folding unread records while no worker runs, and adding partitions. Signals stay in the outbox."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiokafka import AIOKafkaConsumer, ConsumerRecord, errors

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, RejectRow, SpaceWrite
from nucleate.streams.backup.loading import finish_refolds
from nucleate.streams.core.log import BATCH_EVENTS
from nucleate.streams.core.processor import Processor
from nucleate.streams.erasure.purge import purges
from nucleate.streams.kafka import cursors
from nucleate.streams.kafka.address import PARTITIONS_FACT, ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import add_partitions, ensure_topics
from nucleate.streams.kafka.offsets import spans_of, topic_partition
from nucleate.streams.kafka.routing import KafkaRecord, Router, RouteResult
from nucleate.streams.kafka.sender import Outgoing, Sender
from nucleate.streams.kafka.source_mapping import TopicSource

POLL_MILLISECONDS = 100
SILENCE_SECONDS = 90
"""Above the minute for which a producer's open transaction can hold a reader up by default."""


class Scanner:
    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer

    async def batches(self, partition: str, start: int, stop: int) -> AsyncIterator[list[KafkaRecord]]:
        """The committed records from `start` to before `stop`, in order."""
        if start >= stop:
            return
        consumer, pair = self._consumer, topic_partition(partition)
        consumer.assign([pair])
        consumer.seek(pair, start)
        while await consumer.position(pair) < stop:
            found: list[ConsumerRecord] = []
            async with asyncio.timeout(SILENCE_SECONDS):
                while not found and await consumer.position(pair) < stop:
                    fetched = await consumer.getmany(timeout_ms=POLL_MILLISECONDS, max_records=BATCH_EVENTS)
                    found = fetched.get(pair, [])
            if found := [each for each in found if each.offset < stop]:
                yield [
                    KafkaRecord(partition, one.offset, one.timestamp, one.value, one.headers, one.key)
                    for one in found
                ]

    async def since(self, spans: Mapping[str, range], seconds: float) -> dict[str, range]:
        """Each span from its first record of that time or later."""
        moment = max(0, round(seconds * 1000))
        firsts = await self._consumer.offsets_for_times(
            {topic_partition(partition): moment for partition in spans}
        )
        return {
            partition: range(
                first.offset if (first := firsts[topic_partition(partition)]) else span.stop, span.stop
            )
            for partition, span in spans.items()
        }


@asynccontextmanager
async def scanning(address: KafkaAddress) -> AsyncIterator[Scanner]:
    consumer = AIOKafkaConsumer(
        **address.client_options(),
        auto_offset_reset="none",
        isolation_level="read_committed",
        fetch_max_wait_ms=POLL_MILLISECONDS,
    )
    try:
        await consumer.start()
        yield Scanner(consumer)
    except errors.OffsetOutOfRangeError as error:
        raise ClusterError("Retention deleted records just before they were read. Run this again.") from error
    except (errors.KafkaError, OSError) as error:
        raise address.unavailable(error) from error
    finally:
        await consumer.stop()


class OfflineFolder:
    """`before` is the partition count that the cursors were made with, and the router has today's."""

    def __init__(
        self, address: KafkaAddress, store: Store, processor: Processor, router: Router, before: int
    ) -> None:
        self._address, self._store, self._processor, self._router = address, store, processor, router
        self._earlier = Router(router.topic, before)
        self.folded = 0
        self.reached: Mapping[str, int] = {}
        """For a space that is ahead of its cursor, how far. An erased event would not pass for a repeat."""

        self._forwarded: dict[tuple[str, str], int] = {}
        """By source and target partition, the offset up to which records have been forwarded."""

    async def note_forwards(self, scanner: Scanner, spans: Mapping[str, range]) -> None:
        """Forwarded again, a record would land behind an `erase` that followed it, and so come back."""
        for partition, span in spans.items():
            async for records in scanner.batches(partition, span.start, span.stop):
                for record in records:
                    source, _, offset = record.first_seen()[0].rpartition(":")
                    if source != partition and offset.isdecimal():
                        self._forwarded[source, partition] = max(
                            int(offset), self._forwarded.get((source, partition), 0)
                        )

    async def fold(self, scanner: Scanner) -> None:
        """All that the topics hold now, and what is forwarded on the way."""
        address, topic, sender = self._address, self._router.topic, Sender(self._address)
        others = [each for each in (*address.topics.inputs, *self._router.sources) if each != topic]
        try:
            spans = await spans_of(address, [topic])
            # A space that has moved has its earlier events on its old partition, so those go first.
            if moved := self._earlier.partition_count != self._router.partition_count:
                await self._fold_old_homes(scanner, spans)
            await self._fold_partitions(scanner, sender, spans, moved)
            for topics in (others, [topic], [topic]):
                await self._fold_partitions(scanner, sender, await spans_of(address, topics), False)
        finally:
            await sender.close()

    def mark(self, names: Sequence[str]) -> None:
        """Have the worker of each space's partition see to its outbox and its snapshot."""
        metas = self._store.metas(names)
        self._store.commit(
            Commit(0, [SpaceWrite(meta, self._router.partition_of(meta.name)) for meta in metas])
        )

    async def _fold_old_homes(self, scanner: Scanner, spans: Mapping[str, range]) -> None:
        starts = cursors.offsets_in(self._store)
        for partition, span in spans.items():
            async for records in scanner.batches(
                partition, max(starts.get(partition, -1), span.start), span.stop
            ):
                routed = [(record, self._earlier.route(record)) for record in records]
                self._process([(record, route) for record, route in routed if self._has_moved(record, route)])

    def _has_moved(self, record: KafkaRecord, route: RouteResult) -> bool:
        return (
            isinstance(route, LoggedEvent)
            and self._router.partition_of(route.event.space) != record.partition
        )

    async def _fold_partitions(
        self, scanner: Scanner, sender: Sender, spans: Mapping[str, range], old_homes_done: bool
    ) -> None:
        starts = cursors.offsets_in(self._store)
        for partition, span in spans.items():
            async for records in scanner.batches(
                partition, max(starts.get(partition, -1), span.start), span.stop
            ):
                routed = [(record, self._router.route(record)) for record in records]
                if forwards := [
                    route
                    for record, route in routed
                    if isinstance(route, Outgoing)
                    and self._is_owed(record, route.space or "", old_homes_done)
                ]:
                    await sender.send(forwards)
                self._process(routed)
                cursors.move(self._store, {partition: records[-1].offset + 1})
        cursors.move(self._store, {partition: span.stop for partition, span in spans.items()})

    def _is_owed(self, record: KafkaRecord, space: str, old_homes_done: bool) -> bool:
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
class Grown:
    topic: str
    before: int
    partitions: int
    folded: int


async def grow(
    address: KafkaAddress,
    sources: Sequence[TopicSource],
    store: Store,
    processor: Callable[[Callable[[str], str]], Processor],
    count: int,
) -> Grown:
    """The new count is recorded last, so workers refuse to start until a run has finished."""
    topic, actual = address.topics.events, await ensure_topics(address)
    if count < actual:
        raise ClusterError(f"{topic} has {actual} partitions, and Kafka cannot take any away.")
    if (before := store.fact(fact := PARTITIONS_FACT.format(topic))) is None:
        raise ClusterError(f"No worker has read {topic} into this store yet. Start one first.")
    router = Router(topic, count, sources)
    spans = await spans_of(address, [*address.topics.inputs, *router.sources])
    if gaps := cursors.gaps(cursors.offsets_in(store), spans):
        raise ClusterError(f"{gaps[0]}. Run `nucleate cursor reset` first.")
    backlog = OfflineFolder(address, store, processor(router.partition_of), router, int(before))
    if count > actual:
        await add_partitions(address, count)
    async with scanning(address) as scanner:
        await backlog.fold(scanner)
    backlog.mark([each.space for each in store.pending_outbox(spans)[0]])
    store.record(fact, str(count), replace=True)
    return Grown(topic, int(before), count, backlog.folded)

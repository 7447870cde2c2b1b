"""Reading Kafka outside the workers' group: the offsets that partitions hold, and ranges of records.

A span is the range of offsets that a partition holds now.
"""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import aclosing, asynccontextmanager

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors

from nucleate.streams.core.log import BATCH_EVENTS
from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import partition_counts
from nucleate.streams.kafka.routing import KafkaRecord, partition_name

ASK_SECONDS = 10

POLL_MILLISECONDS = 100
SILENCE_SECONDS = 90
"""Longer than the minute for which a producer's open transaction can block a reader by default."""


def topic_partition(partition: str) -> TopicPartition:
    topic, _, number = partition.rpartition(":")
    return TopicPartition(topic, int(number))


class Offsets:
    """Asks for spans on a connection of its own. On Faust's, a request would wait behind a long poll."""

    def __init__(self, address: KafkaAddress) -> None:
        self._address = address
        self._consumer: AIOKafkaConsumer | None = None
        self._lock = asyncio.Lock()

    async def spans(self, partitions: Collection[str]) -> dict[str, range]:
        """The offsets that each partition holds."""
        pairs = {partition: topic_partition(partition) for partition in partitions}
        if not pairs:
            return {}
        async with self._lock:
            try:
                async with asyncio.timeout(ASK_SECONDS):
                    if self._consumer is None:
                        self._consumer = AIOKafkaConsumer(**self._address.client_options())
                        await self._consumer.start()
                    first = await self._consumer.beginning_offsets(list(pairs.values()))
                    end = await self._consumer.end_offsets(list(pairs.values()))
            except (errors.KafkaError, OSError) as error:
                await self.aclose()
                raise self._address.unavailable(error) from error
        return {partition: range(first[each], end[each]) for partition, each in pairs.items()}

    async def start_offsets(self, cursors: Mapping[str, int]) -> dict[str, int]:
        return start_offsets(cursors, await self.spans(cursors))

    async def aclose(self) -> None:
        consumer, self._consumer = self._consumer, None
        if consumer:
            await consumer.stop()


def start_offsets(cursors: Mapping[str, int], spans: Mapping[str, range]) -> dict[str, int]:
    """Where to read each partition from. A cursor outside its span is an error: records are gone."""
    for partition, offset in cursors.items():
        span = spans[partition]
        if offset >= 0 and not span.start <= offset <= span.stop:
            cause = "retention deleted unread records" if offset < span.start else "the topic was recreated"
            raise ClusterError(
                f"The cursor of {partition} is at {offset}, but it spans {span.start} to {span.stop}: "
                f"{cause}. Nothing was skipped. `nucleate cursor reset` accepts the gap."
            )
    return {partition: max(offset, spans[partition].start) for partition, offset in cursors.items()}


async def spans_of(address: KafkaAddress, topics: Collection[str]) -> dict[str, range]:
    """The offsets that each partition holds, for those of the topics that exist."""
    counts = await partition_counts(address, topics)
    names = [partition_name(topic, number) for topic in sorted(counts) for number in range(counts[topic])]
    async with aclosing(Offsets(address)) as offsets:
        return await offsets.spans(names)


class Scanner:
    """Reads given ranges of offsets. It joins no group, and commits nothing."""

    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer

    async def batches(self, spans: Mapping[str, range]) -> AsyncIterator[list[KafkaRecord]]:
        """The committed records of each span, in order. A batch is never empty, and is of one partition."""
        for name, span in spans.items():
            if not span:
                continue
            consumer, pair = self._consumer, topic_partition(name)
            consumer.assign([pair])
            consumer.seek(pair, span.start)
            while await consumer.position(pair) < span.stop:
                if found := await self._fetch(pair, span.stop):
                    yield [
                        KafkaRecord(name, each.offset, each.timestamp, each.value, each.headers, each.key)
                        for each in found
                    ]

    async def _fetch(self, pair: TopicPartition, stop: int) -> list[ConsumerRecord]:
        found: list[ConsumerRecord] = []
        async with asyncio.timeout(SILENCE_SECONDS):
            while not found and await self._consumer.position(pair) < stop:
                fetched = await self._consumer.getmany(timeout_ms=POLL_MILLISECONDS, max_records=BATCH_EVENTS)
                found = fetched.get(pair, [])
        return [each for each in found if each.offset < stop]

    async def since(self, spans: Mapping[str, range], seconds: float) -> dict[str, range]:
        """Cut each span to start at its first record of that time or later."""
        moment = max(0, round(seconds * 1000))
        firsts = await self._consumer.offsets_for_times(dict.fromkeys(map(topic_partition, spans), moment))
        return {
            name: range(first.offset if (first := firsts[topic_partition(name)]) else span.stop, span.stop)
            for name, span in spans.items()
        }

    async def tails(self, spans: Mapping[str, range], offsets: int) -> dict[str, range]:
        """Cut each span to its last so many offsets before any transaction that is still open."""
        ends = await self._consumer.end_offsets(list(map(topic_partition, spans)))
        stops = {partition_name(*pair): end for pair, end in ends.items()}
        return {name: range(max(spans[name].start, stop - offsets), stop) for name, stop in stops.items()}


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
        # aiokafka's `stop` raises CancelledError if its tasks have not begun, as when nothing is read.
        await asyncio.sleep(0)
        yield Scanner(consumer)
    except errors.OffsetOutOfRangeError as error:
        raise ClusterError("Retention deleted records just before they were read. Run this again.") from error
    except (errors.KafkaError, OSError) as error:
        raise address.unavailable(error) from error
    finally:
        await consumer.stop()

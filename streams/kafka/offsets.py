"""Where the partitions begin and end."""

import asyncio
from collections.abc import Collection, Mapping

from aiokafka import AIOKafkaConsumer, TopicPartition, errors

from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import partition_counts
from nucleate.streams.kafka.routing import partition_name

ASK_SECONDS = 10


def topic_partition(partition: str) -> TopicPartition:
    topic, _, number = partition.rpartition(":")
    return TopicPartition(topic, int(number))


class Offsets:
    """It has a connection of its own: on the worker's, a question would wait behind a long poll."""

    def __init__(self, address: KafkaAddress) -> None:
        self._address = address
        self._consumer: AIOKafkaConsumer | None = None
        self._turn = asyncio.Lock()

    async def spans(self, partitions: Collection[str]) -> dict[str, range]:
        """The offsets that each partition holds."""
        pairs = {partition: topic_partition(partition) for partition in partitions}
        if not pairs:
            return {}
        async with self._turn:
            try:
                async with asyncio.timeout(ASK_SECONDS):
                    if self._consumer is None:
                        self._consumer = AIOKafkaConsumer(**self._address.client_options())
                        await self._consumer.start()
                    first = await self._consumer.beginning_offsets(list(pairs.values()))
                    end = await self._consumer.end_offsets(list(pairs.values()))
            except (errors.KafkaError, OSError) as error:
                await self.close()
                raise self._address.unavailable(error) from error
        return {partition: range(first[each], end[each]) for partition, each in pairs.items()}

    async def checked(self, cursors: Mapping[str, int]) -> dict[str, int]:
        """Where to read each partition from. A cursor outside its partition means that records are gone."""
        spans = await self.spans(cursors)
        for partition, offset in cursors.items():
            span = spans[partition]
            if offset >= 0 and not span.start <= offset <= span.stop:
                cause = (
                    "retention deleted unread records" if offset < span.start else "the topic was recreated"
                )
                raise ClusterError(
                    f"The cursor of {partition} is at {offset}, but it spans {span.start} to {span.stop}: "
                    f"{cause}. Nothing was skipped. `nucleate cursor reset` accepts the gap."
                )
        return {partition: max(offset, spans[partition].start) for partition, offset in cursors.items()}

    async def close(self) -> None:
        consumer, self._consumer = self._consumer, None
        if consumer:
            await consumer.stop()


async def spans_of(address: KafkaAddress, topics: Collection[str]) -> dict[str, range]:
    """The offsets that each partition holds, of those topics that exist."""
    counts, offsets = await partition_counts(address, topics), Offsets(address)
    try:
        return await offsets.spans(
            [partition_name(topic, each) for topic in sorted(counts) for each in range(counts[topic])]
        )
    finally:
        await offsets.close()

"""Where the partitions begin and end."""

import asyncio
from collections.abc import Collection, Mapping

from aiokafka import AIOKafkaConsumer, TopicPartition, errors

from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import partition_counts
from nucleate.streams.kafka.routing import lane_name

ASK_SECONDS = 10


def partition_of(lane: str) -> TopicPartition:
    topic, _, partition = lane.rpartition(":")
    return TopicPartition(topic, int(partition))


class Offsets:
    """It has a connection of its own: on the worker's, a question would wait behind a long poll."""

    def __init__(self, address: KafkaAddress) -> None:
        self._address = address
        self._consumer: AIOKafkaConsumer | None = None
        self._turn = asyncio.Lock()

    async def spans(self, lanes: Collection[str]) -> dict[str, range]:
        """The offsets that each lane holds."""
        partitions = {lane: partition_of(lane) for lane in lanes}
        if not partitions:
            return {}
        async with self._turn:
            try:
                async with asyncio.timeout(ASK_SECONDS):
                    if self._consumer is None:
                        self._consumer = AIOKafkaConsumer(**self._address.client_options())
                        await self._consumer.start()
                    first = await self._consumer.beginning_offsets(list(partitions.values()))
                    end = await self._consumer.end_offsets(list(partitions.values()))
            except (errors.KafkaError, OSError) as error:
                await self.close()
                raise self._address.unavailable(error) from error
        return {lane: range(first[each], end[each]) for lane, each in partitions.items()}

    async def checked(self, cursors: Mapping[str, int]) -> dict[str, int]:
        """Where to read each lane from. A cursor outside its partition means that records are gone."""
        spans = await self.spans(cursors)
        for lane, offset in cursors.items():
            span = spans[lane]
            if offset >= 0 and not span.start <= offset <= span.stop:
                cause = (
                    "retention deleted unread records" if offset < span.start else "the topic was recreated"
                )
                raise ClusterError(
                    f"The cursor of {lane} is at {offset}, but it spans {span.start} to {span.stop}: "
                    f"{cause}. Nothing was skipped. `nucleate cursor reset` accepts the gap."
                )
        return {lane: max(offset, spans[lane].start) for lane, offset in cursors.items()}

    async def close(self) -> None:
        consumer, self._consumer = self._consumer, None
        if consumer:
            await consumer.stop()


async def spans_of(address: KafkaAddress, topics: Collection[str]) -> dict[str, range]:
    """The offsets that each lane holds, of those topics that exist."""
    counts, offsets = await partition_counts(address, topics), Offsets(address)
    try:
        return await offsets.spans(
            [lane_name(topic, each) for topic in sorted(counts) for each in range(counts[topic])]
        )
    finally:
        await offsets.close()

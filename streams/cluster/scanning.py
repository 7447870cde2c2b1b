"""Reading stretches of lanes outside the workers' group."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer, ConsumerRecord, errors

from nucleate.streams.cluster.address import ClusterError, KafkaAddress
from nucleate.streams.cluster.offsets import partition_of
from nucleate.streams.cluster.routing import Record
from nucleate.streams.log import BATCH_EVENTS

POLL_MILLISECONDS = 100
SILENCE_SECONDS = 90
"""Above the minute for which a producer's open transaction can hold a reader up by default."""


class Scanner:
    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer

    async def batches(self, lane: str, start: int, stop: int) -> AsyncIterator[list[Record]]:
        """The committed records from `start` to before `stop`, in order."""
        if start >= stop:
            return
        consumer, partition = self._consumer, partition_of(lane)
        consumer.assign([partition])
        consumer.seek(partition, start)
        while await consumer.position(partition) < stop:
            found: list[ConsumerRecord] = []
            async with asyncio.timeout(SILENCE_SECONDS):
                while not found and await consumer.position(partition) < stop:
                    fetched = await consumer.getmany(timeout_ms=POLL_MILLISECONDS, max_records=BATCH_EVENTS)
                    found = fetched.get(partition, [])
            if found := [each for each in found if each.offset < stop]:
                yield [
                    Record(lane, one.offset, one.timestamp, one.value, one.headers, one.key) for one in found
                ]

    async def since(self, spans: Mapping[str, range], seconds: float) -> dict[str, range]:
        """Each span from its first record of that time or later."""
        moment = max(0, round(seconds * 1000))
        firsts = await self._consumer.offsets_for_times({partition_of(lane): moment for lane in spans})
        return {
            lane: range(first.offset if (first := firsts[partition_of(lane)]) else span.stop, span.stop)
            for lane, span in spans.items()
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

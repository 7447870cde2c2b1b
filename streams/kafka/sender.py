"""An idempotent producer that times out, and can then be used again."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from aiokafka import AIOKafkaProducer, TopicPartition, errors

from nucleate.streams.kafka.address import KafkaAddress

SEND_SECONDS = 30
STOP_SECONDS = 1
BATCH_BYTES = 256 * 1024


class OutgoingRecord(NamedTuple):
    topic: str
    space: str | None
    value: bytes
    headers: Sequence[tuple[str, bytes]] = ()
    timestamp_ms: int | None = None


class RecordMetadata(NamedTuple):
    partition: int
    offset: int
    timestamp_ms: int


class Sender:
    """It connects on first use. Only one task at a time may use it."""

    def __init__(self, address: KafkaAddress) -> None:
        self._address = address
        self._producer: AIOKafkaProducer | None = None

    async def send(self, records: Sequence[OutgoingRecord]) -> list[RecordMetadata]:
        """Send in order, keyed by space, and return once the broker has acknowledged every one."""
        acks = []
        try:
            async with asyncio.timeout(SEND_SECONDS):
                producer = self._producer or await self.start()
                for topic, space, value, headers, stamp in records:
                    key = None if space is None else space.encode()
                    acks.append(
                        await producer.send(topic, value, key, timestamp_ms=stamp, headers=list(headers))
                    )
                written = [await ack for ack in acks]
        except (errors.KafkaError, OSError) as error:
            for ack in acks:
                ack.cancel()
            await self.aclose()
            raise self._address.unavailable(error) from error
        return [RecordMetadata(each.partition, each.offset, each.timestamp) for each in written]

    async def start(self) -> AIOKafkaProducer:
        options = self._address.client_options()
        self._producer = AIOKafkaProducer(**options, enable_idempotence=True, max_batch_size=BATCH_BYTES)
        await self._producer.start()
        return self._producer

    async def aclose(self) -> None:
        producer, self._producer = self._producer, None
        if producer is not None:
            await _stop(producer)


async def write_markers(address: KafkaAddress, partitions: Sequence[TopicPartition]) -> None:
    """Commit a transaction that has no records. Its marker takes an offset, and no consumer is given it."""
    producer = AIOKafkaProducer(**address.client_options(), transactional_id=address.group)
    try:
        async with asyncio.timeout(SEND_SECONDS):
            await producer.start()
            async with producer.transaction():
                for partition in partitions:
                    # aiokafka's public way to add a partition is to send it a record.
                    producer._txn_manager.maybe_add_partition_to_txn(partition)
    except (errors.KafkaError, OSError) as error:
        raise address.unavailable(error) from error
    finally:
        await _stop(producer)


async def _stop(producer: AIOKafkaProducer) -> None:
    try:
        await asyncio.wait_for(producer.stop(), STOP_SECONDS)
    except (errors.KafkaError, OSError):
        # `stop` flushes first, and an idempotent producer would retry for ever.
        with suppress(errors.KafkaError, OSError):
            await asyncio.wait_for(producer._sender.close(), STOP_SECONDS)
        await producer.client.close()

"""A team's own topics: checking them, deciding where to begin, and taking samples."""

import asyncio
from collections.abc import Mapping, Sequence

from aiokafka import AIOKafkaConsumer, errors

from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit
from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import partition_counts
from nucleate.streams.kafka.offsets import Offsets, topic_partition
from nucleate.streams.kafka.routing import KafkaRecord, partition_name
from nucleate.streams.kafka.source_mapping import TopicSource
from nucleate.streams.kafka.store_thread import StoreThread

SAMPLE_SECONDS = 15
POLL_MILLISECONDS = 100


async def partitions_of(address: KafkaAddress, topics: Sequence[str]) -> dict[str, list[str]]:
    """They belong to someone else, so a missing one is never created."""
    if own := set(topics) & {*address.topics.inputs, *address.topics.outputs}:
        raise ClusterError(f"{min(own)} is one of Nucleate's own topics, and cannot be a [[source]].")
    counts = await partition_counts(address, topics) if topics else {}
    if missing := set(topics) - counts.keys():
        raise ClusterError(
            f"Kafka has no topic {min(missing)}, or hides it from this user. "
            "Check the `topic` of that [[source]] in nucleate.toml."
        )
    return {topic: [partition_name(topic, each) for each in range(count)] for topic, count in counts.items()}


async def begin_sources(
    address: KafkaAddress, sources: Sequence[TopicSource], store: Store, thread: StoreThread, offsets: Offsets
) -> None:
    """`start` counts once for a topic. A partition that it gains later is read from its beginning."""
    partitions = await partitions_of(address, [source.topic for source in sources])
    for source in sources:
        if await thread.run(store.fact, fact := f"source:{source.topic}") is None:
            if source.start == "end":
                await thread.run(_skip_to_end, store, await offsets.spans(partitions[source.topic]))
            await thread.run(store.record, fact, source.start)


def _skip_to_end(store: Store, spans: Mapping[str, range]) -> None:
    unread = [cursor for cursor in store.cursors(spans, claim=True) if cursor.offset < 0]
    store.commit(Commit(0, cursors=[each._replace(offset=spans[each.name].stop) for each in unread]))


async def sample(address: KafkaAddress, topic: str, count: int) -> list[KafkaRecord]:
    """The latest records, oldest first. It joins no group, so it moves no offset."""
    partitions, offsets = (await partitions_of(address, [topic]))[topic], Offsets(address)
    reader = AIOKafkaConsumer(
        **address.client_options(),
        auto_offset_reset="earliest",
        isolation_level="read_committed",
        fetch_max_wait_ms=POLL_MILLISECONDS,
    )
    try:
        async with asyncio.timeout(SAMPLE_SECONDS):
            spans = await offsets.spans(partitions)
            await reader.start()
            found = await _tails(reader, spans, count)
    except (errors.KafkaError, OSError) as error:
        raise address.unavailable(error) from error
    finally:
        await offsets.close()
        await reader.stop()
    return sorted(found, key=lambda record: (record.timestamp_ms, record.offset))[-count:]


async def _tails(reader: AIOKafkaConsumer, spans: Mapping[str, range], count: int) -> list[KafkaRecord]:
    reader.assign(partitions := list(map(topic_partition, spans)))
    ends = await reader.end_offsets(partitions)
    for each in partitions:
        # Twice as far back, since a transaction's marker takes an offset too.
        reader.seek(each, max(spans[partition_name(*each)].start, ends[each] - 2 * count))
    found: list[KafkaRecord] = []
    while behind := [each for each in partitions if await reader.position(each) < ends[each]]:
        for each, records in (await reader.getmany(*behind, timeout_ms=POLL_MILLISECONDS)).items():
            partition = partition_name(*each)
            found += [
                KafkaRecord(partition, one.offset, one.timestamp, one.value, one.headers, one.key)
                for one in records
            ]
    return found

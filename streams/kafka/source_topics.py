"""A team's own topics: checking them, deciding where to begin, and taking samples."""

from collections.abc import Collection, Mapping, Sequence

from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit
from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.consumer import scanning, spans_of
from nucleate.streams.kafka.routing import KafkaRecord, topic_of
from nucleate.streams.kafka.source_mapping import TopicSource


async def source_spans(address: KafkaAddress, topics: Collection[str]) -> dict[str, range]:
    """The offsets in each partition. These topics are someone else's, so a missing one is never created."""
    if own := set(topics) & {*address.topics.inputs, *address.topics.outputs}:
        raise ClusterError(f"{min(own)} is one of Nucleate's own topics, and cannot be a [[source]].")
    spans = await spans_of(address, topics) if topics else {}
    if missing := set(topics) - set(map(topic_of, spans)):
        raise ClusterError(
            f"Kafka has no topic {min(missing)}, or hides it from this user. "
            "Check the `topic` of that [[source]] in nucleate.toml."
        )
    return spans


def begin_sources(store: Store, sources: Sequence[TopicSource], spans: Mapping[str, range]) -> None:
    """Apply each source's `start`, once for a topic. A partition that it gains later is read in full."""
    for source in sources:
        if store.fact(fact := f"source:{source.topic}") is not None:
            continue
        if source.start == "end":
            claimed = store.cursors([name for name in spans if topic_of(name) == source.topic], claim=True)
            moved = [each._replace(offset=spans[each.name].stop) for each in claimed if each.offset < 0]
            store.commit(Commit(0, cursors=moved))
        store.record(fact, source.start)


async def sample(address: KafkaAddress, topic: str, count: int) -> list[KafkaRecord]:
    """The topic's latest records, oldest first. No offset is moved."""
    spans = await source_spans(address, [topic])
    async with scanning(address) as scanner:
        # Twice as far back, since a transaction's marker takes an offset too.
        tails = await scanner.tails(spans, 2 * count)
        found = [record async for records in scanner.batches(tails) for record in records]
    return sorted(found, key=lambda record: (record.timestamp_ms, record.offset))[-count:]

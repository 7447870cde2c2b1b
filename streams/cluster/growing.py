"""More partitions for the event topic, with each space's order kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nucleate.graph.store.base import Store
from nucleate.streams.cluster import cursors
from nucleate.streams.cluster.address import PARTITIONS_FACT, ClusterError, KafkaAddress
from nucleate.streams.cluster.admin import add_partitions, ensure_topics
from nucleate.streams.cluster.backlog import Backlog
from nucleate.streams.cluster.offsets import spans_of
from nucleate.streams.cluster.routing import Router
from nucleate.streams.cluster.scanning import scanning
from nucleate.streams.mapping.source import TopicSource
from nucleate.streams.processor import Processor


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
    backlog = Backlog(address, store, processor(router.lane_of), router, int(before))
    if count > actual:
        await add_partitions(address, count)
    async with scanning(address) as scanner:
        await backlog.fold(scanner)
    backlog.mark([each.space for each in store.unsettled(spans)[0]])
    store.record(fact, str(count), replace=True)
    return Grown(topic, int(before), count, backlog.folded)

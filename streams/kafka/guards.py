"""What a worker checks before it touches a cursor."""

from collections.abc import Collection

from nucleate.graph.store.base import Store
from nucleate.streams.kafka.address import PARTITIONS_FACT, ClusterError, KafkaAddress
from nucleate.streams.kafka.offsets import spans_of, topic_partition
from nucleate.streams.kafka.routing import Router
from nucleate.streams.kafka.store_thread import StoreThread

WAY_OUT = (
    "Stop the workers and servers, and run `nucleate restore FILE`, or `nucleate restore --without-backup`."
)


async def require_own_store(address: KafkaAddress, store: Store, thread: StoreThread) -> None:
    """An empty store would fold the topics from their start, and send every old nudge again."""
    fact = PARTITIONS_FACT.format(address.topics.events)
    if await thread.run(store.fact, fact):
        return
    # Asked again, since another worker may have started on the same store meanwhile.
    if await has_signalled(address) and not await thread.run(store.fact, fact):
        raise lost_store(address)


async def has_signalled(address: KafkaAddress) -> bool:
    spans = await spans_of(address, [address.topics.intents, address.topics.insights])
    return any(span.stop for span in spans.values())


def lost_store(address: KafkaAddress) -> ClusterError:
    return ClusterError(
        f"Signals have been sent on {address.topics.prefix}.*, but Neo4j knows nothing of those topics: "
        f"its data is lost, or it is another database. {WAY_OUT}"
    )


def require_unchanged(store: Store, store_id: str, router: Router, partitions: Collection[str]) -> None:
    if store.fact("id") != store_id:
        raise ClusterError(f"Neo4j no longer holds the store that this worker started on. {WAY_OUT}")
    if any(
        topic == router.topic and each >= router.partition_count
        for topic, each in map(topic_partition, partitions)
    ):
        raise ClusterError(
            f"{router.topic} had {router.partition_count} partitions and now has more, which would reorder "
            "events. With the workers stopped, run `nucleate partitions COUNT`."
        )

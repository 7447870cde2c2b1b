"""Cursors: the checks that come before a worker claims one, and moving them by hand."""

import asyncio
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit
from nucleate.streams.kafka.address import PARTITIONS_FACT, ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import group_members
from nucleate.streams.kafka.consumer import spans_of, topic_partition
from nucleate.streams.kafka.routing import Router
from nucleate.streams.kafka.store_thread import StoreThread

POLL_SECONDS = 0.5

RESTORE_HINT = (
    "Stop the workers and servers, and run `nucleate restore FILE`, or `nucleate restore --without-backup`."
)


@dataclass(frozen=True)
class Gap:
    """A cursor outside its partition."""

    partition: str
    cursor: int
    oldest: int
    skipped: int | None
    """How many offsets were never read. Unknown if the topic was recreated."""

    def __str__(self) -> str:
        if self.skipped is None:
            lost = f"recreated, so whatever the old one held from offset {self.cursor} on is lost"
        else:
            lost = f"offsets {self.cursor} to {self.oldest - 1} are lost, {self.skipped:,} in all"
        return f"{self.partition}: {lost}"


def gaps(cursors: Mapping[str, int], spans: Mapping[str, range]) -> list[Gap]:
    return [
        Gap(partition, at, span.start, span.start - at if at < span.start else None)
        for partition, span in spans.items()
        if (at := cursors.get(partition, -1)) >= 0 and not span.start <= at <= span.stop
    ]


def offsets_in(store: Store) -> dict[str, int]:
    return {each.name: each.offset for each in store.all_cursors()}


def move(store: Store, offsets: Mapping[str, int]) -> None:
    """Set cursors to these offsets. Claiming them fences off any worker that holds one."""
    moved = [each._replace(offset=offsets[each.name]) for each in store.cursors(offsets, claim=True)]
    store.commit(Commit(time.time(), cursors=moved))


async def require_no_workers(address: KafkaAddress, failover_seconds: float) -> None:
    """Wait a session's length for the group to empty, since a killed worker stays in it that long."""
    deadline = time.monotonic() + failover_seconds + 2 * POLL_SECONDS
    while count := len(await group_members(address)):
        if time.monotonic() > deadline:
            raise ClusterError(f"Stop the workers first: the group {address.group} has {count}.")
        await asyncio.sleep(POLL_SECONDS)


async def require_own_store(address: KafkaAddress, store: Store, thread: StoreThread) -> None:
    """Refuse an empty store beside used topics: it would fold them again, and resend every old nudge."""
    fact = PARTITIONS_FACT.format(address.topics.events)
    if await thread.run(store.fact, fact):
        return
    # Asked again, since another worker may have started on the same store meanwhile.
    if await has_signals(address) and not await thread.run(store.fact, fact):
        raise lost_store_error(address)


async def has_signals(address: KafkaAddress) -> bool:
    spans = await spans_of(address, [address.topics.intents, address.topics.insights])
    return any(span.stop for span in spans.values())


def lost_store_error(address: KafkaAddress) -> ClusterError:
    return ClusterError(
        f"Signals have been sent on {address.topics.prefix}.*, but Neo4j knows nothing of those topics: "
        f"its data is lost, or it is another database. {RESTORE_HINT}"
    )


def require_unchanged(store: Store, store_id: str, router: Router, partitions: Collection[str]) -> None:
    """Refuse to claim partitions if the store or the partition count has changed under the worker."""
    if store.fact("id") != store_id:
        raise ClusterError(f"Neo4j no longer holds the store that this worker started on. {RESTORE_HINT}")
    if any(
        topic == router.topic and each >= router.partition_count
        for topic, each in map(topic_partition, partitions)
    ):
        raise ClusterError(
            f"{router.topic} had {router.partition_count} partitions and now has more, which would reorder "
            "events. With the workers stopped, run `nucleate partitions COUNT`."
        )


def require_partition_count(store: Store, topic: str, count: int) -> None:
    """A change of count would move spaces to other partitions, and their events out of order."""
    if (recorded := int(store.record(PARTITIONS_FACT.format(topic), str(count)))) != count:
        raise ClusterError(
            f"{topic} had {recorded} partitions and now has {count}, which would reorder events. "
            f"With the workers stopped, run `nucleate partitions {count}`."
        )

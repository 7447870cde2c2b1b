"""Moving cursors by hand."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass

from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit
from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.probes import workers_of

POLL_SECONDS = 0.5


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
    """The claim fences off any worker that holds one of them."""
    moved = [each._replace(offset=offsets[each.name]) for each in store.cursors(offsets, claim=True)]
    store.commit(Commit(time.time(), cursors=moved))


async def require_no_workers(address: KafkaAddress, failover_seconds: float) -> None:
    """One that was killed stays in the group until its session ends."""
    deadline = time.monotonic() + failover_seconds + 2 * POLL_SECONDS
    while count := await workers_of(address):
        if time.monotonic() > deadline:
            raise ClusterError(f"Stop the workers first: the group {address.group} has {count}.")
        await asyncio.sleep(POLL_SECONDS)

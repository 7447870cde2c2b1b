"""A worker's life cycle: start once the servers answer, run its tasks, drain, and stop."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from nucleate.graph.store.base import Store
from nucleate.graph.store.neo4j_connection import Neo4jAddress
from nucleate.graph.store.rows import Commit
from nucleate.language.embedding.encoder import Encoder
from nucleate.streams.core.admission import OptimisticDedup
from nucleate.streams.core.cache import MemoryBudget, SpaceCache
from nucleate.streams.core.processor import PRUNE_SECONDS, Processor
from nucleate.streams.core.reading import load_reader
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.address import KafkaAddress
from nucleate.streams.kafka.admin import ensure_topics
from nucleate.streams.kafka.batcher import Batcher, Purger
from nucleate.streams.kafka.consumer import Offsets
from nucleate.streams.kafka.cursors import require_own_store, require_partition_count, require_unchanged
from nucleate.streams.kafka.faust_feed import FaustFeed
from nucleate.streams.kafka.health import HealthMonitor, HealthStatus
from nucleate.streams.kafka.inbox import Inbox
from nucleate.streams.kafka.metrics import retry_guard
from nucleate.streams.kafka.relay import Relay
from nucleate.streams.kafka.routing import Router, partition_name
from nucleate.streams.kafka.sender import Sender
from nucleate.streams.kafka.snapshot_publisher import SnapshotPublisher, SnapshotRefiller
from nucleate.streams.kafka.snapshots import Snapshots
from nucleate.streams.kafka.source_mapping import TopicSource
from nucleate.streams.kafka.source_topics import begin_sources, source_spans
from nucleate.streams.kafka.store_thread import StoreThread
from nucleate.streams.kafka.sweeper import Sweeper
from nucleate.streams.kafka.timer_service import TimerService

log = logging.getLogger(__name__)

GC_SECONDS = 0.25
"""Each collection walks only the objects made since the last, so frequent ones are short pauses."""

FULL_GC_EVERY = 2400
"""A full collection stops all partitions and finds little, so it is considered every ten minutes."""

FULL_GC_GROWTH = 1.25
"""Spaces hold no cycles, and eviction frees them. So a full collection needs this much heap growth."""

DRAIN_SECONDS = 8
POLL_SECONDS = 0.02


@dataclass(frozen=True)
class WorkerConfig:
    kafka: KafkaAddress
    open_store: Callable[[], Store]
    open_snapshots: Callable[[Store], Snapshots]
    load_encoder: Callable[[Store], Encoder]
    neo4j: Neo4jAddress
    session_seconds: float
    cache_bytes: int
    timers: bool
    heartbeat: Path | None = None
    sources: tuple[TopicSource, ...] = ()


class Worker:
    def __init__(self, config: WorkerConfig) -> None:
        self._config = config
        self._thread, self._purging_thread = StoreThread(), StoreThread()
        self._inbox = Inbox()
        self._working = False
        self.status = HealthStatus()

    async def run(self, stop: asyncio.Event) -> None:
        """Work until `stop` is set. What cannot be drained in time is left for the next owner to recover."""
        tasks, stopping = asyncio.create_task(self._run_tasks()), asyncio.create_task(stop.wait())
        await asyncio.wait([tasks, stopping], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        self._inbox.close()
        await asyncio.wait([tasks], timeout=DRAIN_SECONDS if self._working else 0)
        if self._working and not tasks.done():
            log.warning("Out of time to drain. The next owner of these partitions does what is left.")
        tasks.cancel()
        await asyncio.wait([tasks])
        self._thread.close()
        self._purging_thread.close()
        if not tasks.cancelled():
            tasks.result()

    async def _run_tasks(self) -> None:
        async with AsyncExitStack() as stack:
            started = [asyncio.create_task(each) for each in await self._assemble(stack)]
            self._working = True
            try:
                done, _ = await asyncio.wait(started, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            finally:
                for task in started:
                    task.cancel()
                await asyncio.wait(started)

    async def _assemble(self, stack: AsyncExitStack) -> list[Coroutine[Any, Any, None]]:
        """Connect to the servers, check them, and return the worker's tasks."""
        config, thread, inbox, guard = self._config, self._thread, self._inbox, retry_guard("Starting")
        store = await guard.retry(self._open_store, thread, stack)
        partition_count = await guard.retry(ensure_topics, config.kafka)
        await guard.retry(require_own_store, config.kafka, store, thread)
        router = Router(config.kafka.topics.events, partition_count, config.sources)
        cache = SpaceCache(store, MemoryBudget(config.cache_bytes))
        metrics.CACHE_BYTES.set_function(lambda: cache.budget.used_bytes)
        encoder = await guard.retry(thread.run, self._prepare, store, router)
        processor = await guard.retry(thread.run, Processor, store, cache, encoder, router.partition_of)
        processor.dedup = OptimisticDedup(cache)
        snapshots = await guard.retry(thread.run, config.open_snapshots, store)
        stack.callback(snapshots.close)
        offsets, (forwarder, sender, tick_sender) = (
            Offsets(config.kafka),
            (Sender(config.kafka) for _ in range(3)),
        )
        for client in (offsets, forwarder, sender, tick_sender):
            stack.push_async_callback(client.aclose)
        spans = await guard.retry(source_spans, config.kafka, router.sources)
        await guard.retry(thread.run, begin_sources, store, config.sources, spans)
        sweeper = Sweeper(config.kafka, config.neo4j, store, thread)
        # A sweep comes before the first `forget`, whose receipt reports what the last sweep found.
        await guard.retry(sweeper.sweep)

        def owns(space: str) -> bool:
            return router.partition_of(space) in inbox.partitions

        def backlogged(space: str) -> bool:
            return router.partition_of(space) in inbox.waiting

        publisher = SnapshotPublisher(store, cache, thread, snapshots, owns, backlogged)
        relay = Relay(sender, config.kafka.topics, publisher)
        batcher = Batcher(
            store=store,
            cache=cache,
            processor=processor,
            thread=thread,
            inbox=inbox,
            offsets=offsets,
            forwarder=forwarder,
            relay=relay,
            purger=await guard.retry(self._make_purger, stack, encoder, router, relay),
            check=partial(require_unchanged, store, snapshots.store_id, router),
        )
        feed = FaustFeed(config.kafka, inbox, offsets, router, config.session_seconds)
        timers = [TimerService(store, thread, tick_sender, batcher, router).run()] if config.timers else []
        return [
            feed.run(),
            _drain(batcher, relay, publisher),
            relay.run(),
            publisher.run(),
            SnapshotRefiller(store, thread, snapshots, publisher, router, lambda: inbox.partitions).run(),
            self._prune(processor),
            sweeper.run(lambda: partition_name(router.topic, 0) in inbox.partitions),
            _collect_garbage(),
            HealthMonitor(feed, batcher, relay, offsets).watch(self.status, config.heartbeat),
            *timers,
        ]

    async def _open_store(self, thread: StoreThread, stack: AsyncExitStack) -> Store:
        store = await thread.run(self._config.open_store)
        # The store is closed in its own thread, where the query of a cancelled task may still be running.
        stack.push_async_callback(thread.run, store.close)
        return store

    async def _make_purger(
        self, stack: AsyncExitStack, encoder: Encoder, router: Router, relay: Relay
    ) -> Purger:
        thread = self._purging_thread
        store = await self._open_store(thread, stack)
        cache = SpaceCache(store)
        return Purger(
            thread, await thread.run(Processor, store, cache, encoder, router.partition_of), cache, relay
        )

    def _prepare(self, store: Store, router: Router) -> Encoder:
        require_partition_count(store, router.topic, router.partition_count)
        # Neo4j plans a query on first use, which would otherwise hold up the first event.
        store.commit(Commit(time.time()))
        store.known({})
        store.metas([])
        store.spaces([])
        store.mark_published([], [])
        load_reader()
        return self._config.load_encoder(store)

    async def _prune(self, processor: Processor) -> None:
        guard = retry_guard("Deleting old signals")
        while True:
            await guard.retry(self._thread.run, processor.prune)
            await asyncio.sleep(PRUNE_SECONDS)


async def _drain(batcher: Batcher, relay: Relay, publisher: SnapshotPublisher) -> None:
    """Fold until the inbox closes, and then wait for the last signals and snapshots to be published."""
    await batcher.run()
    await relay.emptied()
    while not publisher.idle:  # noqa: ASYNC110 - once, on the way out
        await asyncio.sleep(POLL_SECONDS)
    log.info("Drained")


async def _collect_garbage() -> None:
    """Replace automatic collection, whose full passes walk every loaded space, with short regular ones."""
    gc.collect()
    gc.freeze()
    gc.disable()
    try:
        blocks = sys.getallocatedblocks()
        for number in count(1):
            await asyncio.sleep(GC_SECONDS)
            gc.collect(1)
            if number % FULL_GC_EVERY == 0 and sys.getallocatedblocks() > FULL_GC_GROWTH * blocks:
                gc.collect()
                blocks = sys.getallocatedblocks()
    finally:
        gc.enable()

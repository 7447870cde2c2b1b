"""The outbox relay: it produces committed signals and rejects to Kafka."""

import asyncio
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from nucleate.graph.store.rows import RejectRow, SignalRow
from nucleate.schemas import Topics
from nucleate.streams.erasure.purge import Purge
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.metrics import retry_guard
from nucleate.streams.kafka.sender import OutgoingRecord, Sender
from nucleate.streams.kafka.snapshot_publisher import SnapshotPublisher

QUEUED_BATCHES = 16


class OutboxBatch(NamedTuple):
    """Stored signals and rejects, and the `seq` that each space has reached with them."""

    seqs: Mapping[str, int]
    signals: list[SignalRow]
    rejects: list[RejectRow]


class Relay:
    """Sends batches in order, at least once. One lost with the process is still pending in the store."""

    def __init__(self, sender: Sender, topics: Topics, publisher: SnapshotPublisher) -> None:
        self.guard = retry_guard("Relaying signals")
        self._sender = sender
        self._topics = topics
        self._publisher = publisher
        self._queue: asyncio.Queue[OutboxBatch] = asyncio.Queue(QUEUED_BATCHES)
        self._unsent: deque[OutboxBatch] = deque()
        metrics.OUTBOX.set_function(
            lambda: sum(len(each.signals) + len(each.rejects) for each in self._unsent.copy())
        )

    async def put(self, batch: OutboxBatch) -> None:
        """Queue a batch. This waits while the queue is full, which is the backpressure on the fold."""
        if batch.seqs or batch.rejects:
            self._unsent.append(batch)
            await self._queue.put(batch)

    def amend(self, purge: Purge) -> None:
        """Remove from the queued batches what a purge has removed from the store."""
        for batch in self._unsent:
            purge.amend(batch.signals, batch.rejects)

    async def emptied(self) -> None:
        await self._queue.join()

    async def run(self) -> None:
        while True:
            batch = await self._queue.get()
            if batch.signals or batch.rejects:
                await self.guard.retry(self._send, batch)
            self._unsent.popleft()
            self._publisher.relayed(batch.seqs, [row.id for row in batch.rejects])
            self._queue.task_done()

    async def _send(self, batch: OutboxBatch) -> None:
        """The records are built for each attempt, since a purge may amend the batch between two."""
        topics = self._topics
        records = [
            OutgoingRecord(topics.of_signal(row.type), row.space, row.body.encode()) for row in batch.signals
        ]
        records += [OutgoingRecord(topics.rejects, row.space, row.body.encode()) for row in batch.rejects]
        await self._sender.send(records)

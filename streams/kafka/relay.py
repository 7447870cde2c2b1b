"""The outbox's way to Kafka."""

import asyncio
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from nucleate.graph.store.rows import RejectRow, SignalRow
from nucleate.schemas import Topics
from nucleate.streams.erasure.purge import Purge
from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.retries import retry_guard
from nucleate.streams.kafka.sender import Outgoing, Sender
from nucleate.streams.kafka.snapshot_publisher import SnapshotPublisher

QUEUED_PARCELS = 16


class OutboxBatch(NamedTuple):
    """Stored signals and rejects, and the `seq` that each space has reached with them."""

    seqs: Mapping[str, int]
    signals: list[SignalRow]
    rejects: list[RejectRow]


class Relay:
    """Sends parcels in order. One that is lost with the process is still marked in the store."""

    def __init__(self, sender: Sender, topics: Topics, settler: SnapshotPublisher) -> None:
        self.guard = retry_guard("Relaying signals")
        self._sender = sender
        self._topics = topics
        self._settler = settler
        self._parcels: asyncio.Queue[OutboxBatch] = asyncio.Queue(QUEUED_PARCELS)
        self._unsent: deque[OutboxBatch] = deque()
        metrics.OUTBOX.set_function(
            lambda: sum(len(each.signals) + len(each.rejects) for each in self._unsent.copy())
        )

    async def put(self, parcel: OutboxBatch) -> None:
        """Waits while the relay is far behind, which holds the fold back too."""
        if parcel.seqs or parcel.rejects:
            self._unsent.append(parcel)
            await self._parcels.put(parcel)

    def amend(self, purge: Purge) -> None:
        """Do to the parcels that still wait what a purge did to the store."""
        for parcel in self._unsent:
            purge.amend(parcel.signals, parcel.rejects)

    async def emptied(self) -> None:
        await self._parcels.join()

    async def run(self) -> None:
        while True:
            parcel = await self._parcels.get()
            if parcel.signals or parcel.rejects:
                await self.guard.retry(self._send, parcel)
            self._unsent.popleft()
            self._settler.relayed(parcel.seqs, [row.id for row in parcel.rejects])
            self._parcels.task_done()

    async def _send(self, parcel: OutboxBatch) -> None:
        """The records are made for each attempt, since the parcel may be amended between two."""
        topics = self._topics
        records = [
            Outgoing(topics.of_signal(row.type), row.space, row.body.encode()) for row in parcel.signals
        ]
        records += [Outgoing(topics.rejects, row.space, row.body.encode()) for row in parcel.rejects]
        await self._sender.send(records)

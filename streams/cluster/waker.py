"""A worker's timer."""

import asyncio
import time
from collections.abc import Callable

from nucleate.graph.store.base import Store
from nucleate.streams.cluster import metrics
from nucleate.streams.cluster.batcher import Batcher
from nucleate.streams.cluster.patience import Patience
from nucleate.streams.cluster.routing import lane_name
from nucleate.streams.cluster.sender import Outgoing, Sender
from nucleate.streams.cluster.store_thread import StoreThread
from nucleate.streams.timers import POLL_SECONDS, due_events


class Waker:
    """Ticks go through Kafka, behind any backlog, so that a "done" in it forestalls its nudge."""

    def __init__(
        self,
        store: Store,
        thread: StoreThread,
        sender: Sender,
        batcher: Batcher,
        topic: str,
        owns: Callable[[str], bool],
    ) -> None:
        self._store, self._thread, self._sender = store, thread, sender
        self._batcher, self._topic, self._owns = batcher, topic, owns
        self._unfolded: dict[str, int] = {}
        self._waiting_since: float | None = None
        metrics.TIMER_DELAY.set_function(lambda: time.time() - since if (since := self._waiting_since) else 0)

    async def run(self) -> None:
        patience = Patience("Waking spaces")
        while True:
            cursors = self._batcher.cursors
            behind = any(
                lane in cursors and cursors[lane].offset <= last for lane, last in self._unfolded.items()
            )
            if self._batcher.claimed and not behind:
                await patience.insist(self._wake)
            await asyncio.sleep(POLL_SECONDS)

    async def _wake(self) -> None:
        ticks = [tick for tick in await self._thread.run(due_events, self._store) if self._owns(tick.space)]
        self._waiting_since = time.time() if ticks else None
        records = [Outgoing(self._topic, tick.space, tick.canonical().encode()) for tick in ticks]
        landed = await self._sender.send(records) if records else []
        self._unfolded = {lane_name(self._topic, each.partition): each.offset for each in landed}

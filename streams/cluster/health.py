"""Whether a worker is really getting on. Faust can stop delivering without a word."""

import asyncio
from contextlib import suppress
from pathlib import Path

from aiokafka import errors

from nucleate.streams.cluster.address import ClusterError
from nucleate.streams.cluster.batcher import Batcher
from nucleate.streams.cluster.faust_feed import FaustFeed
from nucleate.streams.cluster.offsets import Offsets
from nucleate.streams.cluster.relay import Relay

CHECK_SECONDS = 2


class Health:
    def __init__(self, feed: FaustFeed, batcher: Batcher, relay: Relay, offsets: Offsets) -> None:
        self._feed, self._batcher, self._relay, self._offsets = feed, batcher, relay, offsets
        self._seen: dict[str, int] = {}

    async def is_good(self) -> bool:
        """True when a cursor has moved since the last call, or nothing is left to read."""
        if not self._feed.joined or not self._batcher.claimed:
            return False
        if self._batcher.patience.failing or self._relay.patience.failing:
            return False
        before, self._seen = (
            self._seen,
            {lane: cursor.offset for lane, cursor in self._batcher.cursors.items()},
        )
        with suppress(ClusterError, errors.KafkaError, TimeoutError):
            spans = await self._offsets.spans(self._seen)
            behind = [lane for lane, offset in self._seen.items() if offset < spans[lane].stop]
            return self._seen != before or await self._feed.has_nothing_before(
                {lane: spans[lane].stop for lane in behind}
            )
        return False

    async def beat(self, path: Path) -> None:
        """Touch a file for as long as the worker is healthy."""
        while True:
            if good := await self.is_good():
                await asyncio.to_thread(path.touch)
            await asyncio.sleep(CHECK_SECONDS if good else CHECK_SECONDS / 4)

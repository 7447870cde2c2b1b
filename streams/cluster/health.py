"""Whether a worker is really getting on. Faust can stop delivering without a word."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from aiokafka import errors

from nucleate.streams.cluster import metrics
from nucleate.streams.cluster.address import ClusterError
from nucleate.streams.cluster.batcher import Batcher
from nucleate.streams.cluster.faust_feed import FaustFeed
from nucleate.streams.cluster.offsets import Offsets
from nucleate.streams.cluster.relay import Relay

CHECK_SECONDS = 2
READY_SECONDS = 10
STALL_SECONDS = 120


class Pulse:
    """What the last checks found. Any thread may read it, also while the worker's loop is stuck."""

    def __init__(self) -> None:
        self.good_at: float | None = None
        self.excused_at: float | None = None
        """When it last got on, or was waiting for a server. None until it has started."""

    @property
    def ready(self) -> bool:
        return self.good_at is not None and time.monotonic() - self.good_at < READY_SECONDS

    @property
    def alive(self) -> bool:
        """False only where a restart may help."""
        return self.excused_at is None or time.monotonic() - self.excused_at < STALL_SECONDS


class Health:
    def __init__(self, feed: FaustFeed, batcher: Batcher, relay: Relay, offsets: Offsets) -> None:
        self._feed, self._batcher, self._relay, self._offsets = feed, batcher, relay, offsets
        self._seen: dict[str, int] = {}

    async def _check(self) -> bool | None:
        """True when a cursor has moved since the last call or nothing is left to read. None in an outage."""
        batcher, before = self._batcher, self._seen
        if batcher.claimed:
            self._seen = {lane: cursor.offset for lane, cursor in batcher.cursors.items()}
        with suppress(ClusterError, errors.KafkaError, TimeoutError):
            spans = await self._offsets.spans(self._seen)
            behind = {
                lane: spans[lane].stop for lane, offset in self._seen.items() if offset < spans[lane].stop
            }
            lags = {lane: behind.get(lane, offset) - offset for lane, offset in self._seen.items()}
            waiting = batcher.patience.failing or self._relay.patience.failing
            working = self._feed.joined and batcher.claimed and not waiting
            read = working and self._seen == before and await self._feed.has_nothing_before(behind)
            metrics.show_lag(dict.fromkeys(lags, 0) if read else lags)
            return None if waiting else working and (read or self._seen != before)
        return None

    async def watch(self, pulse: Pulse, heartbeat: Path | None) -> None:
        """The file is touched for as long as the worker is healthy."""
        pulse.excused_at = time.monotonic()
        while True:
            if (good := await self._check()) is not False:
                pulse.excused_at = time.monotonic()
            if good:
                pulse.good_at = time.monotonic()
                if heartbeat:
                    await asyncio.to_thread(heartbeat.touch)
            await asyncio.sleep(CHECK_SECONDS if good else CHECK_SECONDS / 4)

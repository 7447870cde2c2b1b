"""Deleting old records, and with them forgotten text, from Kafka's and Neo4j's files.

Kafka's retention deletes by age, read or not. So it is switched off, and workers delete what has been read.
Both servers delete only whole files, and start a new file only when something is written, so on a quiet
server the sweeper writes something.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Collection, Mapping

from pydantic import BaseModel

from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import StoreError
from nucleate.graph.store.neo4j_connection import Neo4jAddress
from nucleate.graph.store.neo4j_log import log_settings
from nucleate.streams.kafka import admin, cursors
from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import TopicConfig, sweep_seconds, swept_config
from nucleate.streams.kafka.consumer import scanning, spans_of, topic_partition
from nucleate.streams.kafka.routing import topic_of
from nucleate.streams.kafka.sender import write_markers
from nucleate.streams.kafka.store_thread import StoreThread

SWEPT_FACT = "swept:{}"
"""The fact that holds the `SweepState` of the topics with this prefix."""

log = logging.getLogger(__name__)

POLL_SECONDS = 30
PADDING_FACT = "padding"
PADDING_BYTES = 256 * 1024
"""The size of one write to Neo4j, for which the fold has to wait."""


class SweepState(BaseModel):
    """What one sweep leaves for the next, and for receipts. Times are in seconds since 1970."""

    keep_seconds: float = 0
    rolled_at: float
    """When the servers were last made to start new files."""

    read: dict[str, list[tuple[float, int]]] = {}
    """For each partition, oldest first: a time, and the offset that the workers had reached by then.

    A record's own time would not do, since its producer may give it any.
    """

    markers: dict[str, int] = {}
    """For each partition, the offset of the last marker that a sweep wrote."""

    behind: list[str] = []
    """The consumer groups that have left records unread for a whole sweep."""

    failure: str | None = None

    def end_of(self, partition: str, span: range) -> int:
        """The offset past the last record. No consumer has to pass a marker of ours that follows it."""
        return span.stop - (self.markers.get(partition) == span.stop - 1)

    def note(self, reached: Mapping[str, int], now: float) -> None:
        for partition, offset in reached.items():
            # Higher offsets are of a topic that has been recreated, or of a cursor that was moved back.
            earlier = [each for each in self.read.get(partition, []) if each[1] <= offset]
            is_new = offset > (earlier[-1][1] if earlier else 0)
            needed = [each for each in earlier if each[0] > now - self.keep_seconds]
            self.read[partition] = earlier[-len(needed) - 1 :] + ([(now, offset)] if is_new else [])

    def reached_by(self, partitions: Collection[str], moment: float) -> dict[str, int]:
        return {
            partition: max((offset for at, offset in self.read.get(partition, []) if at <= moment), default=0)
            for partition in partitions
        }


def sweep_state(store: Store, address: KafkaAddress) -> SweepState | None:
    stored = store.fact(SWEPT_FACT.format(address.topics.prefix))
    return SweepState.model_validate_json(stored) if stored else None


class Sweeper:
    """It never deletes a record that the workers, or any other consumer group, have yet to read."""

    def __init__(
        self,
        address: KafkaAddress,
        neo4j: Neo4jAddress,
        store: Store,
        thread: StoreThread,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._address, self._store, self._thread = address, store, thread
        self._neo4j, self._clock = neo4j, clock
        self._keep = address.retention_seconds
        self._period = sweep_seconds(self._keep)
        self._warned: str | None = None

    async def run(self, is_responsible: Callable[[], bool]) -> None:
        """One worker at a time is responsible. Two that sweep at once do no harm."""
        while True:
            await asyncio.sleep(min(POLL_SECONDS, self._period / 4))
            try:
                if is_responsible() and await self._is_due():
                    await self.sweep()
            except StoreError as error:
                self._warn(str(error))

    async def _is_due(self) -> bool:
        state = await self._thread.run(sweep_state, self._store, self._address)
        return not state or bool(state.failure) or self._clock() - state.rolled_at >= self._period

    async def sweep(self) -> None:
        """What Kafka refuses is recorded, and does not stop the worker."""
        now = self._clock()
        state = await self._thread.run(sweep_state, self._store, self._address) or SweepState(rolled_at=now)
        if roll := now - state.rolled_at >= self._period:
            await self._fill_neo4j_log()
            state.rolled_at = now
        # After a failure the markers may still be missing.
        roll, state.keep_seconds, state.failure = roll or bool(state.failure), self._keep, None
        try:
            if self._keep:
                await self._sweep_topics(state, now, roll)
        except ClusterError as error:
            state.failure = str(error)
        self._warn(state.failure)
        fact = SWEPT_FACT.format(self._address.topics.prefix)
        await self._thread.run(self._store.record, fact, state.model_dump_json(), replace=True)

    def _warn(self, failure: str | None) -> None:
        if failure and failure != self._warned:
            log.warning("Old records cannot be deleted, so forgotten text stays for longer: %s", failure)
        self._warned = failure

    async def _fill_neo4j_log(self) -> None:
        settings = await asyncio.to_thread(log_settings, self._neo4j)
        if settings and settings.fillable:
            for _ in range(settings.file_bytes // PADDING_BYTES + 1):
                # Neo4j logs no write that leaves a value as it was.
                padding = secrets.token_hex(PADDING_BYTES // 2)
                await self._thread.run(self._store.record, PADDING_FACT, padding, replace=True)
            await self._thread.run(self._store.record, PADDING_FACT, "", replace=True)

    async def _sweep_topics(self, state: SweepState, now: float, roll: bool) -> None:
        address = self._address
        configs = await admin.topic_configs(address)
        configs = {topic: config for topic, config in configs.items() if config.to_be_swept(self._keep)}
        # In this order, so that a cursor which is moving is never seen past the end.
        folded = await self._thread.run(cursors.offsets_in, self._store)
        if not (spans := await spans_of(address, configs)):
            return
        state.note(self._reached(state, spans, folded), now)
        # This comes first, since it shows that we may delete before Kafka's own retention is switched off.
        await self._delete_read(state, spans, now)
        await self._configure(configs)
        if roll:
            await self._close_segments(state, spans, now)

    def _reached(
        self, state: SweepState, spans: Mapping[str, range], folded: Mapping[str, int]
    ) -> dict[str, int]:
        reached = {partition: state.end_of(partition, span) for partition, span in spans.items()}
        for partition, span in spans.items():
            if topic_of(partition) in self._address.topics.inputs:
                # A cursor past the end is of a topic that has been recreated, of which nothing was read.
                cursor = folded.get(partition, 0)
                reached[partition] = min(reached[partition], cursor) if 0 <= cursor <= span.stop else 0
        return reached

    async def _delete_read(self, state: SweepState, spans: Mapping[str, range], now: float) -> None:
        old, overdue = (state.reached_by(spans, now - age) for age in (self._keep, self._period))
        before = {topic_partition(name): max(old[name], span.start) for name, span in spans.items()}
        behind = set()
        if any(max(old[partition], overdue[partition]) > span.start for partition, span in spans.items()):
            for group, offsets in (await admin.committed_offsets(self._address, before)).items():
                for partition, span in spans.items():
                    if (pair := topic_partition(partition)) in offsets:
                        unread = max(offsets[pair], span.start)
                        before[pair] = min(before[pair], unread)
                        behind |= {group} if unread < overdue[partition] else set()
        state.behind = sorted(behind)
        await admin.delete_records(self._address, before)

    async def _configure(self, configs: Mapping[str, TopicConfig]) -> None:
        wanted = swept_config(self._keep)
        changed = {
            topic: {**config.overrides, **wanted}
            for topic, config in configs.items()
            if not wanted.items() <= config.values.items()
        }
        if changed:
            # With no partition it writes nothing, and only fails if we may not use transactions.
            await write_markers(self._address, [])
            await admin.set_topic_configs(self._address, changed)

    async def _close_segments(self, state: SweepState, spans: Mapping[str, range], now: float) -> None:
        """A partition that has no record as recent as `segment.ms` starts a new segment with its next."""
        grown = {name: span for name, span in spans.items() if 0 < span.stop == state.end_of(name, span)}
        if not grown:
            return
        async with scanning(self._address) as scanner:
            recent = await scanner.since(grown, now - self._period / 2)
        if quiet := [partition for partition in grown if not recent[partition]]:
            await write_markers(self._address, list(map(topic_partition, quiet)))
            state.markers |= {partition: grown[partition].stop for partition in quiet}

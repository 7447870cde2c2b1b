"""Bringing a restored store level with Kafka, before any worker starts on it."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic_core import from_json

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.intents.nudges import deliverable
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, PublishedOutbox, SignalRow, SpaceWrite
from nucleate.schemas import Signal
from nucleate.streams.backup.backup_file import BackupError, Header
from nucleate.streams.backup.loading import Loaded, finish_refolds, record_replayed
from nucleate.streams.core.codec import signal_row
from nucleate.streams.core.log import BATCH_EVENTS
from nucleate.streams.core.processor import Processor
from nucleate.streams.kafka import cursors
from nucleate.streams.kafka.address import PARTITIONS_FACT, KafkaAddress
from nucleate.streams.kafka.admin import ensure_topics
from nucleate.streams.kafka.catch_up import OfflineFolder, Scanner, scanning
from nucleate.streams.kafka.offsets import Offsets, spans_of
from nucleate.streams.kafka.routing import Router, home_partition
from nucleate.streams.kafka.sender import Outgoing, Sender
from nucleate.streams.kafka.source_mapping import TopicSource
from nucleate.streams.kafka.source_topics import begin_sources
from nucleate.streams.kafka.store_thread import StoreThread

NUDGE = "intent.nudge"

MARGIN_SECONDS = 3600
"""The store learns a moment late of what was forwarded or relayed, and clocks differ."""


class Reconciler:
    """The output topics are the only record of what went out after the backup."""

    def __init__(self, address: KafkaAddress, store: Store) -> None:
        self._address, self._store = address, store
        self._out: dict[str, set[int]] = defaultdict(set)
        self._rejects_out: list[str] = []
        self.sent = self.muted = 0

    async def read_outputs(self, scanner: Scanner, since: float) -> None:
        spans = await scanner.since(await spans_of(self._address, self._address.topics.outputs), since)
        for partition, span in spans.items():
            async for records in scanner.batches(partition, span.start, span.stop):
                for record in records:
                    self._note(record.value or b"")

    def _note(self, value: bytes) -> None:
        try:
            fields = from_json(value)
        except ValueError:
            return
        match fields:
            case {"space": str(space), "seq": int(seq)}:
                self._out[space].add(seq)
            case {"id": str(reject_id), "code": str()}:
                self._rejects_out.append(reject_id)

    async def settle(self, relayed: Mapping[str, int]) -> None:
        sender, metas = Sender(self._address), {meta.name: meta for meta in self._store.metas()}
        try:
            for name, meta in metas.items():
                await self._settle(meta, relayed.get(name, 0), sender)
        finally:
            await sender.close()
        self._store.mark_published([], self._rejects_out)

    async def _settle(self, meta: SpaceMeta, relayed: int, sender: Sender) -> None:
        store, name, out = self._store, meta.name, self._out[meta.name]
        owed, rewritten = self._owed(name, relayed)
        # Where the replay could not make all that was sent, `seq` must still never go back.
        meta.seq = max([meta.seq, *out])
        store.commit(Commit(time.time(), [SpaceWrite(meta, rewritten_signals=rewritten)]))
        for start in range(0, len(owed), BATCH_EVENTS):
            rows, topics = owed[start : start + BATCH_EVENTS], self._address.topics
            await sender.send([Outgoing(topics.of_signal(row.type), name, row.body.encode()) for row in rows])
        store.mark_published([PublishedOutbox(name, meta.seq, None)], [])
        record_replayed(store, name, max([relayed, *out]))
        self.sent += len(owed)
        self.muted += sum(row.type != NUDGE for row in rewritten)

    def _owed(self, space: str, after: int) -> tuple[list[SignalRow], list[SignalRow]]:
        """Those to send, and among them the nudges that are now late, or else muted."""
        owed: dict[int, SignalRow] = {}
        latest: dict[str, int] = {}
        while rows := self._store.signals(space, after, BATCH_EVENTS):
            after = rows[-1].seq
            for row in rows:
                if row.seq not in self._out[space]:
                    owed[row.seq] = row
                if owed and row.type.startswith("intent."):
                    latest[from_json(row.body)["node"]["id"]] = row.seq
        now, rewritten = datetime.now(UTC), []
        for row in [each for each in owed.values() if each.type == NUDGE]:
            signal = Signal.model_validate_json(row.body)
            overtaken = signal.node and latest[signal.node.id] > row.seq
            if (nudge := None if overtaken else deliverable(signal, now)) != signal.nudge:
                # Leaving it out would make a gap in `seq`.
                change = {"type": NUDGE if nudge else "intent.updated", "nudge": nudge}
                owed[row.seq] = signal_row(signal.model_copy(update=change))
                rewritten.append(owed[row.seq])
        return list(owed.values()), rewritten


@dataclass(frozen=True)
class CaughtUp:
    folded: int = 0
    sent: int = 0
    muted: int = 0


class Recovery:
    def __init__(self, address: KafkaAddress, sources: Sequence[TopicSource], header: Header) -> None:
        self._address, self._sources, self._header = address, sources, header
        self._topic, self._count = address.topics.events, 0
        self._spans: dict[str, range] = {}
        self.gaps: list[cursors.Gap] = []

    async def survey(self, accept_gaps: bool) -> None:
        """Raise, before the store is touched, if Kafka cannot supply what followed the backup."""
        address, header = self._address, self._header
        if header.topic not in (None, self._topic) and not accept_gaps:
            raise BackupError(
                f"The backup's workers read {header.topic}, not {self._topic}. Set NUCLEATE_TOPIC_PREFIX, or "
                "pass --accept-gaps to do without all that followed the backup, forgets included."
            )
        self._count = await ensure_topics(address)
        self._spans = await spans_of(
            address, [*address.topics.inputs, *(each.topic for each in self._sources)]
        )
        # Without a backup, the store needs every record that there ever was.
        self.gaps = cursors.gaps(
            header.cursors if header.began else dict.fromkeys(self._spans, 0), self._spans
        )
        if self.gaps and not accept_gaps:
            raise BackupError(
                f"Kafka no longer has all that the restore needs: {'; '.join(map(str, self.gaps))}. "
                "A forget among those is lost too. Pass --accept-gaps to go on without them."
            )

    async def catch_up(
        self, store: Store, loaded: Loaded, make_processor: Callable[[Callable[[str], str]], Processor]
    ) -> CaughtUp:
        header, router = self._header, Router(self._topic, self._count, self._sources)
        before = (header.topic == self._topic and header.partitions) or self._count
        backlog = OfflineFolder(
            self._address, store, processor := make_processor(router.partition_of), router, before
        )
        reconciler, since = Reconciler(self._address, store), header.began - MARGIN_SECONDS
        starts = await self._place_cursors(store)
        if header.topic == self._topic:
            recreated = {gap.partition for gap in self.gaps if gap.skipped is None}
            backlog.reached = {
                space: offset
                for space, offset in loaded.offsets.items()
                if home_partition(self._topic, before, space) not in recreated
            }
        finish_refolds(processor, store.metas())
        async with scanning(self._address) as scanner:
            recent = await scanner.since(await spans_of(self._address, [self._topic]), since)
            await backlog.note_forwards(
                scanner,
                {
                    partition: range(min(span.start, starts[partition]), span.stop)
                    for partition, span in recent.items()
                },
            )
            await backlog.fold(scanner)
            await reconciler.read_outputs(scanner, since)
        await reconciler.settle(loaded.relayed)
        names = [meta.name for meta in store.metas()]
        for start in range(0, len(names), BATCH_EVENTS):
            backlog.mark(names[start : start + BATCH_EVENTS])
        store.record(PARTITIONS_FACT.format(self._topic), str(self._count), replace=True)
        return CaughtUp(backlog.folded, reconciler.sent, reconciler.muted)

    async def _place_cursors(self, store: Store) -> dict[str, int]:
        lost = {gap.partition for gap in self.gaps}
        kept = {
            partition: at
            for partition, at in self._header.cursors.items()
            if partition not in lost and at >= 0
        }
        cursors.move(store, kept)
        thread, offsets = StoreThread(), Offsets(self._address)
        try:
            await begin_sources(self._address, self._sources, store, thread, offsets)
        finally:
            thread.close()
            await offsets.close()
        return {partition: kept.get(partition, span.start) for partition, span in self._spans.items()}

"""Catching a restored store up with Kafka, before any worker starts on it."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic_core import from_json

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.intents.nudges import deliverable
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, PublishedOutbox, SignalRow, SpaceWrite
from nucleate.schemas import Signal
from nucleate.streams.backup.backup_file import BackupError, Header
from nucleate.streams.backup.loading import SpacePositions, finish_refolds, record_replayed
from nucleate.streams.core.codec import signal_row
from nucleate.streams.core.log import BATCH_EVENTS
from nucleate.streams.core.processor import Processor
from nucleate.streams.kafka import cursors
from nucleate.streams.kafka.address import PARTITIONS_FACT, KafkaAddress
from nucleate.streams.kafka.admin import ensure_topics
from nucleate.streams.kafka.catch_up import OfflineFolder
from nucleate.streams.kafka.consumer import Scanner, scanning, spans_of
from nucleate.streams.kafka.routing import Router, home_partition
from nucleate.streams.kafka.sender import OutgoingRecord, Sender
from nucleate.streams.kafka.source_mapping import TopicSource
from nucleate.streams.kafka.source_topics import begin_sources, source_spans

NUDGE = "intent.nudge"

MARGIN_SECONDS = 3600
"""The topics are read from this long before the backup: the store lags Kafka, and clocks differ."""


@dataclass(frozen=True)
class RestoreResult:
    spaces: int
    """How many the backup held."""

    folded: int = 0
    sent: int = 0
    muted: int = 0
    gaps: list[cursors.Gap] = field(default_factory=list)


class Recovery:
    def __init__(self, address: KafkaAddress, sources: Sequence[TopicSource], header: Header) -> None:
        self._address, self._sources, self._header = address, sources, header
        self._topic, self._count = address.topics.events, 0
        self._spans: dict[str, range] = {}
        self._gaps: list[cursors.Gap] = []

    async def check_kafka(self, accept_gaps: bool) -> None:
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
        self._gaps = cursors.gaps(
            header.cursors if header.began else dict.fromkeys(self._spans, 0), self._spans
        )
        if self._gaps and not accept_gaps:
            raise BackupError(
                f"Kafka no longer has all that the restore needs: {'; '.join(map(str, self._gaps))}. "
                "A forget among those is lost too. Pass --accept-gaps to go on without them."
            )

    async def catch_up(
        self,
        store: Store,
        loaded: SpacePositions,
        make_processor: Callable[[Callable[[str], str]], Processor],
    ) -> RestoreResult:
        header, router = self._header, Router(self._topic, self._count, self._sources)
        before = (header.topic == self._topic and header.partitions) or self._count
        folder = OfflineFolder(
            self._address, store, processor := make_processor(router.partition_of), router, before
        )
        reconciler, since = Reconciler(self._address, store), header.began - MARGIN_SECONDS
        starts = await self._place_cursors(store)
        if header.topic == self._topic:
            recreated = {gap.partition for gap in self._gaps if gap.skipped is None}
            folder.reached = {
                space: offset
                for space, offset in loaded.offsets.items()
                if home_partition(self._topic, before, space) not in recreated
            }
        finish_refolds(processor, store.metas())
        async with scanning(self._address) as scanner:
            recent = await scanner.since(await spans_of(self._address, [self._topic]), since)
            spans = {name: range(min(span.start, starts[name]), span.stop) for name, span in recent.items()}
            await folder.note_forwards(scanner, spans)
            await folder.fold(scanner)
            await reconciler.read_outputs(scanner, since)
        await reconciler.resend(loaded.relayed)
        names = [meta.name for meta in store.metas()]
        for start in range(0, len(names), BATCH_EVENTS):
            folder.mark_pending(names[start : start + BATCH_EVENTS])
        store.record(PARTITIONS_FACT.format(self._topic), str(self._count), replace=True)
        return RestoreResult(loaded.spaces, folder.folded, reconciler.sent, reconciler.muted, self._gaps)

    async def _place_cursors(self, store: Store) -> dict[str, int]:
        lost = {gap.partition for gap in self._gaps}
        kept = {name: at for name, at in self._header.cursors.items() if name not in lost and at >= 0}
        cursors.move(store, kept)
        topics = [source.topic for source in self._sources]
        begin_sources(store, self._sources, await source_spans(self._address, topics))
        return {partition: kept.get(partition, span.start) for partition, span in self._spans.items()}


class Reconciler:
    """Sends each replayed signal that the output topics lack. They alone record what was sent."""

    def __init__(self, address: KafkaAddress, store: Store) -> None:
        self._address, self._store = address, store
        self._sent_seqs: dict[str, set[int]] = defaultdict(set)
        self._sent_rejects: list[str] = []
        self.sent = self.muted = 0

    async def read_outputs(self, scanner: Scanner, since: float) -> None:
        spans = await scanner.since(await spans_of(self._address, self._address.topics.outputs), since)
        async for records in scanner.batches(spans):
            for record in records:
                self._note(record.value or b"")

    def _note(self, value: bytes) -> None:
        try:
            fields = from_json(value)
        except ValueError:
            return
        match fields:
            case {"space": str(space), "seq": int(seq)}:
                self._sent_seqs[space].add(seq)
            case {"id": str(reject_id), "code": str()}:
                self._sent_rejects.append(reject_id)

    async def resend(self, relayed: Mapping[str, int]) -> None:
        async with aclosing(Sender(self._address)) as sender:
            for meta in self._store.metas():
                await self._resend(meta, relayed.get(meta.name, 0), sender)
        self._store.mark_published([], self._sent_rejects)

    async def _resend(self, meta: SpaceMeta, relayed: int, sender: Sender) -> None:
        store, name, sent = self._store, meta.name, self._sent_seqs[meta.name]
        unsent, rewritten = self._unsent(name, relayed)
        # Where the replay could not make all that was sent, `seq` must still never go back.
        meta.seq = max([meta.seq, *sent])
        store.commit(Commit(time.time(), [SpaceWrite(meta, rewritten_signals=rewritten)]))
        for start in range(0, len(unsent), BATCH_EVENTS):
            rows, topics = unsent[start : start + BATCH_EVENTS], self._address.topics
            await sender.send(
                [OutgoingRecord(topics.of_signal(row.type), name, row.body.encode()) for row in rows]
            )
        store.mark_published([PublishedOutbox(name, meta.seq, None)], [])
        record_replayed(store, name, max([relayed, *sent]))
        self.sent += len(unsent)
        self.muted += sum(row.type != NUDGE for row in rewritten)

    def _unsent(self, space: str, after: int) -> tuple[list[SignalRow], list[SignalRow]]:
        """The signals to send, and those of them that were rewritten: nudges that are now late or muted."""
        unsent: dict[int, SignalRow] = {}
        latest: dict[str, int] = {}
        while rows := self._store.signals(space, after, BATCH_EVENTS):
            after = rows[-1].seq
            for row in rows:
                if row.seq not in self._sent_seqs[space]:
                    unsent[row.seq] = row
                if unsent and row.type.startswith("intent."):
                    latest[from_json(row.body)["node"]["id"]] = row.seq
        now, rewritten = datetime.now(UTC), []
        for row in [each for each in unsent.values() if each.type == NUDGE]:
            signal = Signal.model_validate_json(row.body)
            overtaken = signal.node and latest[signal.node.id] > row.seq
            if (nudge := None if overtaken else deliverable(signal, now)) != signal.nudge:
                # Leaving it out would make a gap in `seq`.
                change = {"type": NUDGE if nudge else "intent.updated", "nudge": nudge}
                unsent[row.seq] = signal_row(signal.model_copy(update=change))
                rewritten.append(unsent[row.seq])
        return list(unsent.values()), rewritten

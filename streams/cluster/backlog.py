"""Folding the unread records while no worker runs. Nothing is relayed: signals stay in the outbox."""

from collections.abc import Mapping, Sequence

from nucleate.graph.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, RejectRow, SpaceWrite
from nucleate.streams.backup.loading import finish_refolds
from nucleate.streams.cluster import cursors
from nucleate.streams.cluster.address import KafkaAddress
from nucleate.streams.cluster.offsets import spans_of
from nucleate.streams.cluster.routing import Fate, Record, Router
from nucleate.streams.cluster.scanning import Scanner
from nucleate.streams.cluster.sender import Outgoing, Sender
from nucleate.streams.processor import Processor
from nucleate.streams.purging import purges


class Backlog:
    """`before` is the partition count that the cursors were made with, and the router has today's."""

    def __init__(
        self, address: KafkaAddress, store: Store, processor: Processor, router: Router, before: int
    ) -> None:
        self._address, self._store, self._processor, self._router = address, store, processor, router
        self._earlier = Router(router.topic, before)
        self.folded = 0
        self.reached: Mapping[str, int] = {}
        """For a space that is ahead of its cursor, how far. An erased event would not pass for a repeat."""

        self._forwarded: dict[tuple[str, str], int] = {}
        """From one lane to another, the last offset that has been forwarded. All before it have been too."""

    async def note_forwards(self, scanner: Scanner, spans: Mapping[str, range]) -> None:
        """Forwarded again, a record would land behind an `erase` that followed it, and so come back."""
        for lane, span in spans.items():
            async for records in scanner.batches(lane, span.start, span.stop):
                for record in records:
                    source, _, offset = record.first_seen()[0].rpartition(":")
                    if source != lane and offset.isdecimal():
                        self._forwarded[source, lane] = max(
                            int(offset), self._forwarded.get((source, lane), 0)
                        )

    async def fold(self, scanner: Scanner) -> None:
        """All that the topics hold now, and what is forwarded on the way."""
        address, topic, sender = self._address, self._router.topic, Sender(self._address)
        others = [each for each in (*address.topics.inputs, *self._router.sources) if each != topic]
        try:
            spans = await spans_of(address, [topic])
            # A space that has moved has its earlier events on its old lane, so those go first.
            if moved := self._earlier.partitions != self._router.partitions:
                await self._fold_old_homes(scanner, spans)
            await self._fold_lanes(scanner, sender, spans, moved)
            for topics in (others, [topic], [topic]):
                await self._fold_lanes(scanner, sender, await spans_of(address, topics), False)
        finally:
            await sender.close()

    def mark(self, names: Sequence[str]) -> None:
        """Have the worker of each space's lane see to its outbox and its snapshot."""
        heads = self._store.heads(names)
        self._store.commit(Commit(0, [SpaceWrite(head, self._router.lane_of(head.name)) for head in heads]))

    async def _fold_old_homes(self, scanner: Scanner, spans: Mapping[str, range]) -> None:
        starts = cursors.offsets_in(self._store)
        for lane, span in spans.items():
            async for records in scanner.batches(lane, max(starts.get(lane, -1), span.start), span.stop):
                routed = [(record, self._earlier.route(record)) for record in records]
                self._process([(record, fate) for record, fate in routed if self._has_moved(record, fate)])

    def _has_moved(self, record: Record, fate: Fate) -> bool:
        return isinstance(fate, LoggedEvent) and self._router.lane_of(fate.event.space) != record.lane

    async def _fold_lanes(
        self, scanner: Scanner, sender: Sender, spans: Mapping[str, range], old_homes_done: bool
    ) -> None:
        starts = cursors.offsets_in(self._store)
        for lane, span in spans.items():
            async for records in scanner.batches(lane, max(starts.get(lane, -1), span.start), span.stop):
                routed = [(record, self._router.route(record)) for record in records]
                if forwards := [
                    fate
                    for record, fate in routed
                    if isinstance(fate, Outgoing) and self._is_owed(record, fate.space or "", old_homes_done)
                ]:
                    await sender.send(forwards)
                self._process(routed)
                cursors.move(self._store, {lane: records[-1].offset + 1})
        cursors.move(self._store, {lane: span.stop for lane, span in spans.items()})

    def _is_owed(self, record: Record, space: str, old_homes_done: bool) -> bool:
        homes = self._earlier.lane_of(space), self._router.lane_of(space)
        if old_homes_done and record.lane == homes[0]:
            return False
        return all(record.offset > self._forwarded.get((record.lane, home), -1) for home in homes)

    def _is_new(self, record: Record, space: str | None) -> bool:
        at_home = space is not None and record.lane == self._earlier.lane_of(space)
        return not at_home or record.offset >= self.reached.get(space or "", -1)

    def _process(self, routed: Sequence[tuple[Record, Fate]]) -> None:
        """Each refold is finished before the next event, which is then judged against the whole graph."""
        events: list[LoggedEvent] = []
        rejects: list[RejectRow] = []
        for number, (record, fate) in enumerate(routed, 1):
            if isinstance(fate, LoggedEvent) and self._is_new(record, fate.event.space):
                events.append(fate)
            elif isinstance(fate, RejectRow) and self._is_new(record, fate.space):
                rejects.append(fate)
            if number == len(routed) or (
                events and (purges(events[-1]) or events[-1].event.type == "rebuild")
            ):
                outcome = self._processor.process(events, rejects)
                self.folded += len(outcome.receipt.accepted)
                finish_refolds(self._processor, outcome.heads.values())
                events, rejects = [], []

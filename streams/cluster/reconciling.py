"""After a restore: sending what consumers have not had, and nothing else."""

import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime

from pydantic_core import from_json

from nucleate.graph.head import Head
from nucleate.graph.intents.wording import deliverable
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, Settled, SignalRow, SpaceWrite
from nucleate.schemas import Signal
from nucleate.streams.backup.reserving import record_replayed
from nucleate.streams.cluster.address import KafkaAddress
from nucleate.streams.cluster.offsets import spans_of
from nucleate.streams.cluster.scanning import Scanner
from nucleate.streams.cluster.sender import Outgoing, Sender
from nucleate.streams.codec import signal_row
from nucleate.streams.log import BATCH_EVENTS

NUDGE = "intent.nudge"


class Reconciler:
    """The output topics are the only record of what went out after the backup."""

    def __init__(self, address: KafkaAddress, store: Store) -> None:
        self._address, self._store = address, store
        self._out: dict[str, set[int]] = defaultdict(set)
        self._rejects_out: list[str] = []
        self.sent = self.muted = 0

    async def read_outputs(self, scanner: Scanner, since: float) -> None:
        spans = await scanner.since(await spans_of(self._address, self._address.topics.outputs), since)
        for lane, span in spans.items():
            async for records in scanner.batches(lane, span.start, span.stop):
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
        sender, heads = Sender(self._address), {head.name: head for head in self._store.heads()}
        try:
            for name, head in heads.items():
                await self._settle(head, relayed.get(name, 0), sender)
        finally:
            await sender.close()
        self._store.settle([], self._rejects_out)

    async def _settle(self, head: Head, relayed: int, sender: Sender) -> None:
        store, name, out = self._store, head.name, self._out[head.name]
        owed, rewritten = self._owed(name, relayed)
        # Where the replay could not make all that was sent, `seq` must still never go back.
        head.seq = max([head.seq, *out])
        store.commit(Commit(time.time(), [SpaceWrite(head, rewritten_signals=rewritten)]))
        for start in range(0, len(owed), BATCH_EVENTS):
            rows, topics = owed[start : start + BATCH_EVENTS], self._address.topics
            await sender.send([Outgoing(topics.of_signal(row.type), name, row.body.encode()) for row in rows])
        store.settle([Settled(name, head.seq, None)], [])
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

"""The log of the cluster mode: produce to Kafka, then wait for a worker to fold."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.schemas import Receipt, Reject
from nucleate.streams.core.codec import reject_id
from nucleate.streams.core.log import BATCH_EVENTS, Log, Submission
from nucleate.streams.core.pages import signals_after
from nucleate.streams.erasure.purge import purges
from nucleate.streams.kafka.address import ClusterError, KafkaAddress
from nucleate.streams.kafka.admin import ensure_topics
from nucleate.streams.kafka.copies import Copies
from nucleate.streams.kafka.routing import import_headers, partition_name, time_of
from nucleate.streams.kafka.sender import OutgoingRecord, Sender
from nucleate.streams.kafka.sweeper import sweep_state

T = TypeVar("T")
FIRST_POLL_SECONDS = 0.005
LONGEST_POLL_SECONDS = 0.1
IN_FLIGHT_EVENTS = 5 * BATCH_EVENTS


class KafkaLog(Log):
    def __init__(self, address: KafkaAddress, store: Store, copies: Copies, timeout_seconds: float) -> None:
        self._address, self._store, self._copies = address, store, copies
        self._timeout_seconds = timeout_seconds
        self._sender = Sender(address)
        self._has_topics = False
        # A loop of its own, so that the caller may have one running, or none.
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="nucleate-kafka", daemon=True)
        self._thread.start()

    def _call(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def append(self, events: Sequence[Submission]) -> Receipt:
        receipt = Receipt()
        for start in range(0, len(events), IN_FLIGHT_EVENTS):
            receipt.add(self._append(events[start : start + IN_FLIGHT_EVENTS]))
        return receipt

    def send(self, events: Sequence[Submission]) -> list[str]:
        starts = range(0, len(events), IN_FLIGHT_EVENTS)
        return [each.id for at in starts for each in self._produce(events[at : at + IN_FLIGHT_EVENTS])[0]]

    def reach(self) -> None:
        """Raise unless Kafka answers and has the topics."""
        self._has_topics = bool(self._call(ensure_topics(self._address)))

    def _append(self, events: Sequence[Submission]) -> Receipt:
        spaces = {sent.event.space for sent in events}
        seqs = dict.fromkeys(spaces, 0) | {meta.name: meta.seq for meta in self._store.metas(spaces)}
        arrivals, ends = self._produce(events)
        self._wait(lambda: self._records_left(ends))
        self._wait(lambda: self._refolds_left(spaces))
        receipt = self._receipt(events, arrivals, seqs)
        if {each.id for each in arrivals if purges(each)} & {*receipt.accepted, *receipt.repeated}:
            receipt.deletion = self._copies.deletion(partial(sweep_state, self._store, self._address))
        return receipt

    def _produce(self, events: Sequence[Submission]) -> tuple[list[LoggedEvent], dict[str, int]]:
        """The events as the worker will see them, and the offset past the last of them in each partition."""
        if not self._has_topics:
            self.reach()
        topic, now = self._address.topics.events, round(time.time() * 1000)
        records = [
            OutgoingRecord(topic, event.space, event.canonical().encode(), import_headers(imported), now)
            for event, _, imported in events
        ]
        ends, arrivals = {}, []
        for (event, *_), (number, offset, stamp) in zip(
            events, self._call(self._sender.send(records)), strict=True
        ):
            partition = partition_name(topic, number)
            ends[partition] = offset + 1
            arrivals.append(LoggedEvent.arrived(event, time_of(stamp), f"{partition}:{offset}"))
        return arrivals, ends

    def _receipt(
        self, events: Sequence[Submission], arrivals: list[LoggedEvent], seqs: dict[str, int]
    ) -> Receipt:
        """Work out from the store what the worker did with each record."""
        ids = defaultdict(list)
        for logged in arrivals:
            ids[logged.event.space].append(logged.node_id)
        known, receipt, causes = self._store.known(ids), Receipt(), set()
        others, order = {}, {logged.origin: number for number, logged in enumerate(arrivals)}
        for sent, logged in zip(events, arrivals, strict=True):
            stored = known.get((logged.event.space, logged.node_id))
            # A tombstone has no digest.
            if stored in ((logged.digest, logged.origin), ("", logged.origin)):
                receipt.accepted.append(logged.id)
                causes.add((logged.event.space, logged.id))
            else:
                repeats = stored and order.get(stored.origin, -1) < order[logged.origin]
                others[reject_id(logged.origin, logged.received)] = (logged.id, sent.origin, repeats)
        rejects = {row.id: row for row in self._store.rejects(others)} if others else {}
        for key, (event_id, origin, repeats) in others.items():
            if key in rejects:
                receipt.rejected.append(
                    Reject.model_validate_json(rejects[key].body).model_copy(update={"origin": origin})
                )
            else:
                # One that is neither rejected nor a repeat of an earlier one has been erased since.
                (receipt.repeated if repeats else receipt.accepted).append(event_id)
        for meta in sorted(self._store.metas(seqs), key=lambda each: each.name):
            if meta.seq > seqs[meta.name]:
                signals = signals_after(self._store, meta.name, seqs[meta.name])
                receipt.signals += [signal for signal in signals if (signal.space, signal.cause) in causes]
        return receipt

    def catch_up(self, space: str) -> None:
        self._wait(lambda: self._refolds_left({space}))

    def _records_left(self, ends: dict[str, int]) -> object:
        at = {cursor.name: cursor.offset for cursor in self._store.cursors(ends)}
        return {
            partition: at.get(partition) for partition, end in ends.items() if at.get(partition, -1) < end
        }

    def _refolds_left(self, spaces: set[str]) -> object:
        return {meta.name: meta.version for meta in self._store.metas(spaces) if meta.refolding}

    def _wait(self, left: Callable[[], object]) -> None:
        """Wait until nothing is left, for as long as what is left keeps changing."""
        pause, before, deadline = FIRST_POLL_SECONDS, None, 0.0
        while now_left := left():
            if now_left != before:
                before, deadline = now_left, time.monotonic() + self._timeout_seconds
            elif time.monotonic() > deadline:
                raise ClusterError(
                    f"No worker has made progress for {self._timeout_seconds:g} s. "
                    "What was sent is safe in Kafka, and will be folded once `nucleate worker` runs."
                )
            time.sleep(pause)
            pause = min(LONGEST_POLL_SECONDS, pause * 1.5)

    def close(self) -> None:
        self._call(self._sender.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

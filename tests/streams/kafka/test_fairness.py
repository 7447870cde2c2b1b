"""No partition waits long behind another: not for a fetch, a batch or a timer."""

import asyncio
import time
from collections import Counter
from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace
from unittest.mock import Mock

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.rows import Cursor
from nucleate.schemas import Erase
from nucleate.streams.core.log import BATCH_EVENTS
from nucleate.streams.kafka.batcher import LEAST_EVENTS, TURN_SECONDS, BatchSizer
from nucleate.streams.kafka.faust_feed import _fetch_from_each
from nucleate.streams.kafka.inbox import EVENT_BYTES, QUEUED_EVENTS, PartitionQueues, RoutedRecord
from nucleate.streams.kafka.routing import KafkaRecord, Router
from nucleate.streams.kafka.sender import RecordMetadata
from nucleate.streams.kafka.timer_service import CHUNK_SPACES, TimerService

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def queued(value=b"{}", route=None, into=None, **partitions):
    queues = PartitionQueues() if into is None else into
    for partition, size in partitions.items():
        for offset in range(size):
            queues.put(RoutedRecord(KafkaRecord(partition, offset, 0, value, ()), route, Mock()))
    return queues


def places(batch):
    return [(each.record.partition, each.record.offset) for each in batch.records]


def test_a_record_that_comes_after_a_flood_is_in_the_next_batch_and_each_partition_keeps_its_order():
    queues = queued(flood=1000, calm=1)
    assert places(queues.take(4)) == [("flood", 0), ("calm", 0), ("flood", 1), ("flood", 2)]
    assert ("flood" in queues, "calm" in queues) == (True, False)


def test_partitions_that_a_batch_had_no_room_for_come_first_in_the_next():
    queues = queued(a=9, b=9, c=9)
    assert places(queues.take(2)) + places(queues.take(2)) == [("a", 0), ("b", 0), ("c", 0), ("a", 1)]


def test_a_purge_pauses_its_own_partition_and_no_other():
    erase = LoggedEvent.arrived(Erase(space="ada"), LONG_AGO, "test")
    queues = queued(route=erase, into=queued(purge=1), purge=1)
    batch = queued(into=queues, purge=1, calm=3).take(100)
    assert places(batch) == [("purge", 0), ("calm", 0), ("calm", 1), ("calm", 2)]
    assert [each.route for each in batch.purges] == [erase]
    assert (bool(queues), queues.ready) == (True, False)
    assert places(queued(into=queues, calm=1).take(100)) == [("calm", 0)]
    queues.resume("purge")
    assert places(queues.take(100)) == [("purge", 0)]
    assert not queues


def test_large_records_fill_a_batch_and_a_queue_sooner():
    queues = queued(bytes(99 * EVENT_BYTES), large=QUEUED_EVENTS // 100)
    assert queues.full() == {"large"}
    assert len(places(queues.take(300))) == 3
    assert queues.full() == set()


def test_only_a_partition_with_its_share_waiting_is_left_out_of_fetches():
    assert queued(flood=QUEUED_EVENTS // 2, calm=1).full() == {"flood"}


def test_a_fetch_reaches_the_partitions_behind_one_that_would_fill_it():
    held = {"flood": range(10_000), "another flood": range(10_000), "calm": range(2), "idle": range(0)}

    async def first_come_first_served(_, partitions, _seconds, limit):
        found = {}
        for each in filter(partitions.__contains__, held):
            if records := held[each][: limit - sum(map(len, found.values()))]:
                found[each] = records
        return found

    fetched = asyncio.run(_fetch_from_each(Mock(_fetch_records=first_come_first_served), set(held), 1, 100))
    assert fetched == {"flood": range(100), "another flood": range(100), "calm": range(2)}


def sizes(sizer, seconds_an_event, turns):
    for _ in range(turns):
        sizer.note(sizer.events, sizer.events * seconds_an_event)
        yield sizer.events


def test_turns_grow_by_doubling_until_they_take_their_time_and_shrink_at_once():
    sizer = BatchSizer()
    assert list(sizes(sizer, TURN_SECONDS / 256, 5)) == [64, 128, 256, 256, 256]
    assert list(sizes(sizer, TURN_SECONDS / 64, 1)) == [64]
    assert list(sizes(sizer, TURN_SECONDS, 1)) == [LEAST_EVENTS]
    assert max(sizes(sizer, 0, 10)) == BATCH_EVENTS


def test_a_burst_after_a_lull_starts_small():
    sizer = BatchSizer()
    list(sizes(sizer, 0, 10))
    sizer.note(1, 0)
    assert sizer.events == LEAST_EVENTS


class Timers:
    """A timer service on two partitions, with far more spaces due than one chunk."""

    def __init__(self, backlog=0):
        names = [f"space {number}" for number in range(10 * CHUNK_SPACES)]
        self.router = Router("events", 2)
        self.ends = {f"events:{each}": count(backlog) for each in range(2)}
        self.cursors = {partition: Cursor(partition, 0, 1) for partition in self.ends}
        self.due = {name: SpaceMeta(name=name, wake_at=LONG_AGO) for name in names}
        store = Mock(
            due_spaces=lambda _: list(self.due), metas=lambda wanted: [self.due[each] for each in wanted]
        )
        self.service = TimerService(store, self, self, SimpleNamespace(cursors=self.cursors), self.router)

    async def run(self, job, *arguments):
        return job(*arguments)

    async def send(self, records):
        partitions = [self.router.partition_of(each.space) for each in records]
        self.sent.update(partitions)
        return [
            RecordMetadata(int(partition[-1]), next(self.ends[partition]), time.time())
            for partition in partitions
        ]

    def ticks(self):
        self.sent = Counter()
        asyncio.run(self.service.wake())
        return self.sent

    def folds(self, partition):
        self.cursors[partition] = Cursor(partition, next(self.ends[partition]), 1)


def test_ticks_go_out_in_chunks_and_a_partition_that_lags_holds_back_only_its_own():
    timers = Timers()
    assert timers.ticks() == {"events:0": CHUNK_SPACES // 2, "events:1": CHUNK_SPACES // 2}
    assert timers.ticks() == {}
    timers.folds("events:1")
    assert timers.ticks() == {"events:1": CHUNK_SPACES // 2}


def test_behind_a_long_backlog_a_chunk_is_as_long():
    timers = Timers(backlog=2 * CHUNK_SPACES)
    timers.ticks()
    timers.folds("events:0")
    assert timers.ticks() == {"events:0": 2 * CHUNK_SPACES}


def test_no_tick_goes_to_a_partition_of_another_worker_or_a_space_that_is_no_longer_due():
    timers = Timers()
    del timers.cursors["events:0"]
    assert timers.ticks().keys() == {"events:1"}
    timers.folds("events:1")
    for meta in timers.due.values():
        meta.wake_at = None
    assert timers.ticks() == {}

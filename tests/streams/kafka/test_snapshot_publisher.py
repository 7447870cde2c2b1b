"""Snapshots share one thread with the fold, and must get their turn while Neo4j is slow."""

import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from nucleate.graph.core.meta import SpaceMeta
from nucleate.streams.kafka import snapshot_publisher
from nucleate.streams.kafka.snapshot_publisher import OVERDUE_SECONDS, QUIET_SECONDS, DirtySet

SPACES = [f"space {number}" for number in range(10)]


@pytest.mark.parametrize(("wait", "slices"), [(1, 1), (0, len(SPACES))])
def test_snapshots_get_as_much_of_the_thread_as_they_waited_for(monkeypatch, wait, slices):
    passed, snapshots = [], Mock()
    monkeypatch.setattr(snapshot_publisher, "time", SimpleNamespace(monotonic=lambda: sum(passed)))
    monkeypatch.setattr(
        snapshot_publisher, "snapshot_of", lambda _: passed.append(2 * snapshot_publisher.SLICE_SECONDS)
    )

    async def after_a_commit(job, *arguments):
        passed.append(wait)
        return job(*arguments)

    cache = Mock(get=lambda names: {name: Mock(meta=SpaceMeta(name=name)) for name in names})
    thread = Mock(run=after_a_commit)
    publisher = snapshot_publisher.SnapshotPublisher(
        Mock(), cache, thread, snapshots, lambda _: True, lambda _: False
    )
    publisher.relayed(dict.fromkeys(SPACES, 0), [])
    asyncio.run(publisher._round())
    assert publisher.idle
    assert snapshots.put.call_count == slices


def test_a_drain_waits_for_a_snapshot_that_is_being_taken():
    seen = []

    async def look_meanwhile(job, *arguments):
        seen.append(publisher.idle)
        return {"ada": (SpaceMeta(name="ada"), Mock())}

    publisher = snapshot_publisher.SnapshotPublisher(
        Mock(), Mock(), Mock(run=look_meanwhile), Mock(), lambda _: True, lambda _: False
    )
    publisher.relayed({"ada": 0}, [])
    asyncio.run(publisher._record())
    asyncio.run(publisher._round())
    assert seen == [False, False, False]
    assert publisher.idle


def test_in_a_backlog_a_snapshot_waits_until_its_space_is_quiet_or_it_is_overdue():
    dirty = DirtySet(backlogged=lambda space: space != "elsewhere")
    dirty.add(["flooded", "touched once", "elsewhere"], 0)
    assert dirty.due(0) == ["elsewhere"]
    dirty.add(["flooded"], QUIET_SECONDS)
    assert dirty.due(QUIET_SECONDS) == ["touched once", "elsewhere"]
    dirty.add(["flooded"], OVERDUE_SECONDS)
    assert dirty.due(OVERDUE_SECONDS) == ["flooded", "touched once", "elsewhere"]

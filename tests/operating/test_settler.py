"""Snapshots share one thread with the fold, and must get their turn while Neo4j is slow."""

import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from nucleate.graph.head import Head
from nucleate.streams.cluster import settler

SPACES = [f"space {number}" for number in range(10)]


@pytest.mark.parametrize(("backlogged", "slices"), [(False, 1), (True, len(SPACES))])
def test_a_slice_that_waited_long_lasts_longer_unless_events_are_waiting(monkeypatch, backlogged, slices):
    passed, snapshots = [], Mock()
    monkeypatch.setattr(settler, "time", SimpleNamespace(monotonic=lambda: sum(passed)))
    monkeypatch.setattr(settler, "snapshot_of", lambda _: passed.append(2 * settler.SLICE_SECONDS))

    async def after_a_slow_commit(job, *arguments):
        passed.append(1)
        return job(*arguments)

    cache = Mock(get=lambda names: {name: Mock(head=Head(name=name)) for name in names})
    thread = Mock(run=after_a_slow_commit)
    settling = settler.Settler(Mock(), cache, thread, snapshots, lambda _: True, lambda: backlogged)
    settling.relayed(dict.fromkeys(SPACES, 0), [])
    asyncio.run(settling._round())
    assert settling.idle
    assert snapshots.put.call_count == slices


def test_a_drain_waits_for_a_snapshot_that_is_being_taken():
    seen = []

    async def look_meanwhile(job, *arguments):
        seen.append(settling.idle)
        return {"ada": (Head(name="ada"), Mock())}

    settling = settler.Settler(
        Mock(), Mock(), Mock(run=look_meanwhile), Mock(), lambda _: True, lambda: False
    )
    settling.relayed({"ada": 0}, [])
    asyncio.run(settling._record())
    asyncio.run(settling._round())
    assert seen == [False, False, False]
    assert settling.idle

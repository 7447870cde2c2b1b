"""What the cache says that it holds is a bound on the memory, and an eviction frees it."""

import tracemalloc
import weakref
from contextlib import closing
from datetime import UTC, datetime

import pytest

from benchmarks.stream import Stream
from nucleate import Settings, wiring
from nucleate.graph.context.snapshot import snapshot_of
from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas.decoding import decode
from nucleate.streams.core.cache import SpaceCache, gc_paused
from nucleate.streams.core.processor import Processor
from tests.logs import as_json, mixed_log


@pytest.fixture
def folding(tmp_path):
    settings = Settings(data=tmp_path)
    with closing(wiring.open_store(settings)) as store:
        cache = SpaceCache(store)
        processor = Processor(store, cache, wiring._encoder(settings, store))

        def fold(events):
            now = datetime.now(UTC)
            processor.process([LoggedEvent.arrived(decode(as_json(e).encode()), now, "test") for e in events])

        yield cache, fold


@pytest.mark.parametrize("size", [4, 100, 600])
def test_the_estimate_is_above_what_an_eviction_frees_but_not_far(folding, size):
    cache, fold = folding
    events = list(Stream(None).events(size, 1))
    fold(events[: size // 2])
    cache.drop()
    tracemalloc.start()
    try:
        fold(events[size // 2 :])
        snapshot_of(cache.current("space-0"))
        estimate, (before, _) = cache.budget.used_bytes, tracemalloc.get_traced_memory()
        cache.drop()
        freed = before - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert estimate / 2 < freed < estimate


def test_an_evicted_space_does_not_wait_for_the_garbage_collector(folding):
    cache, fold = folding
    with gc_paused():
        fold(mixed_log("ada", 200))
        space = weakref.ref(cache.current("ada"))
        snapshot_of(space())
        cache.drop()
        assert space() is None

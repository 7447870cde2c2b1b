"""Skipping the lookup for repeats changes no outcome."""

from contextlib import closing
from datetime import timedelta
from unittest.mock import Mock

import pytest

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.errors import FencedError
from nucleate.graph.store.neo4j import Neo4jStore
from nucleate.schemas import Chat
from nucleate.streams.core.admission import OptimisticDedup
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.processor import Processor
from tests.logs import START
from tests.streams.kafka.rig import neo4j_address, wipe


class Folding:
    def __init__(self, store, encoder):
        self.store, cache = store, SpaceCache(store)
        store.known = Mock(wraps=store.known)
        store.cursors(["partition"], claim=True)
        self.processor = Processor(store, cache, encoder)
        self.processor.dedup = OptimisticDedup(cache)

    def says(self, *ids, text="I need to descale the kettle", received=START, cursors=None):
        chats = [Chat(space="ada", id=each, text=text, at=START) for each in ids]
        events = [LoggedEvent.arrived(each, received, "test") for each in chats]
        return self.processor.process(events, (), cursors or self.store.cursors(["partition"])).receipt


@pytest.fixture
def folding(servers, encoder):
    wipe(servers)
    with closing(Neo4jStore(neo4j_address(servers))) as store:
        folding = Folding(store, encoder)
        folding.says("first")
        store.known.assert_not_called()
        yield folding


def test_a_repeat_is_folded_once_and_what_follows_is_looked_up(folding):
    receipt = folding.says("second", "first")
    assert (receipt.accepted, receipt.repeated) == (["second"], ["first"])
    folding.says("third")
    assert [row.event_id for row in folding.store.events("ada", 0, 9)] == ["first", "second", "third"]
    assert folding.store.known.call_count == 2


def test_a_conflict_is_rejected(folding):
    assert [each.code for each in folding.says("first", text="other words").rejected] == ["conflict"]


def test_a_repeat_is_not_taken_for_a_wrong_clock(folding):
    assert folding.says("first", received=START - timedelta(days=9)).repeated == ["first"]


def test_a_worker_that_lost_its_partition_is_still_fenced(folding):
    stale = folding.store.cursors(["partition"])
    folding.store.cursors(["partition"], claim=True)
    with pytest.raises(FencedError):
        folding.says("second", cursors=stale)
    assert folding.store.metas()[0].position == 1

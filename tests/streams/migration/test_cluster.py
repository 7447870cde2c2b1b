"""On Neo4j a migration is several commits, which a kill can fall between."""

import json
from contextlib import closing
from unittest.mock import Mock

import pytest

from nucleate import wiring
from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas import Forget
from nucleate.streams.backup.loading import finish_refolds
from nucleate.streams.migration import spaces
from tests.formats import database, kept
from tests.formats.life import SPACE
from tests.logs import START


def test_a_migration_that_stops_between_commits_is_repeated(rig, monkeypatch):
    database.load(rig.servers, json.loads(kept.Kept(1).read("cluster.neo4j.json")))
    monkeypatch.setattr(spaces, "SLICE_ROWS", 2)
    forget = LoggedEvent.arrived(Forget(space=SPACE, events=["e3"]), START, "test")
    with rig.memory() as memory, closing(wiring.open_store(rig.settings())) as store:
        before = memory.intents(SPACE, status="all")
        failing = Mock(wraps=store)
        failing.commit.side_effect = lambda commit: (
            store.commit(commit) if failing.commit.call_count < 3 else 1 / 0
        )
        with pytest.raises(ZeroDivisionError):
            wiring.processor(rig.settings(), failing).process([forget])
        assert store.metas([SPACE])[0].format == 1
        processor = wiring.processor(rig.settings(), store)
        finish_refolds(processor, processor.process([forget]).metas.values())
        assert memory.intents(SPACE, status="all") == before

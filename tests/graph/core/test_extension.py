"""A new type of node, with its rule, needs two lines in the pipeline and changes no store."""

from contextlib import closing
from datetime import UTC, datetime
from typing import Literal

import pytest

from nucleate.graph.core import pipeline
from nucleate.graph.core.node import StoredNode
from nucleate.graph.store.neo4j import Neo4jStore
from nucleate.graph.store.sqlite import SqliteStore
from nucleate.queries.spaces import SpaceQueries
from nucleate.schemas import Chat, EdgeType, Node
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.embedded import EmbeddedLog
from nucleate.streams.core.log import Submission
from tests.streams.kafka.rig import neo4j_address, wipe


class Questions(Node):
    count: int = 0


class StoredQuestions(StoredNode, Questions):
    prefix = "questions-"
    public = Questions
    type: Literal["questions"] = "questions"


def count_questions(step):
    if step.event.text.endswith("?"):
        questions = step.space.single(StoredQuestions)
        questions.count += 1
        step.save(questions)
        step.link(step.logged.node_id, EdgeType.REINFORCES, questions.id)
        step.announce("questions.counted", questions, "Someone asked.")


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("neo4j", marks=pytest.mark.cluster)])
def test_it_is_stored_reloaded_signalled_and_exported(
    kind, request, tmp_path, encoder, add_rule, monkeypatch
):
    add_rule(count_questions, Chat)
    monkeypatch.setitem(pipeline.NODE_TYPES, "questions", StoredQuestions)
    if kind == "neo4j":
        wipe(servers := request.getfixturevalue("servers"))
    opened = SqliteStore(tmp_path / "store") if kind == "sqlite" else Neo4jStore(neo4j_address(servers))
    with closing(opened) as store:
        for text in ("why?", "how?"):
            event = Chat(space="ada", text=text, at=datetime(2025, 1, 1, tzinfo=UTC))
            receipt = EmbeddedLog(store, SpaceCache(store), lambda: encoder).append(
                [Submission(event, "test")]
            )
        graph = SpaceQueries(store, SpaceCache(store)).export("ada")
    assert [signal.node.count for signal in receipt.signals] == [2]
    assert {"id": "questions-0", "type": "questions", "count": 2} in graph["nodes"]
    assert [edge["target"] for edge in graph["edges"]].count("questions-0") == 2

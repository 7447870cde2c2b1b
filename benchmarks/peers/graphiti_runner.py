"""Graphiti, on a Neo4j that holds nothing else."""

import asyncio
import logging
import os
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from graphiti_core import Graphiti
from graphiti_core.llm_client.openai_generic_client import OpenAIGenericClient
from graphiti_core.nodes import EpisodeType
from graphiti_core.utils.bulk_utils import RawEpisode

from benchmarks.figures import HITS
from benchmarks.peers.runner import Event, serve

STORED = """
MATCH (episode:Episodic)-[:MENTIONS]->(:Entity)-[fact:RELATES_TO]->()
WHERE fact.fact = episode.content AND fact.fact_embedding IS NOT NULL
RETURN DISTINCT episode.name AS id
"""
"""An episode counts once its fact is in the graph, since Graphiti saves the bare episode first."""


class GraphitiOnNeo4j:
    def __init__(self) -> None:
        self._loop = asyncio.Runner()
        neo4j = (os.environ[f"PEER_NEO4J{part}"] for part in ("", "_USER", "_PASSWORD"))
        self._graphiti = Graphiti(*neo4j, llm_client=OpenAIGenericClient())
        self._loop.run(self._graphiti.build_indices_and_constraints())
        self._query("CALL db.awaitIndexes()")

    def _query(self, cypher: str) -> list[Any]:
        return list(self._loop.run(self._graphiti.driver.execute_query(cypher)).records)

    def empty(self) -> None:
        self._query("MATCH (node) DETACH DELETE node")

    def add(self, space: str, events: Sequence[Event]) -> None:
        episodes = [
            RawEpisode(
                name=event["id"],
                content=f"{event['speaker']}: {event['text']}",
                source=EpisodeType.message,
                source_description="chat",
                reference_time=datetime.fromisoformat(event["at"]),
            )
            for event in events
        ]
        self._loop.run(self._graphiti.add_episode_bulk(episodes, group_id=space))

    def missing(self, events: Sequence[Event]) -> int:
        return len({event["id"] for event in events} - {row["id"] for row in self._query(STORED)})

    def search(self, space: str, question: str) -> Sequence[object]:
        return list(self._loop.run(self._graphiti.search(question, group_ids=[space], num_results=HITS)))

    def close(self) -> None:
        self._loop.run(self._graphiti.close())
        self._loop.close()


if __name__ == "__main__":
    # Neo4j remarks on every property that a query names before any node has it.
    logging.getLogger("neo4j.notifications").setLevel(logging.ERROR)
    serve(GraphitiOnNeo4j)

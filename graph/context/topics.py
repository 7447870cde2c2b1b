"""The candidates that the graph has organized: concepts, entities, episodes and sagas."""

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

from nucleate.graph.context.at_hand import day
from nucleate.graph.context.candidate import Candidate, source
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.nodes.episode import StoredEpisode, StoredSaga
from nucleate.graph.space import Space
from nucleate.graph.upkeep.episodes import Episodes
from nucleate.graph.upkeep.names import Names
from nucleate.graph.upkeep.sagas import Sagas
from nucleate.language.verbs import root_of
from nucleate.language.wordlists import FUNCTION_WORDS
from nucleate.language.words import split_words

SHOWN_ENTITIES, SHOWN_EPISODES, SHOWN_SAGAS = 60, 6, 8
CONCEPT_PRIORITY, SAGA_PRIORITY, ENTITY_PRIORITY, EPISODE_PRIORITY = 0.6, 0.55, 0.5, 0.4
MENTIONS_AN_EPISODE = 3
"""What each episode of a saga counts for, beside a concept's or an entity's mentions."""

CACHED_TITLES = 4096

Titled = Iterator[tuple[str, Candidate]]


@lru_cache(maxsize=CACHED_TITLES)
def _phrases(title: str) -> tuple[frozenset[str], ...]:
    """The roots of each of a title's subjects."""
    parts = (set(split_words(part)) - FUNCTION_WORDS for part in title.split(" and "))
    return tuple(frozenset(map(root_of, words)) for words in parts if words)


@source
def topics(space: Space, now: datetime) -> Iterator[Candidate]:
    """Less each whose subject a weightier title holds: "Camping" adds nothing to "Camping trip"."""
    offered = [*_concepts(space, now), *_entities(space, now), *_stories(space, now)]
    shown: dict[str, list[frozenset[str]]] = defaultdict(list)
    for title, each in sorted(offered, key=lambda pair: (-pair[1].priority * pair[1].prior, pair[1].id)):
        phrases = _phrases(title)
        if not any(phrase <= roots for phrase in phrases for roots in shown[min(phrase)]):
            for root in (roots := frozenset[str]().union(*phrases)):
                shown[root].append(roots)
            yield each


def _candidate(
    node: Cluster | StoredEntity | StoredEpisode | StoredSaga, text: str, priority: float, prior: float
) -> Candidate:
    return Candidate(node.id, node.type, text, node.last_at, priority, prior=prior, quotes=node.quotes)


def _concepts(space: Space, now: datetime) -> Titled:
    live = space.index(LiveClusters)
    for slot, cluster in live.by_slot.items():
        if cluster.status == "active":
            text = f"Topic: {cluster.title} ({cluster.size} mentions, last {day(cluster.last_at, now)})"
            prior = math.sqrt(max(1, cluster.size)) * cluster.standing(now)
            candidate = _candidate(cluster, text, CONCEPT_PRIORITY, prior)
            candidate.vector = live.centroid_at(slot)
            yield cluster.title, candidate


def _entities(space: Space, now: datetime) -> Titled:
    for node_id in space.index(Names).by_mention.last(SHOWN_ENTITIES):
        if (entity := space.get(StoredEntity, node_id)) and entity.quotes and not entity.speaks:
            kind = "Named" if entity.kind == "thing" else entity.kind.capitalize()
            text = f"{kind}: {entity.caption} (last {day(entity.last_at, now)})"
            yield entity.title, _candidate(entity, text, ENTITY_PRIORITY, math.sqrt(max(1, entity.size)))


def _stories(space: Space, now: datetime) -> Titled:
    for node_id in space.index(Episodes).last(SHOWN_EPISODES):
        if episode := space.get(StoredEpisode, node_id):
            text = f"Episode: {episode.title} ({day(episode.last_at, now)})"
            title = episode.title.partition(";")[0]
            yield title, _candidate(episode, text, EPISODE_PRIORITY, 1 + episode.emotion)
    for node_id in space.index(Sagas).last(SHOWN_SAGAS):
        if saga := space.get(StoredSaga, node_id):
            text = f"Saga: {saga.title} ({saga.episodes} episodes since {day(saga.first_at, now)})"
            prior = math.sqrt(MENTIONS_AN_EPISODE * saga.episodes)
            yield saga.title, _candidate(saga, text, SAGA_PRIORITY, prior)

"""The candidates that the graph has organized: concepts, entities, episodes and sagas."""

import math
from collections.abc import Iterator
from datetime import datetime

from nucleate.graph.context.candidate import Candidate, source
from nucleate.graph.context.sources import day
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.nodes.episode import StoredEpisode, StoredSaga
from nucleate.graph.space import Space
from nucleate.graph.upkeep.episodes import Episodes
from nucleate.graph.upkeep.names import Names
from nucleate.graph.upkeep.sagas import Sagas
from nucleate.language.verbs import root_of

SHOWN_ENTITIES, SHOWN_EPISODES, SHOWN_SAGAS = 60, 6, 8


def _subject(title: str) -> str:
    """A title's first phrase, by its roots."""
    return " ".join(map(root_of, title.lower().partition(" and ")[0].split()))


@source
def concepts(space: Space, now: datetime) -> Iterator[Candidate]:
    live = space.index(LiveClusters)
    for slot, cluster in live.by_slot.items():
        if cluster.status == "active":
            text = f"Topic: {cluster.title} ({cluster.size} mentions, last {day(cluster.last_at, now)})"
            prior = math.sqrt(cluster.size) * cluster.standing(now)
            yield Candidate(
                *(cluster.id, cluster.type, text, cluster.last_at, 0.6, 0.0, prior, live.centroid_at(slot)),
                subject=_subject(cluster.title),
                quotes=cluster.quotes,
            )


@source
def entities(space: Space, now: datetime) -> Iterator[Candidate]:
    for node_id in space.index(Names).by_mention.last(SHOWN_ENTITIES):
        if (entity := space.get(StoredEntity, node_id)) and entity.quotes and not entity.speaks:
            kind = "Named" if entity.kind == "thing" else entity.kind.capitalize()
            text = f"{kind}: {entity.caption} (last {day(entity.last_at, now)})"
            yield Candidate(
                *(entity.id, entity.type, text, entity.last_at, 0.5, 0.0, math.sqrt(max(1, entity.size))),
                subject=_subject(entity.title),
                quotes=entity.quotes,
            )


@source
def stories(space: Space, now: datetime) -> Iterator[Candidate]:
    for node_id in space.index(Episodes).by_end.last(SHOWN_EPISODES):
        if episode := space.get(StoredEpisode, node_id):
            text = f"Episode: {episode.title} ({day(episode.last_at, now)})"
            yield Candidate(
                *(episode.id, episode.type, text, episode.last_at, 0.4, 0.0, 1 + episode.emotion),
                subject=_subject(episode.title.partition(";")[0]),
                quotes=episode.quotes,
            )
    for node_id in space.index(Sagas).by_end.last(SHOWN_SAGAS):
        if saga := space.get(StoredSaga, node_id):
            text = f"Saga: {saga.title} ({saga.episodes} episodes since {day(saga.first_at, now)})"
            yield Candidate(
                *(saga.id, saga.type, text, saga.last_at, 0.55, 0.0, math.sqrt(3 * saga.episodes)),
                subject=_subject(saga.title),
                quotes=saga.quotes,
            )

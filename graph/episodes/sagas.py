"""Compression: episodes that share an entity over weeks become a saga."""

from nucleate.graph.core.history import record
from nucleate.graph.core.indexes import SortedIndex
from nucleate.graph.core.quotes import best_of
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.episodes import tuning
from nucleate.graph.episodes.nodes import StoredEpisode, StoredSaga
from nucleate.schemas import EdgeType

WAITING_EPISODES = 8


class Sagas(SortedIndex[StoredSaga]):
    of = StoredSaga

    def key(self, node: StoredSaga) -> float | None:
        return node.last_at.timestamp()


def weave(step: Step, episode: StoredEpisode, entity: StoredEntity) -> None:
    """An episode has come to be about an entity."""
    if len(episode.sagas) >= tuning.SAGAS_AN_EPISODE:
        return
    saga = step.space.get(StoredSaga, entity.saga)
    if saga and (episode.first_at - saga.last_at).total_seconds() <= tuning.SAGA_SILENCE:
        _add(step, saga, episode, entity)
        return
    waiting = [
        each
        for node_id in entity.episodes
        if (each := step.space.get(StoredEpisode, node_id))
        and each is not episode
        and (episode.first_at - each.last_at).total_seconds() <= tuning.SAGA_SILENCE
    ]
    entity.episodes = (*(each.id for each in waiting), episode.id)[-WAITING_EPISODES:]
    if waiting and abs(episode.last_at - waiting[0].first_at).total_seconds() >= tuning.SAGA_SPAN:
        _found(step, [*waiting, episode], entity)
    step.save(entity)


def _found(step: Step, episodes: list[StoredEpisode], entity: StoredEntity) -> None:
    first = episodes[0]
    saga = StoredSaga(
        id=step.new_id(StoredSaga),
        title=entity.title,
        entity=entity.id,
        first_at=first.first_at,
        last_at=first.last_at,
        evidence=[],
    )
    entity.saga, entity.episodes = saga.id, ()
    for episode in episodes:
        _add(step, saga, episode, entity)
    step.link(saga.id, EdgeType.DERIVED_FROM, entity.id)
    why = f'{len(episodes)} episodes since {saga.first_at:%Y-%m-%d} share "{entity.title}".'
    record(step, saga.id, "compression", "formed", why)
    step.announce("saga.formed", saga, why)


def _add(step: Step, saga: StoredSaga, episode: StoredEpisode, entity: StoredEntity) -> None:
    """Each episode offers one quote, on the entity if it has one."""
    if saga.id in episode.sagas:
        return
    naming = [each for each in episode.quotes + entity.quotes if each.event in entity.evidence]
    during = [each for each in naming if episode.first_at <= each.at <= episode.last_at]
    for quote in (during or list(episode.quotes))[:1]:
        saga.quotes = best_of(saga.quotes, [quote._replace(worth=quote.at.timestamp())], tuning.SAGA_LINES)
        step.cite(saga.id, saga.evidence, quote.event)
    saga.episodes, saga.abstract, episode.sagas = saga.episodes + 1, "", (*episode.sagas, saga.id)
    saga.extend_span(episode.first_at, episode.last_at)
    step.save(saga)
    step.save(episode)
    step.link(episode.id, EdgeType.PART_OF, saga.id)

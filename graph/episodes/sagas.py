"""Grouping the episodes that share an entity over weeks into a saga."""

from nucleate.graph.core.history import record
from nucleate.graph.core.quotes import best_of
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.episodes import tuning
from nucleate.graph.episodes.nodes import StoredEpisode, StoredSaga
from nucleate.schemas import EdgeType

WAITING_EPISODES = 8


def add_to_saga(step: Step, episode: StoredEpisode, entity: StoredEntity) -> None:
    """Add an episode to the entity's saga, start a saga, or keep the episode until there are enough."""
    if len(episode.sagas) >= tuning.SAGAS_PER_EPISODE:
        return
    saga = step.space.get(StoredSaga, entity.saga)
    if saga and (episode.first_at - saga.last_at).total_seconds() <= tuning.SAGA_SILENCE:
        _add_episode(step, saga, episode, entity)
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
        _create_saga(step, [*waiting, episode], entity)
    step.save(entity)


def _create_saga(step: Step, episodes: list[StoredEpisode], entity: StoredEntity) -> None:
    first = episodes[0]
    saga = step.create(
        StoredSaga, title=entity.title, entity=entity.id, first_at=first.first_at, last_at=first.last_at
    )
    entity.saga, entity.episodes = saga.id, ()
    for episode in episodes:
        _add_episode(step, saga, episode, entity)
    step.link(saga.id, EdgeType.DERIVED_FROM, entity.id)
    why = f'{len(episodes)} episodes since {saga.first_at:%Y-%m-%d} share "{entity.title}".'
    record(step, saga.id, "compression", "formed", why)
    step.announce("saga.formed", saga, why)


def _add_episode(step: Step, saga: StoredSaga, episode: StoredEpisode, entity: StoredEntity) -> None:
    """Add an episode with one quote, which is about the entity if possible."""
    if saga.id in episode.sagas:
        return
    naming = [each for each in episode.quotes + entity.quotes if each.event in entity.evidence]
    during = [each for each in naming if episode.first_at <= each.at <= episode.last_at]
    for quote in (during or list(episode.quotes))[:1]:
        saga.quotes = best_of(saga.quotes, [quote._replace(score=quote.at.timestamp())], tuning.SAGA_QUOTES)
        step.cite(saga, quote.event)
    saga.episodes, saga.abstract, episode.sagas = saga.episodes + 1, "", (*episode.sagas, saga.id)
    saga.extend_span(episode.first_at, episode.last_at)
    step.save(saga)
    step.save(episode)
    step.link(episode.id, EdgeType.PART_OF, saga.id)

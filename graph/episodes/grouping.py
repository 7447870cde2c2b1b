"""Grouping related sittings into episodes."""

from collections import defaultdict

from nucleate.graph.core.derived import Mergeable, merge_target_of_type
from nucleate.graph.core.history import record
from nucleate.graph.core.quotes import best_of
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.episodes import tuning
from nucleate.graph.episodes.nodes import (
    EPISODES_BY_TIME,
    LooseSittings,
    SittingSummary,
    StoredEpisode,
    StoredThread,
)
from nucleate.graph.episodes.sagas import add_to_saga
from nucleate.language.text import split_words
from nucleate.schemas import EdgeType

KEPT_SUBJECTS = 2 * tuning.MAIN_SUBJECTS
TITLE_WORDS = 8


def close_sitting(step: Step, thread: StoredThread) -> None:
    """Add the sitting to a related episode, form one with a related loose sitting, or keep it as loose."""
    sitting, thread.sitting = thread.sitting, None
    step.save(thread)
    if sitting is None or not sitting.quotes:
        return
    sitting.subjects = main_subjects(step.space, sitting.subjects)
    if episode := step.space.get(StoredEpisode, sitting.episode) or _related_episode(step.space, sitting):
        _add_sittings(step, episode, sitting)
        return
    loose = step.space.single(LooseSittings)
    if related := next(
        (each for each in reversed(loose.digests) if _are_related(step.space, each, sitting)), None
    ):
        loose.digests = tuple(each for each in loose.digests if each is not related)
        _create_episode(step, [related, sitting], "Two sittings were about the same thing.")
    else:
        loose.digests = (*loose.digests, sitting)[-tuning.LOOSE_SITTINGS :]
    step.save(loose)


def create_intense_episode(step: Step, sitting: SittingSummary) -> None:
    """Create an episode for a sitting that is still open. The rest is added when the sitting closes."""
    sitting.episode = _create_episode(step, [sitting], "The moment was intense.").id
    sitting.subjects = {}


def _related_episode(space: Space, sitting: SittingSummary) -> StoredEpisode | None:
    for episode in reversed(space.index(EPISODES_BY_TIME).last(tuning.OPEN_EPISODES)):
        if episode.sittings < tuning.EPISODE_SITTINGS and _are_related(space, episode, sitting):
            return episode
    return None


def _are_related(space: Space, earlier: SittingSummary | StoredEpisode, sitting: SittingSummary) -> bool:
    span = max(earlier.last_at, sitting.last_at) - min(earlier.first_at, sitting.first_at)
    if span.total_seconds() > tuning.EPISODE_SPAN:
        return False
    main = (
        list(each)[: tuning.MAIN_SUBJECTS]
        for each in (main_subjects(space, earlier.subjects), sitting.subjects)
    )
    return not set(next(main)).isdisjoint(next(main))


def _create_episode(step: Step, sittings: list[SittingSummary], why: str) -> StoredEpisode:
    first = sittings[0]
    episode = step.create(StoredEpisode, first_at=first.first_at, last_at=first.last_at, subjects={})
    _add_sittings(step, episode, *sittings)
    record(step, episode.id, "compression", "formed", why)
    step.announce("episode.formed", episode, why)
    return episode


def _add_sittings(step: Step, episode: StoredEpisode, *sittings: SittingSummary) -> None:
    for sitting in sittings:
        episode.sittings += sitting.episode is None
        episode.extend_span(sitting.first_at, sitting.last_at)
        episode.emotion = max(episode.emotion, sitting.emotion)
        episode.quotes = best_of(episode.quotes, sitting.quotes, tuning.EPISODE_QUOTES)
        for quote in sorted(sitting.quotes, key=lambda each: each.at):
            step.cite(episode, quote.event)
    before = list(episode.subjects)[: tuning.MAIN_SUBJECTS]
    episode.subjects = main_subjects(
        step.space, episode.subjects, *(sitting.subjects for sitting in sittings)
    )
    subjects = [
        node for each in episode.subjects if (node := merge_target_of_type(step.space, Mergeable, each))
    ]
    entities = [each for each in subjects if isinstance(each, StoredEntity)]
    new = [each for each in entities if each.id not in episode.entities]
    episode.entities, episode.abstract = (*episode.entities, *(each.id for each in new)), ""
    retitle_episode(step.space, episode)
    step.save(episode)
    for each in subjects[: tuning.MAIN_SUBJECTS]:
        if each.id not in before and each not in entities:
            step.link(episode.id, EdgeType.DERIVED_FROM, each.id)
    for each in new:
        step.link(episode.id, EdgeType.RELATED_TO, each.id)
        add_to_saga(step, episode, each)


def main_subjects(space: Space, *weighted: dict[str, float]) -> dict[str, float]:
    """Sum the weights of subjects, and return the heaviest. A merged subject counts as its merge target."""
    weights: dict[str, float] = defaultdict(float)
    for node_id, weight in (item for each in weighted for item in each.items()):
        if target := merge_target_of_type(space, Mergeable, node_id):
            weights[target.id] += weight
    kept = sorted(weights, key=weights.__getitem__, reverse=True)[:KEPT_SUBJECTS]
    return {node_id: round(weights[node_id], 2) for node_id in kept}


def retitle_episode(space: Space, episode: StoredEpisode) -> None:
    """Title an episode after its subjects, leaving out any entity that only corrected events named."""
    subjects = [
        node
        for each in episode.subjects
        if (node := merge_target_of_type(space, Mergeable, each)) and node.size
    ]
    if not (episode.named or episode.read_from):
        quoted = " ".join(word for quote in episode.quotes[:1] for word in quote.text.split()[:TITLE_WORDS])
        episode.title = _title(subjects) or quoted or episode.title


def _title(subjects: list[Mergeable]) -> str:
    """Join the main subject and the next one that has other words and more than a single mention."""
    if not subjects:
        return ""
    first = subjects[0].title
    taken = set(split_words(first))
    others = (
        each.title
        for each in subjects[1 : tuning.MAIN_SUBJECTS]
        if (each.size > 1 or isinstance(each, StoredEntity)) and taken.isdisjoint(split_words(each.title))
    )
    return f"{first}; {second}" if (second := next(others, None)) else first

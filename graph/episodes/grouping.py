"""Compression: related sittings become an episode."""

from collections import defaultdict

from nucleate.graph.core.derived import Mergeable, merge_target_of_type
from nucleate.graph.core.history import record
from nucleate.graph.core.indexes import SortedIndex
from nucleate.graph.core.quotes import best_of
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.episodes import tuning
from nucleate.graph.episodes.nodes import LooseSittings, SittingSummary, StoredEpisode, StoredThread
from nucleate.graph.episodes.sagas import weave
from nucleate.language.text import split_words
from nucleate.schemas import EdgeType

KEPT_SUBJECTS = 2 * tuning.MAIN_SUBJECTS
TITLE_WORDS = 8


class OpenEpisodes(SortedIndex[StoredEpisode]):
    of = StoredEpisode

    def key(self, node: StoredEpisode) -> float | None:
        return node.last_at.timestamp()


def heaviest(space: Space, *weighted: dict[str, float]) -> dict[str, float]:
    """The main subjects of all these together, under the ids that they have now."""
    weights: dict[str, float] = defaultdict(float)
    for node_id, weight in (item for each in weighted for item in each.items()):
        if survivor := merge_target_of_type(space, Mergeable, node_id):
            weights[survivor.id] += weight
    kept = sorted(weights, key=weights.__getitem__, reverse=True)[:KEPT_SUBJECTS]
    return {node_id: round(weights[node_id], 2) for node_id in kept}


def close_sitting(step: Step, thread: StoredThread) -> None:
    """The sitting joins an open episode, founds one with a loose sitting, or waits as one."""
    digest, thread.sitting = thread.sitting, None
    step.save(thread)
    if digest is None or not digest.quotes:
        return
    digest.subjects = heaviest(step.space, digest.subjects)
    if episode := step.space.get(StoredEpisode, digest.episode) or _open_episode(step.space, digest):
        _add(step, episode, digest)
        return
    loose = step.space.single(LooseSittings)
    if related := next(
        (each for each in reversed(loose.digests) if _related(step.space, each, digest)), None
    ):
        loose.digests = tuple(each for each in loose.digests if each is not related)
        _found(step, [related, digest], "Two sittings were about the same thing.")
    else:
        loose.digests = (*loose.digests, digest)[-tuning.LOOSE_SITTINGS :]
    step.save(loose)


def mark_intense(step: Step, digest: SittingSummary) -> None:
    """Give a sitting that is still under way its episode now. The rest of it follows when it closes."""
    digest.episode = _found(step, [digest], "The moment was intense.").id
    digest.subjects = {}


def _related(space: Space, earlier: SittingSummary | StoredEpisode, digest: SittingSummary) -> bool:
    span = max(earlier.last_at, digest.last_at) - min(earlier.first_at, digest.first_at)
    if span.total_seconds() > tuning.EPISODE_SPAN:
        return False
    main = (
        list(each)[: tuning.MAIN_SUBJECTS] for each in (heaviest(space, earlier.subjects), digest.subjects)
    )
    return not set(next(main)).isdisjoint(next(main))


def _open_episode(space: Space, digest: SittingSummary) -> StoredEpisode | None:
    for node_id in reversed(space.index(OpenEpisodes).last(tuning.OPEN_EPISODES)):
        episode = space.get(StoredEpisode, node_id)
        if episode and episode.sittings < tuning.EPISODE_SITTINGS and _related(space, episode, digest):
            return episode
    return None


def _found(step: Step, digests: list[SittingSummary], why: str) -> StoredEpisode:
    first = digests[0]
    episode = StoredEpisode(
        id=step.new_id(StoredEpisode),
        first_at=first.first_at,
        last_at=first.last_at,
        evidence=[],
        subjects={},
    )
    _add(step, episode, *digests)
    record(step, episode.id, "compression", "formed", why)
    step.announce("episode.formed", episode, why)
    return episode


def _add(step: Step, episode: StoredEpisode, *digests: SittingSummary) -> None:
    for digest in digests:
        episode.sittings += digest.episode is None
        episode.extend_span(digest.first_at, digest.last_at)
        episode.emotion = max(episode.emotion, digest.emotion)
        episode.quotes = best_of(episode.quotes, digest.quotes, tuning.EPISODE_LINES)
        for quote in sorted(digest.quotes, key=lambda each: each.at):
            step.cite(episode.id, episode.evidence, quote.event)
    before = list(episode.subjects)[: tuning.MAIN_SUBJECTS]
    episode.subjects = heaviest(step.space, episode.subjects, *(digest.subjects for digest in digests))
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
        weave(step, episode, each)


def retitle_episode(space: Space, episode: StoredEpisode) -> None:
    """An entity that only corrected events named is no subject."""
    subjects = [
        node
        for each in episode.subjects
        if (node := merge_target_of_type(space, Mergeable, each)) and node.size
    ]
    if not (episode.named or episode.read_from):
        quoted = " ".join(word for quote in episode.quotes[:1] for word in quote.text.split()[:TITLE_WORDS])
        episode.title = _title(subjects) or quoted or episode.title


def _title(subjects: list[Mergeable]) -> str:
    """The main subject, and the next that adds words of its own and is more than a passing remark."""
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

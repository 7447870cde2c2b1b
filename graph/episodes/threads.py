"""Each thread keeps a rolling summary, and gathers its sittings for episodes."""

from nucleate.graph.concepts.clustering import cluster_of
from nucleate.graph.core.quotes import best_of, quote_of
from nucleate.graph.core.sittings import SITTING_LENGTH, SITTING_SILENCE
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import emotion_of
from nucleate.graph.entities.entity import entities_of
from nucleate.graph.episodes import tuning
from nucleate.graph.episodes.grouping import close_sitting, heaviest, mark_intense
from nucleate.graph.episodes.nodes import SittingSummary, StoredThread, Threads, thread_of
from nucleate.schemas import Chat, EdgeType

KNOWN_SPEAKERS = 256
OPEN_SUBJECTS = 48
ENTITY_WEIGHT = 1.2
"""Beside a cluster's 1: a name makes the better title."""


def close_silent_sittings(step: Step) -> None:
    """By the event's own time, so that history imported after a tick is not cut into pieces."""
    for node_id in step.space.index(Threads).sitting.up_to(step.timestamp - SITTING_SILENCE):
        thread = step.space.get(StoredThread, node_id)
        assert thread
        close_sitting(step, thread)


def add_to_thread(step: Step) -> None:
    thread, quote, cluster = thread_of(step), quote_of(step), cluster_of(step)
    thread.size += 1
    thread.extend_span(step.at)
    speaker = step.event.speaker if isinstance(step.event, Chat) else None
    if speaker and speaker not in thread.speakers:
        thread.speakers = (*thread.speakers, speaker)[-KNOWN_SPEAKERS:]
    digest = _sitting(step, thread)
    weights = [(each.id, ENTITY_WEIGHT) for each in entities_of(step) if not each.speaks]
    for node_id, weight in weights + ([(cluster.id, 1.0)] if cluster else []):
        digest.subjects[node_id] = digest.subjects.get(node_id, 0.0) + weight * (1 + emotion_of(step))
    if len(digest.subjects) > OPEN_SUBJECTS:
        digest.subjects = heaviest(step.space, digest.subjects)
    if quote:
        thread.quotes = best_of(
            thread.quotes, [quote.raised(thread.size / tuning.THREAD_MEMORY)], tuning.THREAD_LINES
        )
        digest.quotes = best_of(digest.quotes, [quote], tuning.SITTING_LINES)
        digest.emotion = max(digest.emotion, emotion_of(step))
        if digest.emotion >= tuning.INTENSE and not digest.episode:
            mark_intense(step, digest)
    step.save(thread)


def _sitting(step: Step, thread: StoredThread) -> SittingSummary:
    if (digest := thread.sitting) is not None:
        first, last = min(digest.first_at, step.at), max(digest.last_at, step.at)
        late = (digest.first_at - step.at).total_seconds() > SITTING_SILENCE
        if not late and (last - first).total_seconds() <= SITTING_LENGTH:
            digest.first_at, digest.last_at = first, last
            return digest
        close_sitting(step, thread)
    thread.sitting = SittingSummary(first_at=step.at, last_at=step.at, subjects={})
    return thread.sitting


def link_orphan_to_thread(step: Step) -> None:
    """Completion: small talk belongs to nothing else, so it is a part of its thread."""
    own = step.logged.node_id
    linked = (step.space.nodes.get(key.target) for key in step.changes.edges if key.source == own)
    if all(node and not node.groups_events for node in linked):
        step.link(own, EdgeType.PART_OF, thread_of(step).id)

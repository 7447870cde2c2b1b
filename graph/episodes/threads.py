"""The rules for threads. Each thread keeps a rolling summary, and collects its sittings for episodes."""

from nucleate.graph.concepts.clustering import cluster_of
from nucleate.graph.core.quotes import best_of, quote_of
from nucleate.graph.core.sittings import SITTING_LENGTH, SITTING_SILENCE
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import emotion_of
from nucleate.graph.entities.entity import entities_of
from nucleate.graph.episodes import tuning
from nucleate.graph.episodes.grouping import close_sitting, create_intense_episode, main_subjects
from nucleate.graph.episodes.nodes import (
    ACTIVE_THREADS,
    THREADS_BY_NAME,
    SittingSummary,
    StoredThread,
    thread_name,
)
from nucleate.schemas import Chat, EdgeType

KNOWN_SPEAKERS = 256
OPEN_SUBJECTS = 48
ENTITY_WEIGHT = 1.2
"""A cluster weighs 1 as a subject. An entity weighs more, since a name makes a better title."""


def close_silent_sittings(step: Step) -> None:
    """Close the sittings that have gone silent.

    This uses the event's time and not the space's, so history imported after a tick is not cut into pieces.
    """
    for thread in step.space.index(ACTIVE_THREADS).up_to(step.timestamp - SITTING_SILENCE):
        close_sitting(step, thread)


def add_to_thread(step: Step) -> None:
    """Add a message to the summary of its thread, and to the thread's open sitting."""
    thread, quote, cluster = _open_thread(step), quote_of(step), cluster_of(step)
    thread.size += 1
    thread.extend_span(step.at)
    speaker = step.event.speaker if isinstance(step.event, Chat) else None
    if speaker and speaker not in thread.speakers:
        thread.speakers = (*thread.speakers, speaker)[-KNOWN_SPEAKERS:]
    sitting = _extend_sitting(step, thread)
    weights = [(each.id, ENTITY_WEIGHT) for each in entities_of(step) if not each.speaks]
    for node_id, weight in weights + ([(cluster.id, 1.0)] if cluster else []):
        sitting.subjects[node_id] = sitting.subjects.get(node_id, 0.0) + weight * (1 + emotion_of(step))
    if len(sitting.subjects) > OPEN_SUBJECTS:
        sitting.subjects = main_subjects(step.space, sitting.subjects)
    if quote:
        thread.quotes = best_of(
            thread.quotes, [quote.boosted(thread.size / tuning.THREAD_QUOTE_EVENTS)], tuning.THREAD_QUOTES
        )
        sitting.quotes = best_of(sitting.quotes, [quote], tuning.SITTING_QUOTES)
        sitting.emotion = max(sitting.emotion, emotion_of(step))
        if sitting.emotion >= tuning.INTENSE_EMOTION and not sitting.episode:
            create_intense_episode(step, sitting)
    step.save(thread)


def _open_thread(step: Step) -> StoredThread:
    """Find the event's thread, or create it."""
    name = thread_name(step.event)
    if (thread := step.space.index(THREADS_BY_NAME).only(name)) is None:
        thread = step.create(StoredThread, title=name)
        step.cite(thread)
        step.save(thread)
    return thread


def _extend_sitting(step: Step, thread: StoredThread) -> SittingSummary:
    """Extend the thread's sitting to this event or, if the event does not fit, close it and open another."""
    if (sitting := thread.sitting) is not None:
        first, last = min(sitting.first_at, step.at), max(sitting.last_at, step.at)
        late = (sitting.first_at - step.at).total_seconds() > SITTING_SILENCE
        if not late and (last - first).total_seconds() <= SITTING_LENGTH:
            sitting.first_at, sitting.last_at = first, last
            return sitting
        close_sitting(step, thread)
    thread.sitting = SittingSummary(first_at=step.at, last_at=step.at, subjects={})
    return thread.sitting


def link_orphan_to_thread(step: Step) -> None:
    """Link an event to its thread if no other node groups it, as is the case for small talk."""
    event_node = step.logged.node_id
    linked = (step.space.nodes.get(key.target) for key in step.changes.edges if key.source == event_node)
    if all(node and not node.groups_events for node in linked):
        step.link(event_node, EdgeType.PART_OF, _open_thread(step).id)

"""The candidates that compete for a place in the context window, from each kind of node."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import islice

from nucleate.graph.calendar.entries import Entries, StoredTime, roots_of
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import LiveClusters
from nucleate.graph.core.derived import merge_target
from nucleate.graph.core.quotes import Quote
from nucleate.graph.core.space import Space
from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.topic import text_in
from nucleate.graph.decisions.positions import StoredConstraint, StoredDecision, StoredTradeoff
from nucleate.graph.entities.entity import ACTIVE_ENTITIES, StoredEntity
from nucleate.graph.episodes.nodes import EPISODES_BY_TIME, SAGAS_BY_TIME, StoredEpisode, StoredSaga
from nucleate.graph.episodes.tuning import INTENSE_EMOTION
from nucleate.graph.facts.nodes import (
    CORRECTIONS,
    Assertion,
    StoredCorrection,
    StoredFact,
    StoredPattern,
    StoredPin,
    StoredState,
    current_assertions,
)
from nucleate.graph.intents.deadlines import INTENTS_BY_ENTRY
from nucleate.graph.intents.open_items import OpenItems
from nucleate.graph.intents.queries import urgency
from nucleate.graph.intents.schedule import AWAKE_BY_DUE, AWAKE_BY_MENTION
from nucleate.language.embedding.vectors import Vector
from nucleate.language.embedding.word_bags import content_words, topicality
from nucleate.language.lexicon import FUNCTION_WORDS, root_of
from nucleate.language.reader.emotion import intensity
from nucleate.language.text import split_words
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Activity, Chat, EdgeType
from nucleate.schemas.events.observations import byline

HORIZON = timedelta(days=7)
SHOWN_MESSAGES = 4
SHOWN_ENTRIES = 8
SHOWN_INTENTS = 40
UPCOMING = timedelta(days=2)
RELATED = 3
LEAST_TOPICALITY = 0.5
ENTRY_URGENCY = 0.95
INTENT_PRIORITY, ENTRY_PRIORITY, MESSAGE_PRIORITY = 1.0, 0.8, 0.2

ASSERTION_KINDS: tuple[tuple[type[Assertion], str, int, float, bool], ...] = (
    (StoredPin, "Pinned", 10, 1.0, True),
    (StoredState, "State", 5, 0.9, True),
    (StoredConstraint, "Constraint", 10, 0.8, True),
    (StoredTradeoff, "Undecided", 8, 1.0, False),
    (StoredDecision, "Decided", 16, 0.8, False),
    (StoredCorrection, "Correction", 4, 0.75, False),
    (StoredFact, "Fact", 24, 0.7, False),
    (StoredPattern, "Pattern", 6, 0.5, False),
)
"""Each kind with its label, how many of the latest compete, their priority, and whether they are standing."""

SHOWN_ENTITIES, SHOWN_EPISODES, SHOWN_SAGAS = 60, 6, 8
CONCEPT_PRIORITY, SAGA_PRIORITY, ENTITY_PRIORITY, EPISODE_PRIORITY = 0.6, 0.55, 0.5, 0.4
MENTIONS_PER_EPISODE = 3
"""In a saga's prior, each episode counts as this many mentions."""

CACHED_TITLES = 4096


@dataclass(slots=True)
class Candidate:
    id: str
    type: str
    text: str
    last_at: datetime
    priority: float
    """The weight of its type of node, from 0 to 1."""

    urgency: float = 0.0
    """From 0 to 1. At 1 it is due or overdue, and comes before all else."""

    prior: float = 1.0
    """Its share of PageRank's random jumps."""

    vector: Vector | None = None

    quotes: Sequence[Quote] = ()
    """The first of these that is not yet in the window is appended to its text."""

    event: str = ""
    """The event that its text repeats."""

    standing: bool = False
    """It competes only for the reserved slots of the standing band."""

    immediate_only: bool = False

    related_ids: Sequence[str] = ()
    """The candidates that it pulls into the immediate band."""


Titled = Iterator[tuple[str, Candidate]]


def intents(space: Space, now: datetime) -> Iterator[Candidate]:
    """Offer the open intents that are overdue, due next, or most recently mentioned."""
    overdue = space.index(AWAKE_BY_DUE).up_to(now.timestamp())[-SHOWN_INTENTS:]
    coming = space.index(AWAKE_BY_DUE).first_from(now.timestamp(), SHOWN_INTENTS)
    mentioned = space.index(AWAKE_BY_MENTION).last(SHOWN_INTENTS)
    for intent in {each.id: each for each in overdue + coming + mentioned}.values():
        requester = (
            f", for {intent.asked_by}" if intent.asked_by and intent.asked_by not in intent.title else ""
        )
        text = f"{'Doing' if intent.status == 'in_progress' else 'To do'}: {intent.title}{requester}"
        if intent.due:
            when = _format_day(intent.due, now, timed=not intent.all_day)
            text += f" ({'overdue since' if intent.due < now else 'due'} {when})"
        yield Candidate(
            intent.id, intent.type, text, intent.last_at, INTENT_PRIORITY, urgency(intent.due, now)
        )


def entries(space: Space, now: datetime) -> Iterator[Candidate]:
    """Offer the next occurrence of the next few calendar entries. An imminent one pulls in related nodes."""
    index = space.index(Entries)
    for each in islice(index.next_of_each(now, now + HORIZON), SHOWN_ENTRIES):
        node, close = index.node_of(each), each.start - now <= UPCOMING
        when = f"{each.start:%a %Y-%m-%d}" if each.all_day else _format_day(each.start, now, timed=True)
        yield Candidate(
            node.id,
            node.type,
            f"Calendar: {one_line(node.title)} ({when})",
            now if close else now - 2 * UPCOMING,
            ENTRY_PRIORITY,
            ENTRY_URGENCY * urgency(each.start, now),
            related_ids=_related_to_entry(space, node, each.entry.uid) if close else (),
        )


def _related_to_entry(space: Space, node: StoredTime, uid: str) -> list[str]:
    open_items, roots = space.index(OpenItems), roots_of(node.title)
    related = [intent.id for intent in space.index(INTENTS_BY_ENTRY).having(("anchor", uid))]
    related += [
        each
        for root in roots & open_items.by_root.keys()
        for each in open_items.by_root[root].last(RELATED)
        if root in map(root_of, open_items.by_id[each].words)
    ]
    if cluster := merge_target(space, node.cluster):
        related += [cluster.id, *(key.target for key in space.edges_at(cluster.id, EdgeType.TRIGGERS))]
    return related


def messages(space: Space, now: datetime) -> Iterator[Candidate]:
    """Offer the last few messages that have a topic or a strong emotion."""
    shown, speakers, corrected = 0, space.single(Speakers), space.index(CORRECTIONS).by_key
    for logged in reversed(space.recent):
        event = logged.event
        if (
            isinstance(event, Chat | Activity)
            and logged.id not in corrected
            and _has_substance(event, speakers)
        ):
            if isinstance(event, Chat):
                who = byline(event.speaker or event.role, event.forwarded_from)
            else:
                who = event.source or event.type
            text = one_line(f"{who}: {event.text}")
            yield Candidate(
                logged.node_id,
                "event",
                text,
                logged.at,
                MESSAGE_PRIORITY,
                event=logged.id,
                immediate_only=True,
            )
            if (shown := shown + 1) == SHOWN_MESSAGES:
                return


def _has_substance(event: Chat | Activity, speakers: Speakers) -> bool:
    words = split_words(text_in(event))
    subjects = [
        word for word in content_words(words) if word not in speakers.words and word not in speakers.greeted
    ]
    has_topic = math.fsum(map(topicality, subjects)) >= LEAST_TOPICALITY
    return has_topic or intensity(event.text, words) >= INTENSE_EMOTION


def knowledge(space: Space, now: datetime) -> Iterator[Candidate]:
    """Offer the latest pins, states, decisions and facts."""
    for kind, label, most, priority, standing in ASSERTION_KINDS:
        for node in current_assertions(space, kind, most):
            text = node.caption if kind is StoredPin else one_line(node.caption or node.title)
            heading = "Leaning" if getattr(node, "confidence", "") == "tentative" else label
            yield Candidate(
                node.id,
                node.type,
                f"{heading}: {text}",
                node.last_at,
                priority,
                prior=1 + math.sqrt(len(node.evidence)),
                event="".join(node.evidence[-1:]),
                standing=standing,
            )


def topics(space: Space, now: datetime) -> Iterator[Candidate]:
    """Offer concepts, entities, episodes and sagas.

    One is left out if a higher-ranked title covers its subject: "Camping" adds nothing to "Camping trip".
    """
    offered = [*_concepts(space, now), *_entities(space, now), *_episodes_and_sagas(space, now)]
    shown: dict[str, list[frozenset[str]]] = defaultdict(list)
    for title, each in sorted(offered, key=lambda pair: (-pair[1].priority * pair[1].prior, pair[1].id)):
        phrases = _phrases(title)
        if not any(phrase <= roots for phrase in phrases for roots in shown[min(phrase)]):
            for root in (roots := frozenset[str]().union(*phrases)):
                shown[root].append(roots)
            yield each


@lru_cache(maxsize=CACHED_TITLES)
def _phrases(title: str) -> tuple[frozenset[str], ...]:
    """Return the word roots of each subject in a title."""
    parts = (set(split_words(part)) - FUNCTION_WORDS for part in title.split(" and "))
    return tuple(frozenset(map(root_of, words)) for words in parts if words)


def _concepts(space: Space, now: datetime) -> Titled:
    live = space.index(LiveClusters)
    for slot, cluster in live.by_slot.items():
        if cluster.status == "active":
            text = (
                f"Topic: {cluster.title} ({cluster.size} mentions, last {_format_day(cluster.last_at, now)})"
            )
            prior = math.sqrt(max(1, cluster.size)) * cluster.rank_factor(now)
            candidate = _candidate(cluster, text, CONCEPT_PRIORITY, prior)
            candidate.vector = live.centroid_at(slot)
            yield cluster.title, candidate


def _entities(space: Space, now: datetime) -> Titled:
    for entity in space.index(ACTIVE_ENTITIES).last(SHOWN_ENTITIES):
        if entity.quotes and not entity.speaks:
            kind = "Named" if entity.kind == "thing" else entity.kind.capitalize()
            text = f"{kind}: {entity.caption} (last {_format_day(entity.last_at, now)})"
            yield entity.title, _candidate(entity, text, ENTITY_PRIORITY, math.sqrt(max(1, entity.size)))


def _episodes_and_sagas(space: Space, now: datetime) -> Titled:
    for episode in space.index(EPISODES_BY_TIME).last(SHOWN_EPISODES):
        text = f"Episode: {episode.title} ({_format_day(episode.last_at, now)})"
        yield (
            episode.title.partition(";")[0],
            _candidate(episode, text, EPISODE_PRIORITY, 1 + episode.emotion),
        )
    for saga in space.index(SAGAS_BY_TIME).last(SHOWN_SAGAS):
        text = f"Saga: {saga.title} ({saga.episodes} episodes since {_format_day(saga.first_at, now)})"
        yield (
            saga.title,
            _candidate(saga, text, SAGA_PRIORITY, math.sqrt(MENTIONS_PER_EPISODE * saga.episodes)),
        )


def _candidate(
    node: Cluster | StoredEntity | StoredEpisode | StoredSaga, text: str, priority: float, prior: float
) -> Candidate:
    return Candidate(node.id, node.type, text, node.last_at, priority, prior=prior, quotes=node.quotes)


def _format_day(moment: datetime, now: datetime, *, timed: bool = False) -> str:
    local = moment.astimezone(now.tzinfo)
    return f"{local:%a %Y-%m-%d %H:%M}" if timed else f"{local:%a %Y-%m-%d}"

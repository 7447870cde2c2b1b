"""The candidates that the core node types offer."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta

from nucleate.graph.context.candidate import Candidate, source
from nucleate.graph.entries import Entries, roots_of
from nucleate.graph.intents.anchoring import Anchored
from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.ranking import urgency
from nucleate.graph.intents.schedule import Schedule
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.space import Space
from nucleate.language.lines import one_line
from nucleate.language.verbs import root_of
from nucleate.language.wordlists import EMPTY_WORDS
from nucleate.language.words import split_words
from nucleate.schemas import Activity, Chat, EdgeType

HORIZON = timedelta(days=7)
SHOWN_MESSAGES = 4
SHOWN_ENTRIES = 8
SHOWN_INTENTS = 40
UPCOMING = timedelta(days=2)
RELATED = 3
ENTRY_URGENCY = 0.95


def _day(moment: datetime, now: datetime, *, timed: bool = False) -> str:
    local = moment.astimezone(now.tzinfo)
    return f"{local:%a %Y-%m-%d %H:%M}" if timed else f"{local:%a %Y-%m-%d}"


@source
def intents(space: Space, now: datetime) -> Iterator[Candidate]:
    schedule = space.index(Schedule)
    overdue = schedule.by_due.up_to(now.timestamp())[-SHOWN_INTENTS:]
    coming = schedule.by_due.between(now.timestamp(), math.inf)[:SHOWN_INTENTS]
    for intent_id in {*overdue, *coming, *schedule.by_mention.last(SHOWN_INTENTS)}:
        intent = space.get(StoredIntent, intent_id)
        assert intent
        asker = f", for {intent.asked_by}" if intent.asked_by and intent.asked_by not in intent.title else ""
        text = f"{'Doing' if intent.status == 'in_progress' else 'To do'}: {intent.title}{asker}"
        if intent.due:
            text += f" ({'overdue since' if intent.due < now else 'due'} {_day(intent.due, now, timed=not intent.all_day)})"
        yield Candidate(intent.id, intent.type, text, intent.last_at, 1.0, urgency(intent.due, now))


@source
def concepts(space: Space, now: datetime) -> Iterator[Candidate]:
    live = space.index(LiveClusters)
    for slot, cluster in live.by_slot.items():
        if cluster.status != "forming":
            text = f"Topic: {cluster.title} ({cluster.size} mentions, last {_day(cluster.last_at, now)})"
            prior, centroid = math.sqrt(cluster.size), live.centroid_at(slot)
            yield Candidate(cluster.id, cluster.type, text, cluster.last_at, 0.6, 0.0, prior, centroid)


@source
def entries(space: Space, now: datetime) -> Iterator[Candidate]:
    """The next occurrence of each of the next few entries. One that is close brings what it is about."""
    index = space.index(Entries)
    coming = [each for each in index.around(now, now + HORIZON) if each.entry.kind == "event"]
    nexts = {each.entry.uid: each for each in reversed(coming)}
    for each in [each for each in coming if nexts[each.entry.uid] is each][:SHOWN_ENTRIES]:
        node, close = index.node_of(each), each.start - now <= UPCOMING
        day = f"{each.start:%a %Y-%m-%d}" if each.all_day else _day(each.start, now, timed=True)
        yield Candidate(
            node.id,
            node.type,
            f"Calendar: {one_line(node.title)} ({day})",
            now if close else now - 2 * UPCOMING,
            0.8,
            ENTRY_URGENCY * urgency(each.start, now),
            brings=_related(space, node, each.entry.uid) if close else (),
        )


def _related(space: Space, node: StoredTime, uid: str) -> list[str]:
    matters, roots = space.index(Matters), roots_of(node.title)
    related = [intent.id for intent in space.index(Anchored).having("anchor", uid)]
    related += [
        each
        for root in roots & matters.by_root.keys()
        for each in matters.by_root[root].last(RELATED)
        if root in map(root_of, matters.by_id[each].words)
    ]
    if node.cluster:
        related += [node.cluster, *(key.target for key in space.edges_at(node.cluster, EdgeType.TRIGGERS))]
    return related


@source
def messages(space: Space, now: datetime) -> Iterator[Candidate]:
    shown = 0
    for logged in reversed(space.recent):
        event = logged.event
        if isinstance(event, Chat | Activity) and not EMPTY_WORDS.issuperset(split_words(event.text)):
            who = (event.speaker or event.role) if isinstance(event, Chat) else (event.source or event.type)
            text = one_line(f"{who}: {event.text}")
            yield Candidate(logged.node_id, "event", text, logged.at, 0.2, fleeting=True)
            if (shown := shown + 1) == SHOWN_MESSAGES:
                return

"""The candidates that the core node types offer."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta

from nucleate.graph.context.candidate import Candidate, one_line, source
from nucleate.graph.entries import Entries
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.open_intents import OpenIntents
from nucleate.graph.space import Space
from nucleate.language.wordlists import EMPTY_WORDS
from nucleate.language.words import split_words
from nucleate.schemas import Activity, Chat

PRESSING = timedelta(days=1)
"""What is due within this span is as urgent as what is overdue."""

HORIZON = timedelta(days=7)
SHOWN_MESSAGES = 4
SHOWN_ENTRIES = 8
ENTRY_URGENCY = 0.95


def _urgency(due: datetime | None, now: datetime) -> float:
    return PRESSING / max(PRESSING, due - now) if due else 0.0


def _day(moment: datetime, now: datetime, *, timed: bool = False) -> str:
    local = moment.astimezone(now.tzinfo)
    return f"{local:%a %Y-%m-%d %H:%M}" if timed else f"{local:%a %Y-%m-%d}"


@source
def intents(space: Space, now: datetime) -> Iterator[Candidate]:
    for intent in space.index(OpenIntents).by_id.values():
        text = f"To do: {one_line(intent.title)}"
        if intent.due:
            text += f" ({'overdue since' if intent.due < now else 'due'} {_day(intent.due, now)})"
        yield Candidate(intent.id, intent.type, text, intent.last_at, 1.0, _urgency(intent.due, now))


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
    for node_id in space.index(Entries).starting(now, now + HORIZON)[:SHOWN_ENTRIES]:
        node = space.get(StoredTime, node_id)
        if node and node.start:
            text = f"Calendar: {one_line(node.title)} ({_day(node.start, now, timed=not node.all_day)})"
            yield Candidate(node.id, node.type, text, now, 0.8, ENTRY_URGENCY * _urgency(node.start, now))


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
